#include "sync/inversions.h"

/* A lock's waits are sorted by priority and beginning, and searched as a balanced tree in which the
 * middle of each part is its root. A hold then finds its more urgent waiters without looking at the
 * others. */
typedef struct {
    TlSpan wait;
    TlRange extent; /* of all the waits in the part whose middle this is */
} Node;

/* A hold during which a more urgent thread waited, and the holder was kept off the CPU. */
typedef struct {
    TlSpan hold;
    TlRange when;       /* within the range */
    gint64 runnable_ns; /* in that time; none of its inversions is longer */
    GArray *nodes;      /* of its lock; a reference */
} Candidate;

typedef struct {
    const TlTrace *trace;
    TlRange range;
    const guint8 *threads;
    GCancellable *cancellable;
    GArray *nodes; /* of the lock whose candidates are being found */
    GArray *candidates;
    GArray *found; /* NULL to ask only whether there is a waiter */
} Search;

static gboolean is_more_urgent(const TlSpan *a, const TlSpan *b)
{
    return tl_lock_span_priority(a) < tl_lock_span_priority(b);
}

static int compare_nodes(gconstpointer first, gconstpointer second)
{
    const TlSpan *a = &((const Node *)first)->wait, *b = &((const Node *)second)->wait;
    int urgency = TL_COMPARE(tl_lock_span_priority(a), tl_lock_span_priority(b));
    return urgency ? urgency : tl_spans_compare(a, b);
}

static TlRange measure_extents(Node *nodes, guint low, guint high)
{
    if (low == high)
        return (TlRange){.begin = TL_MAX_TIME, .end = -TL_MAX_TIME};
    guint middle = (low + high) / 2;
    TlRange own = nodes[middle].wait.when, left = measure_extents(nodes, low, middle),
            right = measure_extents(nodes, middle + 1, high);
    nodes[middle].extent = (TlRange){.begin = MIN(own.begin, MIN(left.begin, right.begin)),
                                     .end = MAX(own.end, MAX(left.end, right.end))};
    return nodes[middle].extent;
}

static gint64 time_runnable(const TlTrace *trace, guint32 thread, TlRange when)
{
    TlTotals totals = tl_thread_totals(trace, tl_trace_thread(trace, thread), when);
    return totals.ns[TL_THREAD_PREEMPTED] + totals.ns[TL_THREAD_WOKEN];
}

/* Whether @wait is of a more urgent thread, during the hold. */
static gboolean meet(const Search *search, const Candidate *candidate, const TlSpan *wait)
{
    const TlSpan *hold = &candidate->hold;
    TlRange both = tl_range_clip(candidate->when, wait->when);
    if (!is_more_urgent(wait, hold) || wait->thread == hold->thread || !tl_range_length(both))
        return FALSE;
    if (!search->found)
        return TRUE;
    gint64 runnable = tl_range_length(both) == tl_range_length(candidate->when)
                          ? candidate->runnable_ns
                          : time_runnable(search->trace, hold->thread, both);
    if (runnable > 0)
        TL_APPEND(search->found, TlInversion, .wait = *wait, .hold = *hold, .when = both,
                  .runnable_ns = runnable);
    return TRUE;
}

static gboolean meet_waiters(const Search *search, const Candidate *candidate, guint low,
                             guint high)
{
    const Node *nodes = TL_AT(candidate->nodes, Node, 0);
    guint middle = (low + high) / 2;
    if (low == high || !is_more_urgent(&nodes[low].wait, &candidate->hold) ||
        !tl_range_length(tl_range_clip(candidate->when, nodes[middle].extent)))
        return FALSE;
    gboolean any = meet_waiters(search, candidate, low, middle);
    any |= meet(search, candidate, &nodes[middle].wait);
    return (any && !search->found) || meet_waiters(search, candidate, middle + 1, high) || any;
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Candidate *)b)->runnable_ns, ((const Candidate *)a)->runnable_ns);
}

static int compare_inversions(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlInversion *)b)->runnable_ns, ((const TlInversion *)a)->runnable_ns);
}

static void keep_longest(GArray *found, guint64 most)
{
    g_array_sort(found, compare_inversions);
    if (most && found->len > most)
        g_array_set_size(found, (guint)most);
}

static gboolean add_node(const TlSpan *wait, gpointer data)
{
    const Search *search = data;
    if (search->threads[wait->thread] && tl_lock_span_priority(wait) != TL_NO_PRIORITY)
        TL_APPEND(search->nodes, Node, .wait = *wait);
    return TRUE;
}

static gboolean try_hold(const TlSpan *hold, gpointer data)
{
    const Search *search = data;
    Candidate candidate = {
        .hold = *hold, .when = tl_range_clip(hold->when, search->range), .nodes = search->nodes};
    if (meet_waiters(search, &candidate, 0, search->nodes->len))
        candidate.runnable_ns = time_runnable(search->trace, hold->thread, candidate.when);
    if (candidate.runnable_ns > 0) {
        g_array_ref(candidate.nodes);
        g_array_append_val(search->candidates, candidate);
    }
    return !g_cancellable_is_cancelled(search->cancellable);
}

static void clear_candidate(gpointer candidate)
{
    g_array_unref(((Candidate *)candidate)->nodes);
}

static void find_candidates(Search *search, const TlLocks *locks)
{
    g_autoptr(TlLockSlice) waits = tl_lock_slice_new(&locks->waits, search->range);
    for (guint32 lock = 0;
         lock < locks->locks->len && !g_cancellable_is_cancelled(search->cancellable); lock++) {
        const TlSpans *holds = tl_locks_holds(locks, lock);
        if (!holds)
            continue;
        g_autoptr(GArray) nodes = TL_ARRAY_NEW(Node);
        search->nodes = nodes;
        tl_lock_slice_visit(waits, lock, add_node, search);
        if (nodes->len == 0)
            continue;
        g_array_sort(nodes, compare_nodes);
        TlRange waited = measure_extents(TL_AT(nodes, Node, 0), 0, nodes->len);
        tl_spans_visit(holds, (TlSeriesTrack){.owner = lock}, tl_range_clip(waited, search->range),
                       try_hold, search);
    }
}

GArray *tl_inversions_find(const TlTrace *trace, const TlLocks *locks, TlRange range,
                           const guint8 *threads, guint64 most, GCancellable *cancellable)
{
    g_autoptr(GArray) candidates = TL_ARRAY_NEW(Candidate);
    g_array_set_clear_func(candidates, clear_candidate);
    Search search = {.trace = trace,
                     .range = range,
                     .threads = threads,
                     .cancellable = cancellable,
                     .candidates = candidates};
    find_candidates(&search, locks);
    g_array_sort(candidates, compare_candidates);

    search.found = TL_ARRAY_NEW(TlInversion);
    gint64 to_beat = 0;
    TL_FOREACH (Candidate, candidate, candidates) {
        if (candidate->runnable_ns <= to_beat || g_cancellable_is_cancelled(cancellable))
            break;
        meet_waiters(&search, candidate, 0, candidate->nodes->len);
        if (most && search.found->len / 2 >= most) {
            keep_longest(search.found, most);
            to_beat = TL_AT(search.found, TlInversion, most - 1)->runnable_ns;
        }
    }
    keep_longest(search.found, most);
    return search.found;
}
