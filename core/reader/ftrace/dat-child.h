/* The side of the trace.dat reader that calls libtracecmd, in a child process (base/isolate.h).
 * It sends a TlDatHead, the tracepoint formats, and then items in time order. */
#pragma once

#include "base/limits.h"

#include <glib.h>
#include <stdio.h>

typedef struct {
    const char *path;
    int instance; /* -1 for the top buffer */
} TlDatBuffer;

typedef struct {
    guint64 bytes;
    gint32 n_instances, big_endian;
    char uname[256], clock[256], instance[256];
    guint8 has_data[TL_MAX_CPU + 1];
} TlDatHead;

typedef enum {
    TL_DAT_RECORD, /* @size bytes follow */
    TL_DAT_LOSS,   /* a TlDatLoss follows */
    TL_DAT_DAMAGE, /* the rest of this CPU is unreadable */
    TL_DAT_NAME,   /* a thread's id as gint32 follows, and its name */
    TL_DAT_END,
} TlDatKind;

typedef struct {
    guint64 time;
    guint32 size;
    guint16 cpu, kind;
} TlDatItem;

typedef struct {
    guint64 end;
    gint64 count; /* -1 if unknown */
} TlDatLoss;

enum { TL_DAT_MAX_RECORD = 1 << 20 };

/* @data is a TlDatBuffer. */
void tl_trace_dat_send(FILE *out, const void *data);
