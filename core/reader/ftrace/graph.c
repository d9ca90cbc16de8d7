#include "reader/ftrace/graph.h"

#include "base/array.h"
#include "base/finding.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ftrace/graph-layout.h"

#include <glib/gi18n.h>
#include <inttypes.h>

/* More events wait only if the durations contradict the times. */
enum { MAX_WAITING = 1 << 14 };

/* A call's event, which waits until the lines of other CPUs have reached its time. */
typedef struct {
    TlFtraceLine event; /* owns its body */
    guint64 order;
} Waiting;

typedef struct {
    const char *name; /* interned; NULL if the task is unknown */
    gint32 tid;
} Task;

struct TlGraph {
    TlLines *lines;
    TlGraphForm form;
    TlGraphLayout *layout;
    gboolean has_times, has_durations, has_cpus, has_unnamed_tasks;
    /* By CPU, plus 1. The first is for lines without a CPU. */
    Task first_tasks[TL_MAX_CPU + 2], tasks[TL_MAX_CPU + 2];

    GSequence *waiting;
    guint64 n_queued;
    gint64 now;        /* of the last line that was read */
    gint64 last_time;  /* of the last event that was given out */
    TlFtraceLine held; /* an event that is no call, and follows those that are due */
    gboolean is_holding, has_ended;
    char *comment, *body; /* of the events that were last held and given out */
};

static void free_waiting(gpointer waiting)
{
    g_free((char *)((Waiting *)waiting)->event.body);
    g_free(waiting);
}

static int compare_waiting(gconstpointer first, gconstpointer second, gpointer unused)
{
    const Waiting *a = first, *b = second;
    return a->event.time != b->event.time ? TL_COMPARE(a->event.time, b->event.time)
                                          : TL_COMPARE(a->order, b->order);
}

static Task task_in(const TlFtraceLine *context)
{
    return (Task){.name = tl_intern(context->task, (gssize)context->task_length),
                  .tid = context->tid};
}

static guint slot_of(gint32 cpu)
{
    return (guint)(MIN(cpu, TL_MAX_CPU) + 1);
}

/* Without funcgraph-proc, only the banners name tasks. A CPU's first banner names the task of the
 * lines before it. */
static void follow_banner(TlGraph *graph, const TlGraphLine *banner)
{
    guint slot = graph->has_cpus ? slot_of(banner->context.cpu) : 0;
    if (!graph->first_tasks[slot].name)
        graph->first_tasks[slot] = task_in(&banner->context);
    graph->tasks[slot] = task_in(&banner->next);
}

static void name_task(const TlGraph *graph, TlFtraceLine *context)
{
    Task task = context->tid < 0 ? graph->tasks[slot_of(context->cpu)] : task_in(context);
    if (task.name) {
        context->task = task.name;
        context->task_length = strlen(task.name);
        context->tid = task.tid;
    }
}

/* Whether the line in hand is one of the tracer's own. Follows banners and losses. */
static gboolean parse(TlGraph *graph, TlGraphLine *line)
{
    const TlLines *lines = graph->lines;
    gint32 cpu;
    gint64 count;
    if (graph->form == TL_GRAPH_FORM_KERNEL
            ? tl_graph_parse_line(lines->line, line)
            : lines->is_event && tl_graph_parse_event(&lines->event, line)) {
        if (line->kind == TL_GRAPH_SWITCH)
            follow_banner(graph, line);
        else
            name_task(graph, &line->context);
        return TRUE;
    }
    if (!lines->is_event && tl_ftrace_parse_loss(lines->line, &cpu, &count))
        tl_graph_layout_lose(graph->layout, cpu);
    return FALSE;
}

static void see_columns(TlGraph *graph, const TlGraphLine *call)
{
    graph->has_times |= call->context.time != TL_UNKNOWN;
    graph->has_durations |= call->duration != TL_UNKNOWN;
    graph->has_cpus |= call->context.cpu >= 0;
}

static void measure(TlGraph *graph, const TlGraphLine *call)
{
    graph->has_unnamed_tasks |= call->context.tid < 0;
    tl_graph_layout_measure(graph->layout, call);
}

static void visit_calls(TlGraph *graph, void (*visit)(TlGraph *graph, const TlGraphLine *call),
                        GCancellable *cancellable)
{
    TlGraphLine line;
    if (!tl_graph_rewind(graph))
        return;
    while (!g_cancellable_is_cancelled(cancellable) && tl_lines_next(graph->lines))
        if (parse(graph, &line) && line.kind <= TL_GRAPH_EXIT)
            visit(graph, &line);
}

TlGraph *tl_graph_new(TlLines *lines, TlGraphForm form, GCancellable *cancellable)
{
    TlGraph *graph = g_new0(TlGraph, 1);
    graph->lines = lines;
    graph->form = form;
    graph->layout = tl_graph_layout_new();
    graph->waiting = g_sequence_new(free_waiting);
    /* The first pass also finds each CPU's first task, which the second needs. */
    visit_calls(graph, see_columns, cancellable);
    visit_calls(graph, measure, cancellable);
    return graph;
}

void tl_graph_free(TlGraph *graph)
{
    tl_graph_layout_free(graph->layout);
    g_sequence_free(graph->waiting);
    g_free(graph->comment);
    g_free(graph->body);
    g_free(graph);
}

gboolean tl_graph_rewind(TlGraph *graph)
{
    tl_graph_layout_rewind(graph->layout);
    memcpy(graph->tasks, graph->first_tasks, sizeof graph->tasks);
    graph->now = graph->last_time = 0;
    graph->has_ended = FALSE;
    return tl_lines_rewind(graph->lines);
}

