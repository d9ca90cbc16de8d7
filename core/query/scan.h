/* For analyses that follow events through the whole log: where some are missing. */
#pragma once

#include "query/query.h"

/* A time in which events are missing. */
typedef struct {
    TlRange when;
    gint32 lane; /* or -1 for CPUs that are not recorded */
    guint32 host;
    guint64 roles;       /* TL_ROLE_BIT() of the events that it may hide; 0 for a silence */
    gboolean is_silence; /* after or between the recordings of @host, while the timeline goes on */
} TlLoss;

/* The TlLoss that may hide events of @roles, in order of their beginning. */
GArray *tl_losses_of(const TlTrace *trace, guint64 roles);
/* The end of @host's recording that goes on at @time; TL_MAX_TIME if it is the timeline's. */
gint64 tl_recorded_until(const GArray *losses, guint32 host, gint64 time);
/* Whether a thread may have been on the CPU of a loss while it lasted. */
gboolean tl_loss_touches(const TlTrace *trace, const TlLoss *loss, guint32 thread);
/* When the first of @losses that may hide a thread's events in @range begins, or TL_UNKNOWN. */
gint64 tl_first_loss(const TlTrace *trace, const GArray *losses, guint32 thread, TlRange range);

static inline guint32 tl_event_thread(const TlTrace *trace, const TlEvent *event)
{
    return tl_trace_actor(trace, event->actor)->thread;
}
