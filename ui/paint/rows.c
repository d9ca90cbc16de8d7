#include "paint/rows.h"

#include "base/text.h"
#include "calls/chart.h"
#include "query/family.h"
#include "query/follow.h"
#include "query/query.h"
#include "store/summary.h"

#include <glib/gi18n.h>

/* The tree has a node for each thread; node TL_NOBODY is its root. */
typedef struct {
    guint32 parent, first_child, next_sibling;
    guint32 descendants; /* that are shown */
    gint64 cpu_ns;       /* in a tree, with the descendants' */
    guint8 matches, shown, folded, in_root;
} Node;

typedef struct {
    const TlTrace *trace;
    const TlRowOptions *options;
    Node *nodes;
    GArray *order; /* every thread, parents first */
} Builder;

static TlRows *rows_new(gboolean of_lanes, guint n_ids)
{
    TlRows *rows = g_atomic_rc_box_new0(TlRows);
    *rows = (TlRows){of_lanes, TL_ARRAY_NEW(TlTimelineRow), g_new0(guint32, n_ids + 1), n_ids};
    return rows;
}

static void clear_rows(gpointer data)
{
    TlRows *rows = data;
    g_array_unref(rows->rows);
    g_free(rows->places);
    tl_shared_unref(rows->chart);
    tl_shared_unref(rows->lock);
}

TlRows *tl_rows_ref(TlRows *rows)
{
    return g_atomic_rc_box_acquire(rows);
}

void tl_rows_unref(TlRows *rows)
{
    g_atomic_rc_box_release_full(rows, clear_rows);
}

static void add_row(TlRows *rows, TlTimelineRow row)
{
    g_array_append_val(rows->rows, row);
    rows->places[row.id] = rows->rows->len;
    const GPtrArray *threads = rows->chart ? ((TlCallChart *)rows->chart->value)->threads : NULL;
    const GPtrArray *depths = threads && row.id < threads->len ? threads->pdata[row.id] : NULL;
    if (!depths || row.context || (row.folded && row.descendants))
        return;
    for (guint level = 1; level <= MIN(depths->len, TL_MAX_CALL_ROWS); level++)
        TL_APPEND(rows->rows, TlTimelineRow, row.id, row.depth, .kind = TL_ROW_CALLS,
                  .level = (guint8)level);
}

TlRows *tl_rows_of_lanes(const TlTrace *trace, const guint8 *chosen)
{
    TlRows *rows = rows_new(TRUE, trace->tracks->len);
    g_autoptr(GArray) lanes = tl_trace_sorted_lanes(trace);
    TL_FOREACH (guint32, lane, lanes)
        if (*lane < rows->n_ids && (!chosen || chosen[*lane]))
            add_row(rows, (TlTimelineRow){*lane});
    rows->n_matching = rows->rows->len;
    return rows;
}

static void add_pinned(TlRows *rows, GArray *threads)
{
    TL_FOREACH (guint32, thread, threads)
        if (*thread < rows->n_ids && tl_rows_find(rows, *thread) < 0)
            add_row(rows, (TlTimelineRow){*thread, .pinned = TRUE});
}

TlRows *tl_rows_of_pinned(const TlTrace *trace, TlShared *lock, GArray *involved, GArray *pinned,
                          TlShared *chart)
{
    TlRows *rows = rows_new(FALSE, trace->threads->len);
    rows->lock = tl_shared_ref(lock);
    if (lock) {
        TL_APPEND(rows->rows, TlTimelineRow, .kind = TL_ROW_HOLDER);
        TL_APPEND(rows->rows, TlTimelineRow, .kind = TL_ROW_QUEUE);
    }
    /* These are to be compared, so no chart comes between them. */
    add_pinned(rows, involved);
    rows->chart = tl_shared_ref(chart);
    add_pinned(rows, pinned);
    rows->n_matching = rows->rows->len;
    return rows;
}

const char *tl_thread_label(const TlTrace *trace, guint32 thread)
{
    const char *name = tl_trace_thread(trace, thread)->name;
    return name && *name ? name : _("(unnamed)");
}

static void place_threads(Builder *builder)
{
    const TlTrace *trace = builder->trace;
    g_autoptr(TlFamily) family = tl_family_new(trace);
    g_autofree guint32 *heads = g_new0(guint32, trace->processes->len);
    guint32 root = builder->options->root;
    for (guint i = 0; i < family->n_processes; i++) {
        guint32 index = family->order[i];
        const TlProcess *process = tl_trace_process(trace, index);
        guint32 head = process->leader, above = heads[process->parent];
        if (tl_trace_thread(trace, head)->process != index)
            head = family->first_thread[index];
        if (head < TL_FIRST_TASK)
            continue;
        heads[index] = head;
        guint8 in_root = !root || index == root || builder->nodes[above].in_root;
        builder->nodes[head] = (Node){.parent = index == root ? 0 : above, .in_root = in_root};
        g_array_append_val(builder->order, head);
        for (guint32 thread = family->first_thread[index]; thread;
             thread = family->next_thread[thread])
            if (thread != head) {
                builder->nodes[thread] = (Node){.parent = head, .in_root = in_root};
                g_array_append_val(builder->order, thread);
            }
    }
    if (builder->options->folded)
        TL_FOREACH (guint32, process, builder->options->folded)
            if (*process < trace->processes->len && heads[*process])
                builder->nodes[heads[*process]].folded = TRUE;
}

