/* What the parts of the Trace Event JSON exporter share. */
#pragma once

#include "query/query.h"
#include "reader/json/extensions.h"

#include <stdio.h>

/* The format knows a task only by its id, so a later life of an id gets a made-up one. */
enum { TL_FIRST_MADE_UP_ID = TL_JSON_CPUS_PID + 1 };

typedef struct {
    FILE *out;
    const TlTrace *trace;
    const TlQuery *query;
    GCancellable *cancellable;
    GString *line;
    gint32 *pids, *tids; /* by process and by thread; 0 for those that are left out */
    const guint8 *lanes; /* whether each is chosen */
    gboolean begun;
} TlConverter;

static inline gint32 tl_convert_lane_tid(guint32 lane)
{
    return TL_JSON_CPUS_PID - 1 - (gint32)lane;
}

/* Returns the open object, for more members. */
GString *tl_convert_begin(TlConverter *converter, char phase, gint32 pid, gint32 tid,
                          const char *name);
/* Writes it. FALSE if the output failed or was cancelled. */
gboolean tl_convert_end(TlConverter *converter);
void tl_append_microseconds(GString *line, const char *key, gint64 ns);
/* @what is "thread_name" or "process_name". */
void tl_convert_name(TlConverter *converter, const char *what, gint32 pid, gint32 tid,
                     const char *name);