/* Takes @body. */
static void queue(TlGraph *graph, const TlGraphLine *line, gint64 time, GString *body)
{
    Waiting *waiting = g_new(Waiting, 1);
    *waiting = (Waiting){.event = line->context, .order = graph->n_queued++};
    waiting->event.time = time;
    waiting->event.body = g_string_free(body, FALSE);
    g_sequence_insert_sorted(graph->waiting, waiting, compare_waiting, NULL);
    if (!graph->has_times)
        graph->now = MAX(graph->now, time);
}

/* A space would begin another field. */
static void append_field(GString *body, const char *name, TlGraphText value)
{
    if (value.length)
        g_string_append_printf(body, " %s=", name);
    for (int i = 0; i < value.length; i++)
        if (value.text[i] != ' ')
            g_string_append_c(body, value.text[i]);
}

static GString *begin_body(const char *event, const TlGraphLine *line, const TlGraphCall *call)
{
    GString *body = g_string_new(event);
    g_string_append_printf(body, ": func=%s depth=%u", call->name ? call->name : "[unknown]",
                           line->depth);
    return body;
}

static void queue_call(TlGraph *graph, const TlGraphLine *line)
{
    TlGraphCall call = tl_graph_layout_place(graph->layout, line, graph->now);
    if (line->kind != TL_GRAPH_EXIT) {
        GString *body = begin_body("funcgraph_entry", line, &call);
        append_field(body, "args", line->arguments);
        queue(graph, line, call.when.begin, body);
    }
    if (line->kind != TL_GRAPH_ENTRY) {
        GString *body = begin_body("funcgraph_exit", line, &call);
        g_string_append_printf(body, " calltime=%" PRIx64 " rettime=%" PRIx64,
                               (guint64)call.when.begin, (guint64)call.when.end);
        append_field(body, "retval", line->result);
        queue(graph, line, call.when.end, body);
    }
}

/* A mark is printed bare, and a tracepoint with its name, such as "sched_switch: ". */
static char *body_of_comment(TlGraphText comment)
{
    gsize word = strspn(comment.text, "abcdefghijklmnopqrstuvwxyz0123456789_");
    gboolean is_tracepoint = (memchr(comment.text, '_', word) && comment.text[word] == ':') ||
                             g_str_has_prefix(comment.text, "sys_");
    return g_strdup_printf("%s%.*s", is_tracepoint ? "" : "tracing_mark_write: ", comment.length,
                           comment.text);
}

static void advance(TlGraph *graph, gint64 time)
{
    if (graph->has_times && time != TL_UNKNOWN)
        graph->now = time;
}

static void hold(TlGraph *graph, TlFtraceLine event)
{
    advance(graph, event.time);
    graph->held = event;
    graph->held.time = graph->now;
    graph->is_holding = TRUE;
}

/* Returns FALSE if the line in hand is no event, and nothing of the tracer's. */
static gboolean take_line(TlGraph *graph)
{
    TlGraphLine line;
    if (!parse(graph, &line)) {
        if (graph->lines->is_event)
            hold(graph, graph->lines->event);
        return graph->lines->is_event;
    }
    if (line.kind == TL_GRAPH_COMMENT) {
        g_free(graph->comment);
        line.context.body = graph->comment = body_of_comment(line.comment);
        hold(graph, line.context);
    } else if (line.kind <= TL_GRAPH_EXIT) {
        advance(graph, line.context.time);
        queue_call(graph, &line);
    }
    return TRUE;
}

static gboolean take_due_event(TlGraph *graph, TlFtraceLine *event)
{
    GSequenceIter *first = g_sequence_get_begin_iter(graph->waiting);
    Waiting *waiting = g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
    if (waiting && (waiting->event.time <= graph->now || graph->has_ended ||
                    g_sequence_get_length(graph->waiting) > MAX_WAITING)) {
        *event = waiting->event;
        g_free(graph->body);
        graph->body = (char *)g_steal_pointer(&waiting->event.body);
        g_sequence_remove(first);
    } else if (graph->is_holding) {
        *event = graph->held;
        graph->is_holding = FALSE;
    } else {
        return FALSE;
    }
    event->time = graph->last_time = MAX(event->time, graph->last_time);
    return TRUE;
}

gboolean tl_graph_next(TlGraph *graph)
{
    TlLines *lines = graph->lines;
    /* A line may give several events, but its faults count once. */
    lines->zeroed = lines->too_long = FALSE;
    while (!take_due_event(graph, &lines->event)) {
        if (graph->has_ended)
            return FALSE;
        if (lines->zeroed) {
            lines->is_event = FALSE;
            return TRUE;
        }
        graph->has_ended = !tl_lines_next(lines);
        if (!graph->has_ended && !take_line(graph))
            return TRUE;
    }
    lines->is_event = TRUE;
    return TRUE;
}

void tl_graph_add_findings(const TlGraph *graph, GArray *findings, const char *shown)
{
    if (!graph->has_times)
        tl_findings_add(findings, TL_FINDING_FORMAT,
                        _("%s: the text has no times, so calls are laid out by their durations, "
                          "with no gaps. Record with the option funcgraph-abstime."),
                        shown);
    if (!graph->has_durations)
        tl_findings_add(findings, TL_FINDING_FORMAT,
                        _("%s: the text has no durations, so short calls seem to take no time. "
                          "Record with the option funcgraph-duration."),
                        shown);
    if (graph->has_unnamed_tasks)
        tl_findings_add(findings, TL_FINDING_FORMAT,
                        _("%s: some calls name no thread. Record with the option funcgraph-proc."),
                        shown);
}
