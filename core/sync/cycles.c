#include "sync/cycles.h"

#include <stdlib.h>

/* The search may take this many steps, and some more for each pair of locks. */
enum { BASE_STEPS = 5000000, STEPS_PER_EDGE = 100, STEPS_PER_REPORT = 50 };

typedef struct {
    const TlLockNesting *nesting;
    const TlLockOrder *order;
    const TlOrderEdge *edges[TL_LONGEST_INVERSION]; /* the cycle of locks that is being built */
    guint length;                                   /* of the cycles that are looked for */
    GPtrArray *path;      /* of requests: each holds what the one before wants */
    GHashTable *reported; /* sets of locks */
    GArray *members;
    guint32 n_cycles;
    gint64 steps_left;
} Search;

static const guint32 *held_by(const TlLockNesting *nesting, const TlNestedRequest *request)
{
    return TL_AT(nesting->held, guint32, request->first_held);
}

static gboolean holds(const TlLockNesting *nesting, const TlNestedRequest *request, guint32 lock)
{
    for (guint32 i = 0; i < request->n_held; i++)
        if (held_by(nesting, request)[i] == lock)
            return TRUE;
    return FALSE;
}

/* Two requests cannot be pending at once in one thread, nor under one outer lock. */
static gboolean can_join(const Search *search, const TlNestedRequest *request)
{
    for (guint i = 0; i < search->path->len; i++) {
        const TlNestedRequest *other = search->path->pdata[i];
        if (other->thread == request->thread)
            return FALSE;
        for (guint32 k = 0; k < other->n_held; k++)
            if (holds(search->nesting, request, held_by(search->nesting, other)[k]))
                return FALSE;
    }
    return TRUE;
}

static int compare_locks(const void *a, const void *b)
{
    return TL_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* Many threads may run the same faulty code, so each set of locks is told of once. */
static void report(Search *search)
{
    TlNestedRequest **path = (TlNestedRequest **)search->path->pdata;
    guint length = search->path->len;
    guint32 *set = g_new(guint32, length);
    for (guint i = 0; i < length; i++)
        set[i] = path[i]->wanted;
    qsort(set, length, sizeof *set, compare_locks);
    if (!g_hash_table_add(search->reported, g_bytes_new_take(set, length * sizeof *set)))
        return;
    search->n_cycles++;
    guint earliest = 0;
    for (guint i = 1; i < length; i++)
        if (path[i] < path[earliest])
            earliest = i;
    for (guint i = earliest; i < earliest + length; i++) {
        const TlNestedRequest *request = path[i % length];
        TL_APPEND(search->members, TlCycleMember, .cycle = search->n_cycles,
                  .is_deadlock = request->never_got_it, .thread = request->thread,
                  .holds = path[(i + length - 1) % length]->wanted, .wants = request->wanted,
                  .time = request->time);
    }
}

/* A mutex has one holder, so a deadlock's path never forks, and no request is followed twice. */
static void find_deadlocks(Search *search, guint32 n_locks)
{
    const TlLockNesting *nesting = search->nesting;
    g_autofree const TlNestedRequest **stuck_holder = g_new0(const TlNestedRequest *, n_locks + 1);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    TL_FOREACH (TlNestedRequest, request, nesting->requests)
        for (guint32 i = 0; request->never_got_it && i < request->n_held; i++)
            stuck_holder[held_by(nesting, request)[i]] = request;
    TL_FOREACH (TlNestedRequest, first, nesting->requests) {
        const TlNestedRequest *request = first;
        for (; request && request->never_got_it && g_hash_table_add(followed, (gpointer)request);
             request = stuck_holder[request->wanted])
            g_ptr_array_add(search->path, (gpointer)request);
        guint cycle_start;
        if (g_ptr_array_find(search->path, request, &cycle_start)) {
            g_ptr_array_remove_range(search->path, 0, cycle_start);
            report(search);
        }
        g_ptr_array_set_size(search->path, 0);
    }
}

/* Reports the cycle of edges if each has a request, and all of those could be pending at once. */
static gboolean choose_requests(Search *search)
{
    guint chosen = search->path->len;
    if (chosen == search->length) {
        search->steps_left -= STEPS_PER_REPORT;
        report(search);
        return TRUE;
    }
    const TlOrderEdge *edge = search->edges[chosen];
    gboolean found = FALSE;
    for (guint i = 0; !found && i < edge->n_requests && search->steps_left-- > 0; i++)
        if (can_join(search, edge->requests[i])) {
            g_ptr_array_add(search->path, (gpointer)edge->requests[i]);
            found = choose_requests(search);
            g_ptr_array_set_size(search->path, (int)chosen);
        }
    return found;
}

/* Continues the first @count edges. A cycle begins at its lowest lock, so it is met once. */
static void extend_cycle(Search *search, guint count)
{
    guint32 first = search->edges[0]->held, last = search->edges[count - 1]->wanted;
    for (guint i = 0; i < count; i++)
        if (last < first || last == search->edges[i]->held)
            return;
    if (count + 1 == search->length) {
        search->edges[count] = tl_lock_order_edge(search->order, last, first);
        if (search->edges[count])
            choose_requests(search);
        return;
    }
    guint n_edges;
    const TlOrderEdge *edges = tl_lock_order_from(search->order, last, &n_edges);
    for (guint i = 0; i < n_edges && search->steps_left-- > 0; i++) {
        search->edges[count] = &edges[i];
        extend_cycle(search, count + 1);
    }
}

GArray *tl_lock_cycles(const TlLockNesting *nesting, guint32 n_locks, gboolean *complete)
{
    g_autoptr(TlLockOrder) order = tl_lock_order_new(nesting, n_locks);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GHashTable) reported =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Search search = {.nesting = nesting,
                     .order = order,
                     .path = path,
                     .reported = reported,
                     .members = TL_ARRAY_NEW(TlCycleMember),
                     .steps_left = BASE_STEPS + (gint64)STEPS_PER_EDGE * order->edges->len};
    find_deadlocks(&search, n_locks);
    /* The shortest first, as they are the likeliest to hang and the cheapest to find. */
    for (search.length = 2; search.length <= TL_LONGEST_INVERSION; search.length++)
        TL_FOREACH (TlOrderEdge, edge, order->edges) {
            search.edges[0] = edge;
            extend_cycle(&search, 1);
        }
    *complete = search.steps_left > 0;
    return search.members;
}
