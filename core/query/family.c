#include "query/family.h"

/* TL_UNKNOWN, the lowest number, puts those born before the trace first. */
typedef struct {
    gint64 birth;
    guint32 host, id, index;
} Key;

static int compare_keys(gconstpointer first, gconstpointer second, gpointer unused)
{
    const Key *a = first, *b = second;
    return a->birth != b->birth ? TL_COMPARE(a->birth, b->birth)
           : a->host != b->host ? TL_COMPARE(a->host, b->host)
                                : TL_COMPARE(a->id, b->id);
}

static void link_threads(TlFamily *family, const TlTrace *trace)
{
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(Key), trace->threads->len);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++)
        TL_APPEND(keys, Key, .birth = tl_trace_thread(trace, i)->birth, .host = 0,
                  .id = tl_trace_thread(trace, i)->tid, .index = i);
    tl_array_sort_if_needed(keys, compare_keys, NULL);
    for (guint i = keys->len; i-- > 0;) {
        guint32 thread = TL_AT(keys, Key, i)->index;
        guint32 *first = &family->first_thread[tl_trace_thread(trace, thread)->process];
        family->next_thread[thread] = *first;
        *first = thread;
    }
}

static guint32 parent_of(const TlTrace *trace, guint32 process)
{
    guint32 parent = tl_trace_process(trace, process)->parent;
    return tl_trace_process(trace, parent)->n_threads ? parent : TL_NOBODY;
}

static void link_processes(TlFamily *family, const TlTrace *trace)
{
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(Key), trace->processes->len);
    for (guint32 i = TL_FIRST_TASK; i < trace->processes->len; i++) {
        const TlProcess *process = tl_trace_process(trace, i);
        gint32 id = process->pid >= 0 ? process->pid : tl_trace_thread(trace, process->leader)->tid;
        if (process->n_threads)
            TL_APPEND(keys, Key, .birth = process->birth, .host = process->host, .id = id,
                      .index = i);
    }
    tl_array_sort_if_needed(keys, compare_keys, NULL);
    for (guint i = keys->len; i-- > 0;) {
        guint32 process = TL_AT(keys, Key, i)->index;
        guint32 *first = &family->first_child[parent_of(trace, process)];
        family->next_sibling[process] = *first;
        *first = process;
    }
}

TlFamily *tl_family_new(const TlTrace *trace)
{
    guint count = trace->processes->len;
    TlFamily *family = g_new(TlFamily, 1);
    *family = (TlFamily){.first_child = g_new0(guint32, count),
                         .next_sibling = g_new0(guint32, count),
                         .first_thread = g_new0(guint32, count),
                         .next_thread = g_new0(guint32, trace->threads->len),
                         .order = g_new0(guint32, count),
                         .depth = g_new0(guint32, count)};
    link_threads(family, trace);
    link_processes(family, trace);
    /* No recursion: a chain of forks can be as deep as there are processes. */
    for (guint32 process = family->first_child[TL_NOBODY]; process;) {
        guint32 parent = parent_of(trace, process);
        family->order[family->n_processes++] = process;
        family->depth[process] = parent ? family->depth[parent] + 1 : 0;
        if (family->first_child[process]) {
            process = family->first_child[process];
            continue;
        }
        while (process && !family->next_sibling[process])
            process = parent_of(trace, process);
        process = family->next_sibling[process];
    }
    return family;
}

void tl_family_free(TlFamily *family)
{
    g_free(family->first_child);
    g_free(family->next_sibling);
    g_free(family->first_thread);
    g_free(family->next_thread);
    g_free(family->order);
    g_free(family->depth);
    g_free(family);
}

TlRange tl_family_life(const TlFamily *family, const TlTrace *trace, guint32 process)
{
    TlRange all = {trace->end, trace->start};
    for (guint32 i = family->first_thread[process]; i; i = family->next_thread[i]) {
        TlRange life = tl_thread_life(trace, tl_trace_thread(trace, i));
        all = (TlRange){MIN(all.begin, life.begin), MAX(all.end, life.end)};
    }
    return all;
}

gint64 tl_family_end(const TlFamily *family, const TlTrace *trace, guint32 process)
{
    gint64 end = TL_UNKNOWN;
    for (guint32 i = family->first_thread[process]; i; i = family->next_thread[i]) {
        if (tl_trace_thread(trace, i)->end == TL_UNKNOWN)
            return TL_UNKNOWN;
        end = MAX(end, tl_trace_thread(trace, i)->end);
    }
    return end;
}
