/* Pairs the block layer's events into requests. */
#pragma once

#include "io/block-events.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef struct {
    guint32 host, device;
} TlDisk;

typedef struct {
    guint32 disk;
    guint32 thread; /* that submitted it, if the trace tells; else the one that issued it */
    TlRequestKind kind;
    guint64 sector, bytes;
    gint64 queue_ns;   /* before its issue, or TL_UNKNOWN */
    TlRange in_device; /* if it is unfinished, as far as it is known to go on */
    gboolean unfinished, failed;
} TlRequest;

typedef struct {
    void (*found)(const TlRequest *request, gpointer data); /* as each ends */
    /* The number of requests in the device; may be NULL. */
    void (*depth_changed)(guint32 disk, gint64 time, guint depth, gpointer data);
    gpointer data;
} TlRequestObserver;

/* Also fills @disks, and @names with "vda" or else "254:0". */
void tl_requests_find(const TlTrace *trace, GArray *disks, GPtrArray *names,
                      const TlRequestObserver *observer, GCancellable *cancellable);
