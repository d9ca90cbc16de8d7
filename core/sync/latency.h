/* Things that take a while and should not: waits for a CPU, system calls, interrupt handlers. */
#pragma once

#include "query/query.h"

typedef struct {
    TlRange when;   /* clipped to the range */
    guint32 thread; /* that waited, called, or was interrupted */
    guint32 waker;  /* or TL_NOBODY */
    gint32 lane;    /* or -1 */
    const char
        *cause; /* interned or static: how the wait began, or the name of the call or handler */
} TlDelay;

/* Visits, in no order, those of @query's kind that it chooses and whose both ends are known. */
void tl_delays_visit(const TlTrace *trace, const TlQuery *query,
                     void (*visit)(const TlDelay *delay, gpointer data), gpointer data,
                     GCancellable *cancellable);

/* The thread that had a CPU for longest in @when, which may be TL_IDLE or TL_NOBODY. */
guint32 tl_longest_on_cpu(const TlTrace *trace, guint32 lane, TlRange when, gint64 *ns);
