#include "spans/states.h"

enum { N_CURSORS = 1024 };

struct TlStateMeter {
    const TlTrace *trace;
    TlTrackCursor *cursors[N_CURSORS]; /* a thread uses the one of its index, modulo their number */
};

TlStateMeter *tl_state_meter_new(const TlTrace *trace)
{
    TlStateMeter *meter = g_new0(TlStateMeter, 1);
    meter->trace = trace;
    return meter;
}

void tl_state_meter_free(TlStateMeter *meter)
{
    for (guint i = 0; i < N_CURSORS; i++)
        g_free(meter->cursors[i]);
    g_free(meter);
}

static TlTrackCursor *cursor_at(TlStateMeter *meter, guint32 thread, gint64 time)
{
    const TlTrack *track = &tl_trace_thread(meter->trace, thread)->track;
    TlTrackCursor **cursor = &meter->cursors[thread % N_CURSORS];
    if (!*cursor)
        *cursor = g_new0(TlTrackCursor, 1);
    if ((*cursor)->track == track)
        tl_track_cursor_seek(*cursor, time);
    else
        tl_track_cursor_init(*cursor, track, meter->trace->file, time);
    return *cursor;
}

/* A short span's changes are walked. A long one is two searches and a subtraction. */
static TlTotals totals_of(TlStateMeter *meter, guint32 index, TlRange when)
{
    const TlThread *thread = tl_trace_thread(meter->trace, index);
    when = tl_range_clip(when, tl_thread_life(meter->trace, thread));
    TlTrackCursor *cursor = cursor_at(meter, index, when.begin);
    if (when.end > cursor->block_end)
        return tl_thread_totals(meter->trace, thread, when);
    TlTotals totals = {0};
    do {
        TlRange lasts = {cursor->change.time, cursor->end};
        totals.ns[cursor->change.state] += tl_range_length(tl_range_clip(lasts, when));
    } while (cursor->end < when.end && tl_track_cursor_next(cursor));
    return totals;
}

gboolean tl_state_meter_measure(TlStateMeter *meter, const TlSpanInstance *span,
                                TlSpanStates *states)
{
    if (!span->thread || span->changes_thread || !(meter->trace->roles & TL_SWITCH_ROLES))
        return FALSE;
    TlTotals totals = totals_of(meter, span->thread, span->when);
    states->on_cpu_ns = tl_totals_on_cpu(&totals);
    states->runnable_ns = totals.ns[TL_THREAD_PREEMPTED] + totals.ns[TL_THREAD_WOKEN];
    states->blocked_ns = totals.ns[TL_THREAD_SLEEPING] + totals.ns[TL_THREAD_UNINTERRUPTIBLE] +
                         totals.ns[TL_THREAD_STOPPED];
    states->unknown_ns =
        tl_range_length(span->when) - states->on_cpu_ns - states->runnable_ns - states->blocked_ns;
    return TRUE;
}