static gboolean matches_text(const TlTrace *trace, const TlThread *thread, const char *folded_text)
{
    gint64 id = 0;
    if (g_ascii_string_to_signed(folded_text, 10, 0, G_MAXINT32, &id, NULL) &&
        (id == thread->tid || id == thread->first_tid ||
         id == tl_trace_process(trace, thread->process)->pid))
        return TRUE;
    for (guint32 index = thread->actor; index >= TL_FIRST_TASK;) {
        const TlActor *actor = tl_trace_actor(trace, index);
        if (actor->name && tl_contains_folded(actor->name, strlen(actor->name), folded_text))
            return TRUE;
        index = actor->previous;
    }
    return FALSE;
}

/* A byte for each thread: whether it has events in @range. */
static guint8 *threads_with_events(const TlTrace *trace, TlRange range)
{
    guint8 *found = g_new0(guint8, trace->threads->len);
    g_autoptr(GArray) counts = tl_query_count(&(TlQuery){range}, trace, NULL);
    TL_FOREACH (TlCount, count, counts)
        found[tl_trace_actor(trace, count->actor)->thread] |= count->events > 0;
    return found;
}

static guint choose_threads(Builder *builder)
{
    const TlTrace *trace = builder->trace;
    const TlRowOptions *options = builder->options;
    g_autofree char *text = options->text ? g_ascii_strdown(options->text, -1) : NULL;
    g_autofree guint8 *with_events = options->active_only && !tl_trace_has_states(trace)
                                         ? threads_with_events(trace, options->range)
                                         : NULL;
    guint n_matching = 0;
    for (guint i = builder->order->len; i-- > 0;) {
        guint32 index = *TL_AT(builder->order, guint32, i);
        const TlThread *thread = tl_trace_thread(trace, index);
        Node *node = &builder->nodes[index];
        node->matches = node->in_root && (!options->chosen || options->chosen[index]) &&
                        (!text || matches_text(trace, thread, text));
        if (node->matches && options->active_only && index != options->kept)
            node->matches = with_events ? with_events[index]
                                        : tl_follow_is_active(trace, index, options->range);
        if (node->matches && options->order == TL_ROW_ORDER_CPU_TIME)
            node->cpu_ns += tl_follow_cpu_time(trace, index, options->range);
        n_matching += node->matches;
        node->shown = node->matches || node->descendants > 0;
        if (options->flat)
            node->parent = TL_NOBODY;
        if (node->shown) {
            builder->nodes[node->parent].descendants += node->descendants + 1;
            builder->nodes[node->parent].cpu_ns += node->cpu_ns;
        }
    }
    return n_matching;
}

static int compare_threads(gconstpointer a, gconstpointer b, gpointer data)
{
    const Builder *builder = data;
    guint32 i = *(const guint32 *)a, j = *(const guint32 *)b;
    const TlThread *x = tl_trace_thread(builder->trace, i), *y = tl_trace_thread(builder->trace, j);
    int order = 0;
    if (builder->options->order == TL_ROW_ORDER_NAME)
        order = strverscmp(x->name ? x->name : "", y->name ? y->name : "");
    else if (builder->options->order == TL_ROW_ORDER_CPU_TIME)
        order = TL_COMPARE(builder->nodes[j].cpu_ns, builder->nodes[i].cpu_ns);
    if (!order)
        order = TL_COMPARE(x->birth, y->birth);
    if (!order)
        order = TL_COMPARE(x->host, y->host);
    return order ? order : TL_COMPARE(x->tid, y->tid);
}

static void link_siblings(Builder *builder)
{
    g_array_sort_with_data(builder->order, compare_threads, builder);
    /* Lists are built from their end, and a process's own threads come before its children. */
    for (int own = 0; own < 2; own++)
        for (guint i = builder->order->len; i-- > 0;) {
            guint32 index = *TL_AT(builder->order, guint32, i);
            Node *node = &builder->nodes[index];
            gboolean is_own = tl_trace_thread(builder->trace, index)->process ==
                              tl_trace_thread(builder->trace, node->parent)->process;
            if (node->shown && is_own == own) {
                node->next_sibling = builder->nodes[node->parent].first_child;
                builder->nodes[node->parent].first_child = index;
            }
        }
}

static void add_tree(const Builder *builder, TlRows *rows)
{
    const Node *nodes = builder->nodes;
    guint32 depth = 0;
    for (guint32 index = nodes[TL_NOBODY].first_child; index;) {
        const Node *node = &nodes[index];
        add_row(rows, (TlTimelineRow){index, depth, node->descendants, node->folded,
                                      .context = !node->matches});
        if (node->first_child && !node->folded) {
            index = node->first_child;
            depth++;
            continue;
        }
        for (; index && !nodes[index].next_sibling; depth--)
            index = nodes[index].parent;
        index = nodes[index].next_sibling;
    }
}

TlRows *tl_rows_of_threads(const TlTrace *trace, const TlRowOptions *options)
{
    TlRows *rows = rows_new(FALSE, trace->threads->len);
    g_autofree Node *nodes = g_new0(Node, trace->threads->len);
    g_autoptr(GArray) order = TL_ARRAY_NEW(guint32);
    Builder builder = {trace, options, nodes, order};
    rows->chart = tl_shared_ref(options->chart);
    place_threads(&builder);
    rows->n_matching = choose_threads(&builder);
    link_siblings(&builder);
    add_tree(&builder, rows);
    return rows;
}
