#include "sync/inversions.h"

/* A mutex has one holder at a time, so its holds end in order too. */
static guint first_ending_after(const TlLockSpan *holds, guint count, gint64 time)
{
    guint low = 0;
    while (low < count) {
        guint middle = (low + count) / 2;
        if (holds[middle].when.end <= time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void add_of_wait(GArray *found, const TlTrace *trace, const TlLocks *locks,
                        const TlLockSpan *wait, TlRange when)
{
    guint count;
    const TlLockSpan *holds = tl_lock_spans(locks->holds, wait->lock, &count);
    for (guint i = first_ending_after(holds, count, when.begin);
         i < count && holds[i].when.begin < when.end; i++) {
        if (holds[i].thread == wait->thread || holds[i].priority <= wait->priority)
            continue;
        TlRange both = tl_range_clip(holds[i].when, when);
        TlTotals totals = tl_thread_totals(trace, tl_trace_thread(trace, holds[i].thread), both);
        gint64 runnable = totals.ns[TL_THREAD_PREEMPTED] + totals.ns[TL_THREAD_WOKEN];
        if (runnable > 0)
            TL_APPEND(found, TlInversion, wait, &holds[i], both, runnable);
    }
}

static int compare_inversions(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlInversion *)b)->runnable_ns, ((const TlInversion *)a)->runnable_ns);
}

GArray *tl_inversions_find(const TlTrace *trace, const TlLocks *locks, TlRange range,
                           const guint8 *threads, GCancellable *cancellable)
{
    GArray *found = TL_ARRAY_NEW(TlInversion);
    TL_FOREACH (TlLockSpan, wait, locks->waits) {
        TlRange when = tl_range_clip(wait->when, range);
        if (threads[wait->thread] && wait->priority != TL_NO_PRIORITY && tl_range_length(when) &&
            !g_cancellable_is_cancelled(cancellable))
            add_of_wait(found, trace, locks, wait, when);
    }
    g_array_sort(found, compare_inversions);
    return found;
}
