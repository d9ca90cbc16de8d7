#include "sync/cycles.h"

#include <stdlib.h>

enum { MAX_STEPS = 5000000 };

typedef struct {
    const TlLocks *locks;
    GArray **holders;     /* by lock: the requests made while it was held */
    GPtrArray *path;      /* of requests: each holds what the one before wants */
    GHashTable *reported; /* sets of locks */
    GArray *members;
    guint32 n_cycles;
    gint64 steps_left;
} Search;

static const guint32 *held_by(const TlLocks *locks, const TlNestedRequest *request)
{
    return TL_AT(locks->held, guint32, request->first_held);
}

static gboolean holds(const TlLocks *locks, const TlNestedRequest *request, guint32 lock)
{
    for (guint32 i = 0; i < request->n_held; i++)
        if (held_by(locks, request)[i] == lock)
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
            if (holds(search->locks, request, held_by(search->locks, other)[k]))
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
    for (guint i = 0; i < length; i++)
        TL_APPEND(search->members, TlCycleMember, search->n_cycles, path[0]->never_got_it,
                  path[i]->thread, path[(i + length - 1) % length]->wanted, path[i]->wanted,
                  path[i]->time);
}

/* A mutex has one holder, so a deadlock's path never forks. */
static void follow_deadlock(Search *search, const TlNestedRequest *first)
{
    g_ptr_array_set_size(search->path, 0);
    for (const TlNestedRequest *request = first;
         request && request >= first && search->steps_left-- > 0;) {
        g_ptr_array_add(search->path, (gpointer)request);
        const TlNestedRequest *next = NULL;
        if (search->holders[request->wanted])
            TL_FOREACH (const TlNestedRequest *, holder, search->holders[request->wanted])
                next = (*holder)->never_got_it ? *holder : next;
        if (next == first)
            report(search);
        request = g_ptr_array_find(search->path, next, NULL) ? NULL : next;
    }
}

static void extend_inversion(Search *search, const TlNestedRequest *request)
{
    g_ptr_array_add(search->path, (gpointer)request);
    const TlNestedRequest *first = search->path->pdata[0];
    const GArray *holders = search->holders[request->wanted];
    if (request != first && holds(search->locks, first, request->wanted))
        report(search);
    else if (holders && search->path->len < TL_LONGEST_INVERSION)
        TL_FOREACH (const TlNestedRequest *, next, holders)
            if (search->steps_left-- > 0 && *next > first && !(*next)->never_got_it &&
                can_join(search, *next))
                extend_inversion(search, *next);
    g_ptr_array_set_size(search->path, (int)search->path->len - 1);
}

GArray *tl_lock_cycles(const TlLocks *locks, gboolean *complete)
{
    g_autofree GArray **holders = g_new0(GArray *, locks->locks->len + 1);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GHashTable) reported =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Search search = {locks, holders, path, reported, TL_ARRAY_NEW(TlCycleMember), 0, MAX_STEPS};
    TL_FOREACH (TlNestedRequest, request, locks->requests)
        for (guint32 i = 0; i < request->n_held; i++) {
            GArray **list = &holders[held_by(locks, request)[i]];
            *list = g_array_append_val(*list ? *list : TL_ARRAY_NEW(gpointer), request);
        }
    TL_FOREACH (TlNestedRequest, request, locks->requests)
        if (request->never_got_it)
            follow_deadlock(&search, request);
    g_ptr_array_set_size(path, 0);
    TL_FOREACH (TlNestedRequest, request, locks->requests)
        if (!request->never_got_it && search.steps_left > 0)
            extend_inversion(&search, request);
    for (guint i = 0; i < locks->locks->len; i++)
        g_clear_pointer(&holders[i], g_array_unref);
    *complete = search.steps_left > 0;
    return search.members;
}
