#include "paint/layout.h"

#include "base/text.h"
#include "paint/contributors.h"
#include "paint/cpu-row.h"
#include "paint/thread-row.h"
#include "query/active.h"
#include "query/family.h"
#include "query/follow.h"
#include "query/query.h"
#include "store/summary.h"

/* The tree has a node for each thread; node TL_NOBODY is its root. */
typedef struct {
    guint32 parent, first_child, next_sibling;
    guint32 descendants; /* that are shown */
    gint64 cpu_ns;       /* in a tree, with the descendants' */
    guint8 matches, shown, folded, in_root;
    guint8 heads_process;
} Node;

typedef struct {
    const TlTrace *trace;
    const TlRowOptions *options;
    Node *nodes;
    GArray *order; /* every thread, parents first; link_siblings() keeps those that are shown */
} Builder;

TlRows *tl_lay_out_lanes(const TlTrace *trace, TlOverlays *overlays, const guint8 *chosen)
{
    TlRows *rows = tl_rows_new(overlays, tl_font_standard());
    g_autoptr(GArray) lanes = tl_trace_sorted_lanes(trace);
    TL_FOREACH (guint32, lane, lanes) {
        if (*lane >= trace->tracks->len || (chosen && !chosen[*lane]))
            continue;
        TlTimelineRow row = {
            .class = &tl_cpu_row_class, .lane = (gint32)*lane, .rank = TL_RANK_MAIN};
        tl_rows_append(rows, row);
        tl_contribute_rows(TL_PLACE_BESIDE_CPU, rows, trace, &row);
    }
    return rows;
}

static TlTimelineRow thread_row(guint32 thread)
{
    return (TlTimelineRow){
        .class = &tl_thread_row_class, .thread = thread, .lane = -1, .rank = TL_RANK_MAIN};
}

static void pin_thread(TlRows *rows, const TlTrace *trace, guint32 thread, TlRowPlace place)
{
    if (thread >= trace->threads->len || tl_rows_find_thread(rows, thread) >= 0)
        return;
    TlTimelineRow row = thread_row(thread);
    row.pinned = TRUE;
    tl_rows_append(rows, row);
    tl_contribute_rows(place, rows, trace, &row);
}

static void pin_row(TlRows *rows, const TlPin *pin)
{
    TlTimelineRow row = {.class = pin->class, .lane = -1, .item = pin->item, .pinned = TRUE};
    if (pin->class->stands_alone(rows->overlays, pin->item) && tl_rows_find(rows, &row) < 0)
        tl_rows_append(rows, row);
}

TlRows *tl_lay_out_pinned(const TlTrace *trace, TlOverlays *overlays, GArray *involved,
                          GArray *pinned)
{
    TlRows *rows = tl_rows_new(overlays, tl_font_standard());
    tl_contribute_rows(TL_PLACE_PINNED, rows, trace, NULL);
    TL_FOREACH (guint32, thread, involved)
        pin_thread(rows, trace, *thread, TL_PLACE_UNDER_INVOLVED);
    TL_FOREACH (TlPin, pin, pinned) {
        if (pin->class)
            pin_row(rows, pin);
        else
            pin_thread(rows, trace, pin->thread, TL_PLACE_UNDER_THREAD);
    }
    return rows;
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
        builder->nodes[head] =
            (Node){.parent = index == root ? 0 : above, .in_root = in_root, .heads_process = TRUE};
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
    g_autoptr(GArray) counts = tl_query_count(&(TlQuery){.range = range}, trace, NULL);
    TL_FOREACH (TlCount, count, counts)
        found[tl_trace_actor(trace, count->actor)->thread] |= count->events > 0;
    return found;
}

static void choose_threads(Builder *builder)
{
    const TlTrace *trace = builder->trace;
    const TlRowOptions *options = builder->options;
    g_autofree char *text = options->text ? g_ascii_strdown(options->text, -1) : NULL;
    g_autofree guint8 *active = !options->active_only ? NULL
                                : tl_trace_has_states(trace)
                                    ? tl_active_threads(trace, options->range)
                                    : threads_with_events(trace, options->range);
    for (guint i = builder->order->len; i-- > 0;) {
        guint32 index = *TL_AT(builder->order, guint32, i);
        const TlThread *thread = tl_trace_thread(trace, index);
        Node *node = &builder->nodes[index];
        node->matches = node->in_root && (!options->chosen || options->chosen[index]) &&
                        (!text || matches_text(trace, thread, text));
        if (node->matches && active && index != options->kept)
            node->matches = active[index];
        if (node->matches && options->order == TL_ROW_ORDER_CPU_TIME)
            node->cpu_ns += tl_follow_cpu_time(trace, index, options->range);
        node->shown = node->matches || node->descendants > 0;
        if (options->flat)
            node->parent = TL_NOBODY;
        if (node->shown) {
            builder->nodes[node->parent].descendants += node->descendants + 1;
            builder->nodes[node->parent].cpu_ns += node->cpu_ns;
        }
    }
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
    guint kept = 0;
    TL_FOREACH (guint32, index, builder->order)
        if (builder->nodes[*index].shown)
            *TL_AT(builder->order, guint32, kept++) = *index;
    tl_array_sort_if_needed(g_array_set_size(builder->order, kept), compare_threads, builder);
    /* Lists are built from their end, and a process's own threads come before its children. */
    for (int own = 0; own < 2; own++)
        for (guint i = builder->order->len; i-- > 0;) {
            guint32 index = *TL_AT(builder->order, guint32, i);
            Node *node = &builder->nodes[index];
            gboolean is_own = tl_trace_thread(builder->trace, index)->process ==
                              tl_trace_thread(builder->trace, node->parent)->process;
            if (is_own == own) {
                node->next_sibling = builder->nodes[node->parent].first_child;
                builder->nodes[node->parent].first_child = index;
            }
        }
}

static void add_node(const Builder *builder, TlRows *rows, guint32 thread, guint32 depth)
{
    const Node *node = &builder->nodes[thread];
    TlTimelineRow row = thread_row(thread);
    row.depth = depth;
    row.descendants = node->descendants;
    row.folded = node->folded;
    row.context = !node->matches;
    tl_rows_append(rows, row);
    if (row.context)
        return;
    if (!row.folded || !row.descendants)
        tl_contribute_rows(TL_PLACE_UNDER_THREAD, rows, builder->trace, &row);
    if (node->heads_process)
        tl_contribute_rows(TL_PLACE_UNDER_PROCESS, rows, builder->trace, &row);
}

static void add_tree(const Builder *builder, TlRows *rows)
{
    const Node *nodes = builder->nodes;
    guint32 depth = 0;
    for (guint32 index = nodes[TL_NOBODY].first_child; index;) {
        const Node *node = &nodes[index];
        add_node(builder, rows, index, depth);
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

TlRows *tl_lay_out_threads(const TlTrace *trace, TlOverlays *overlays, const TlRowOptions *options)
{
    TlRows *rows = tl_rows_new(overlays, tl_font_standard());
    g_autofree Node *nodes = g_new0(Node, trace->threads->len);
    g_autoptr(GArray) order = TL_ARRAY_NEW(guint32);
    Builder builder = {.trace = trace, .options = options, .nodes = nodes, .order = order};
    place_threads(&builder);
    choose_threads(&builder);
    TL_FOREACH (guint32, thread, order)
        rows->n_matching += nodes[*thread].matches;
    link_siblings(&builder);
    add_tree(&builder, rows);
    return rows;
}
