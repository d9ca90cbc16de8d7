#include "sync/inversions.h"

/* The waits are sorted by lock, priority and beginning, and searched as a balanced tree in which
 * the middle of each part is its root. A hold then finds its more urgent waiters without looking at
 * the others. */
typedef struct {
    const TlLockSpan *wait;
    TlRange extent; /* of all the waits in the part whose middle this is */
} Node;

typedef struct {
    const TlLockSpan *hold;
    TlRange when;       /* within the range */
    gint64 runnable_ns; /* in that time; none of its inversions is longer */
} Candidate;

typedef struct {
    const TlTrace *trace;
    Node *nodes;
    GArray *found; /* NULL to ask only whether there is a waiter */
} Search;

static int compare_urgency(const TlLockSpan *a, const TlLockSpan *b)
{
    return a->lock != b->lock ? TL_COMPARE(a->lock, b->lock) : TL_COMPARE(a->priority, b->priority);
}

static int compare_nodes(gconstpointer a, gconstpointer b)
{
    return compare_urgency(((const Node *)a)->wait, ((const Node *)b)->wait);
}

static TlRange measure_extents(Node *nodes, guint low, guint high)
{
    if (low == high)
        return (TlRange){.begin = TL_MAX_TIME, .end = -TL_MAX_TIME};
    guint middle = (low + high) / 2;
    TlRange own = nodes[middle].wait->when, left = measure_extents(nodes, low, middle),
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
static gboolean meet(const Search *search, const Candidate *candidate, const TlLockSpan *wait)
{
    const TlLockSpan *hold = candidate->hold;
    TlRange both = tl_range_clip(candidate->when, wait->when);
    if (wait->lock != hold->lock || wait->priority >= hold->priority ||
        wait->thread == hold->thread || !tl_range_length(both))
        return FALSE;
    if (!search->found)
        return TRUE;
    gint64 runnable = tl_range_length(both) == tl_range_length(candidate->when)
                          ? candidate->runnable_ns
                          : time_runnable(search->trace, hold->thread, both);
    if (runnable > 0)
        TL_APPEND(search->found, TlInversion, .wait = wait, .hold = hold, .when = both,
                  .runnable_ns = runnable);
    return TRUE;
}

static gboolean meet_waiters(const Search *search, const Candidate *candidate, guint low,
                             guint high)
{
    guint middle = (low + high) / 2;
    if (low == high || search->nodes[high - 1].wait->lock < candidate->hold->lock ||
        compare_urgency(search->nodes[low].wait, candidate->hold) >= 0 ||
        !tl_range_length(tl_range_clip(candidate->when, search->nodes[middle].extent)))
        return FALSE;
    gboolean any = meet_waiters(search, candidate, low, middle);
    any |= meet(search, candidate, search->nodes[middle].wait);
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

GArray *tl_inversions_find(const TlTrace *trace, const TlLocks *locks, TlRange range,
                           const guint8 *threads, guint64 most, GCancellable *cancellable)
{
    g_autoptr(GArray) nodes = TL_ARRAY_NEW(Node);
    TL_FOREACH (TlLockSpan, wait, locks->waits)
        if (threads[wait->thread] && wait->priority != TL_NO_PRIORITY)
            TL_APPEND(nodes, Node, .wait = wait);
    g_array_sort(nodes, compare_nodes);
    Search search = {.trace = trace, .nodes = (Node *)(void *)nodes->data};
    measure_extents(search.nodes, 0, nodes->len);

    g_autoptr(GArray) candidates = TL_ARRAY_NEW(Candidate);
    TL_FOREACH (TlLockSpan, hold, locks->holds) {
        Candidate candidate = {.hold = hold, .when = tl_range_clip(hold->when, range)};
        if (g_cancellable_is_cancelled(cancellable) ||
            !meet_waiters(&search, &candidate, 0, nodes->len))
            continue;
        candidate.runnable_ns = time_runnable(trace, hold->thread, candidate.when);
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);

    search.found = TL_ARRAY_NEW(TlInversion);
    gint64 to_beat = 0;
    TL_FOREACH (Candidate, candidate, candidates) {
        if (candidate->runnable_ns <= to_beat || g_cancellable_is_cancelled(cancellable))
            break;
        meet_waiters(&search, candidate, 0, nodes->len);
        if (most && search.found->len / 2 >= most) {
            keep_longest(search.found, most);
            to_beat = TL_AT(search.found, TlInversion, most - 1)->runnable_ns;
        }
    }
    keep_longest(search.found, most);
    return search.found;
}
