#include "reader/perf/namespace.h"

#include "base/array.h"

/* From @time on, @inner is the host's @outer; 0 for a birth, until the thread is seen. */
typedef struct {
    guint64 time;
    gint32 inner, outer;
} Pair;

struct TlPerfNamespace {
    GArray *pairs;
    GHashTable *last_outer; /* by inner id */
    GHashTable *outer_ids;
    guint64 n_same, n_different;
};

TlPerfNamespace *tl_perf_namespace_new(void)
{
    TlPerfNamespace *namespace = g_new(TlPerfNamespace, 1);
    *namespace = (TlPerfNamespace){.pairs = TL_ARRAY_NEW(Pair),
                                   .last_outer = g_hash_table_new(NULL, NULL),
                                   .outer_ids = g_hash_table_new(NULL, NULL)};
    return namespace;
}

void tl_perf_namespace_free(TlPerfNamespace *namespace)
{
    g_array_unref(namespace->pairs);
    g_hash_table_unref(namespace->last_outer);
    g_hash_table_unref(namespace->outer_ids);
    g_free(namespace);
}

/* A few samples differ anywhere: those of a thread whose id was released, or traded in an exec. */
static gboolean ids_differ(const TlPerfNamespace *namespace)
{
    return namespace->n_different > namespace->n_same;
}

static void see_tracepoint(TlPerfNamespace *namespace, const TlPerfRecord *sample)
{
    enum { COMMON_PID_OFFSET = 4 };
    TlBytes fields = sample->raw;
    tl_bytes_take(&fields, COMMON_PID_OFFSET);
    gint32 inner = (gint32)sample->tid, outer = (gint32)tl_bytes_integer(&fields, 4);
    if (inner < 0 || outer <= 0)
        return;
    namespace->n_same += inner == outer;
    namespace->n_different += inner != outer;
    if (!ids_differ(namespace) ||
        g_hash_table_lookup(namespace->last_outer, GINT_TO_POINTER(inner)) ==
            GINT_TO_POINTER(outer))
        return;
    g_hash_table_insert(namespace->last_outer, GINT_TO_POINTER(inner), GINT_TO_POINTER(outer));
    g_hash_table_add(namespace->outer_ids, GINT_TO_POINTER(outer));
    if (inner)
        TL_APPEND(namespace->pairs, Pair, .time = sample->time, .inner = inner, .outer = outer);
}

void tl_perf_namespace_see(TlPerfNamespace *namespace, const TlPerfRecord *record)
{
    if (record->type == PERF_RECORD_SAMPLE && record->attr->type == PERF_TYPE_TRACEPOINT)
        see_tracepoint(namespace, record);
    else if (record->type == PERF_RECORD_FORK && record->time)
        TL_APPEND(namespace->pairs, Pair, .time = record->time,
                  .inner = tl_perf_forked_or_exited(record));
}

static int compare_pairs(gconstpointer first, gconstpointer second)
{
    const Pair *a = first, *b = second;
    if (a->inner != b->inner)
        return TL_COMPARE(a->inner, b->inner);
    return a->time != b->time ? TL_COMPARE(a->time, b->time) : TL_COMPARE(a->outer, b->outer);
}

gboolean tl_perf_namespace_finish(TlPerfNamespace *namespace)
{
    if (!ids_differ(namespace))
        return FALSE;
    g_array_sort(namespace->pairs, compare_pairs);
    for (guint i = 0; i + 1 < namespace->pairs->len; i++) {
        Pair *pair = TL_AT(namespace->pairs, Pair, i);
        if (!pair->outer && pair[1].inner == pair->inner)
            pair->outer = pair[1].outer;
    }
    return TRUE;
}

/* The last pair of @inner up to @time, else its first, else NULL. */
static const Pair *find_pair(const GArray *pairs, gint32 inner, guint64 time)
{
    const Pair wanted = {.time = time, .inner = inner, .outer = G_MAXINT32};
    guint n_before =
        TL_COUNT_WHILE(i, pairs->len, compare_pairs(TL_AT(pairs, Pair, i), &wanted) <= 0);
    for (guint i = n_before ? n_before - 1 : 0; i <= n_before && i < pairs->len; i++)
        if (TL_AT(pairs, Pair, i)->inner == inner)
            return TL_AT(pairs, Pair, i);
    return NULL;
}

gint64 tl_perf_host_id(const TlPerfNamespace *namespace, gint64 id, guint64 time)
{
    if (id <= 0)
        return -1;
    const Pair *pair = find_pair(namespace->pairs, (gint32)id, time);
    if (pair && pair->outer)
        return pair->outer;
    return g_hash_table_contains(namespace->outer_ids, GINT_TO_POINTER(id))
               ? id + TL_PERF_UNMATCHED_IDS
               : id;
}
