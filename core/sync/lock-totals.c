#include "sync/lock-totals.h"

#include "series/percentiles.h"
#include "sync/beginnings.h"

/* What one thread did with the lock that is being summed. */
typedef struct {
    guint32 last_waited; /* the last lock that it waited for, plus 1 */
    guint64 wakes;
    TlRange first_woken; /* the earliest wait that it ended */
} ThreadUse;

typedef struct {
    const TlTrace *trace;
    TlRange range;
    const guint8 *threads;
    const GArray *beginnings; /* or NULL for all */
    GCancellable *cancellable;
    ThreadUse *uses; /* by thread */
    GArray *wakers;  /* guint32 */
    TlPercentiles *percentiles;
    TlLockTotals totals;
} Summing;

static gboolean is_chosen(const Summing *summing, const TlSpan *span)
{
    return summing->threads[span->thread] &&
           (!summing->beginnings || tl_beginnings_have(summing->beginnings, span));
}

static gint64 length_in_range(const Summing *summing, const TlSpan *span)
{
    return tl_range_length(tl_range_clip(span->when, summing->range));
}

static int compare_ranges(TlRange a, TlRange b)
{
    return a.begin != b.begin ? TL_COMPARE(a.begin, b.begin) : TL_COMPARE(a.end, b.end);
}

/* Of two equally long waits, the earlier counts. */
static gboolean is_longest(const Summing *summing, const TlSpan *wait)
{
    const TlSpan *longest = &summing->totals.longest;
    if (summing->totals.waits + summing->totals.unfinished == 0)
        return TRUE;
    if ((wait->flags ^ longest->flags) & TL_LOCK_UNFINISHED)
        return !(wait->flags & TL_LOCK_UNFINISHED);
    gint64 excess = length_in_range(summing, wait) - length_in_range(summing, longest);
    return excess > 0 || (excess == 0 && tl_spans_compare(wait, longest) < 0);
}

static void add_wake(Summing *summing, guint32 waker, TlRange wait)
{
    ThreadUse *use = &summing->uses[waker];
    if (use->wakes++ == 0)
        g_array_append_val(summing->wakers, waker);
    if (use->wakes == 1 || compare_ranges(wait, use->first_woken) < 0)
        use->first_woken = wait;
}

static gboolean add_wait(const TlSpan *wait, gpointer data)
{
    Summing *summing = data;
    TlLockTotals *totals = &summing->totals;
    if (!is_chosen(summing, wait))
        return TRUE;
    gint64 length = length_in_range(summing, wait);
    if (is_longest(summing, wait))
        totals->longest = *wait;
    if (wait->flags & TL_LOCK_UNFINISHED) {
        totals->unfinished++;
        totals->unfinished_ns += length;
        return TRUE;
    }
    totals->waits++;
    totals->wait_ns += length;
    totals->waiters += summing->uses[wait->thread].last_waited != totals->lock + 1;
    summing->uses[wait->thread].last_waited = totals->lock + 1;
    tl_percentiles_add(summing->percentiles, length);
    if (tl_wait_waker(wait) >= TL_FIRST_TASK)
        add_wake(summing, tl_wait_waker(wait), wait->when);
    return !g_cancellable_is_cancelled(summing->cancellable);
}

static gboolean add_length_again(const TlSpan *wait, gpointer data)
{
    const Summing *summing = data;
    if (is_chosen(summing, wait) && !(wait->flags & TL_LOCK_UNFINISHED))
        tl_percentiles_add(summing->percentiles, length_in_range(summing, wait));
    return !g_cancellable_is_cancelled(summing->cancellable);
}

static gboolean add_hold(const TlSpan *hold, gpointer data)
{
    Summing *summing = data;
    if (is_chosen(summing, hold)) {
        summing->totals.holds++;
        summing->totals.hold_ns += length_in_range(summing, hold);
    }
    return !g_cancellable_is_cancelled(summing->cancellable);
}

static int compare_wakers(gconstpointer first, gconstpointer second, gpointer data)
{
    const ThreadUse *uses = data;
    const ThreadUse *a = &uses[*(const guint32 *)first], *b = &uses[*(const guint32 *)second];
    if (a->wakes != b->wakes)
        return TL_COMPARE(b->wakes, a->wakes);
    int earlier = compare_ranges(a->first_woken, b->first_woken);
    return earlier ? earlier : TL_COMPARE(a, b);
}

static char *take_wakers(Summing *summing)
{
    if (summing->wakers->len == 0)
        return NULL;
    g_array_sort_with_data(summing->wakers, compare_wakers, summing->uses);
    GString *text = g_string_new(NULL);
    TL_FOREACH (guint32, waker, summing->wakers) {
        g_string_append_printf(text, "%s%d", text->len ? " " : "",
                               tl_trace_thread(summing->trace, *waker)->tid);
        summing->uses[*waker].wakes = 0;
    }
    g_array_set_size(summing->wakers, 0);
    return g_string_free(text, FALSE);
}

static void clear_totals(gpointer totals)
{
    g_free(((TlLockTotals *)totals)->wakers);
}

GArray *tl_lock_totals(const TlTrace *trace, const TlLocks *locks, const TlQuery *query,
                       GCancellable *cancellable)
{
    g_autoptr(TlLockSlice) waits = tl_lock_slice_new(&locks->waits, query->range);
    g_autoptr(TlLockSlice) holds = tl_lock_slice_new(&locks->recorded_holds, query->range);
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    g_autoptr(GArray) beginnings = tl_beginnings_chosen(trace, locks, query, cancellable);
    g_autofree ThreadUse *uses = g_new0(ThreadUse, trace->threads->len);
    g_autoptr(GArray) wakers = TL_ARRAY_NEW(guint32);
    g_autoptr(TlPercentiles) percentiles = tl_percentiles_new();
    Summing summing = {.trace = trace,
                       .range = query->range,
                       .threads = threads,
                       .beginnings = beginnings,
                       .cancellable = cancellable,
                       .uses = uses,
                       .wakers = wakers,
                       .percentiles = percentiles};
    TlLockTotals *totals = &summing.totals;
    GArray *all = TL_ARRAY_NEW(TlLockTotals);
    g_array_set_clear_func(all, clear_totals);
    for (guint32 lock = 0; lock < locks->locks->len && !g_cancellable_is_cancelled(cancellable);
         lock++) {
        *totals = (TlLockTotals){.lock = lock};
        tl_lock_slice_visit(waits, lock, add_wait, &summing);
        while (!tl_percentiles_finish(percentiles, &totals->median_ns, &totals->p99_ns))
            tl_lock_slice_visit(waits, lock, add_length_again, &summing);
        tl_lock_slice_visit(holds, lock, add_hold, &summing);
        totals->wakers = take_wakers(&summing);
        if (totals->waits || totals->unfinished || totals->holds)
            g_array_append_vals(all, totals, 1);
    }
    return all;
}
