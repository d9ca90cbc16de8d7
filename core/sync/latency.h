/* Things that take a while and should not: waits for a CPU, system calls, interrupt handlers. */
#pragma once

#include "query/query.h"

typedef enum { TL_DELAY_CPU, TL_DELAY_SYSCALL, TL_DELAY_INTERRUPT } TlDelayKind;

/* In 32 bytes, the most that GLib sorts without an index: there may be millions. */
typedef struct {
    TlRange when;        /* clipped to the range */
    guint64 thread : 24; /* that waited, called, or was interrupted */
    guint64 waker : 24;  /* or TL_NOBODY */
    gint64 lane : 16;    /* or -1 */
    /* Interned or static: how the wait began, or the name of the call or handler. */
    const char *cause;
} TlDelay;
G_STATIC_ASSERT(TL_MAX_THREADS < 1 << 24 && TL_MAX_LANES < 1 << 15);

/* Visits, in no order, those of @kind that @query chooses and whose both ends are known. */
void tl_delays_visit(const TlTrace *trace, const TlQuery *query, TlDelayKind kind,
                     void (*visit)(const TlDelay *delay, gpointer data), gpointer data,
                     GCancellable *cancellable);

/* Whether it is a system call whose purpose is to wait: for events, a child, a signal or a time. */
gboolean tl_delay_is_idle_call(const TlDelay *delay);

/* The thread that had a CPU for longest in @when, which may be TL_IDLE or TL_NOBODY. */
guint32 tl_longest_on_cpu(const TlTrace *trace, guint32 lane, TlRange when, gint64 *ns);
