#include "io/ids.h"

typedef struct {
    guint64 key; /* its host and id */
    gint64 earliest;
    guint32 thread;
} Life;

struct TlIds {
    const TlTrace *trace;
    GArray *lives;        /* in order */
    GHashTable *children; /* by the parent and its id for the child */
};

static guint64 key_of(guint32 owner, gint64 id)
{
    return (guint64)owner << 32 | (guint32)id;
}

static int compare_lives(gconstpointer first, gconstpointer second)
{
    const Life *a = first, *b = second;
    return a->key != b->key ? TL_COMPARE(a->key, b->key) : TL_COMPARE(a->earliest, b->earliest);
}

static guint hash_key(gconstpointer data)
{
    return (guint)(*(const guint64 *)data * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

TlIds *tl_ids_new(const TlTrace *trace)
{
    TlIds *ids = g_new(TlIds, 1);
    *ids = (TlIds){.trace = trace,
                   .lives = TL_ARRAY_NEW(Life),
                   .children = g_hash_table_new_full(hash_key, g_int64_equal, g_free, NULL)};
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        TL_APPEND(ids->lives, Life, .key = key_of(thread->host, thread->first_tid),
                  .earliest = thread->earliest, .thread = i);
    }
    g_array_sort(ids->lives, compare_lives);
    return ids;
}

void tl_ids_free(TlIds *ids)
{
    g_array_unref(ids->lives);
    g_hash_table_unref(ids->children);
    g_free(ids);
}

guint32 tl_ids_thread(const TlIds *ids, guint32 host, gint64 tid, gint64 time)
{
    Life wanted = {.key = key_of(host, tid), .earliest = time};
    guint n_before =
        TL_COUNT_WHILE(i, ids->lives->len, compare_lives(TL_AT(ids->lives, Life, i), &wanted) <= 0);
    const Life *life = n_before ? TL_AT(ids->lives, Life, n_before - 1) : NULL;
    return life && tid > 0 && life->key == wanted.key ? life->thread : TL_NOBODY;
}

void tl_ids_name_child(TlIds *ids, guint32 parent, gint64 pid, guint32 child)
{
    guint64 key = key_of(parent, pid);
    const TlTrace *trace = ids->trace;
    if (tl_trace_thread(trace, tl_trace_process(trace, child)->leader)->first_tid == pid)
        g_hash_table_remove(ids->children, &key);
    else
        g_hash_table_insert(ids->children, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(child));
}

guint32 tl_ids_process(const TlIds *ids, guint32 process, gint64 pid, gint64 time)
{
    guint64 key = key_of(process, pid);
    guint32 child = GPOINTER_TO_UINT(g_hash_table_lookup(ids->children, &key));
    guint32 host = tl_trace_process(ids->trace, process)->host;
    return child ? child
                 : tl_trace_thread(ids->trace, tl_ids_thread(ids, host, pid, time))->process;
}
