#include "reader/ftrace/graph-layout.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"

/* Of a call that has an entry line. */
typedef struct {
    gint64 begin;    /* as the lines' times suggest, or TL_UNKNOWN */
    gint64 duration; /* TL_UNKNOWN if it has no exit */
    gint64 in_callees;
} Measure;

typedef struct {
    const char *name;
    guint depth, measure;
    TlRange when;      /* ends at TL_MAX_TIME if it has no exit */
    gint64 in_callees; /* that are still to be placed */
} Open;

typedef struct {
    GArray *open;
    gint64 placed_until;
    gint32 cpu;
} Task;

struct TlGraphLayout {
    GArray *measures; /* in order of entry */
    guint next_measure;
    GHashTable *tasks;
};

static void free_task(gpointer task)
{
    g_array_unref(((Task *)task)->open);
    g_free(task);
}

TlGraphLayout *tl_graph_layout_new(void)
{
    TlGraphLayout *layout = g_new(TlGraphLayout, 1);
    *layout = (TlGraphLayout){.measures = TL_ARRAY_NEW(Measure),
                              .tasks = g_hash_table_new_full(NULL, NULL, NULL, free_task)};
    return layout;
}

void tl_graph_layout_free(TlGraphLayout *layout)
{
    g_array_unref(layout->measures);
    g_hash_table_unref(layout->tasks);
    g_free(layout);
}

void tl_graph_layout_rewind(TlGraphLayout *layout)
{
    layout->next_measure = 0;
    g_hash_table_remove_all(layout->tasks);
}

void tl_graph_layout_lose(TlGraphLayout *layout, gint32 cpu)
{
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, layout->tasks);
    for (Task *task; g_hash_table_iter_next(&tasks, NULL, (gpointer *)&task);)
        if (task->cpu == cpu || task->cpu < 0)
            g_array_set_size(task->open, 0);
}

/* Each CPU has an idle task of its own, and stands for a task that is not named. */
static Task *task_of(TlGraphLayout *layout, const TlFtraceLine *context)
{
    gpointer key = GINT_TO_POINTER(context->tid > 0 ? context->tid : -1 - context->cpu);
    Task *task = g_hash_table_lookup(layout->tasks, key);
    if (!task) {
        task = g_new(Task, 1);
        *task = (Task){.open = TL_ARRAY_NEW(Open)};
        g_hash_table_insert(layout->tasks, key, task);
    }
    task->cpu = context->cpu;
    return task;
}

static Open *innermost(const Task *task)
{
    return task->open->len ? TL_AT(task->open, Open, task->open->len - 1) : NULL;
}

/* Drops the calls that are as deep as @line, or deeper. Returns whether it is the exit of one. */
static gboolean unwind(Task *task, const TlGraphLine *line, Open *ended)
{
    gboolean is_its_exit = FALSE;
    while (innermost(task) && innermost(task)->depth >= line->depth) {
        *ended = *innermost(task);
        is_its_exit = line->kind == TL_GRAPH_EXIT && ended->depth == line->depth;
        g_array_set_size(task->open, task->open->len - 1);
    }
    return is_its_exit &&
           (!line->name.length || ended->name == tl_intern(line->name.text, line->name.length));
}

static gint64 add_times(gint64 a, gint64 b)
{
    return MIN(a, TL_MAX_TIME - b) + b;
}

static void finish_measure(Measure *measure, const TlGraphLine *exit)
{
    gint64 end = exit->context.time, duration = exit->duration;
    gboolean has_times = end != TL_UNKNOWN && measure->begin != TL_UNKNOWN;
    if (duration == TL_UNKNOWN)
        duration = has_times ? end - measure->begin : 0;
    /* A long duration is printed with fewer decimals than those of its callees. */
    measure->duration = MAX(duration, measure->in_callees);
    /* The kernel starts the clock of a call before it records the entry. */
    if (has_times)
        measure->begin = MIN(measure->begin, end - measure->duration);
}

void tl_graph_layout_measure(TlGraphLayout *layout, const TlGraphLine *line)
{
    Task *task = task_of(layout, &line->context);
    gint64 duration = line->kind == TL_GRAPH_LEAF ? MAX(line->duration, 0) : 0;
    Open ended;
    if (unwind(task, line, &ended)) {
        Measure *measure = TL_AT(layout->measures, Measure, ended.measure);
        finish_measure(measure, line);
        duration = measure->duration;
    }
    if (innermost(task)) {
        Measure *caller = TL_AT(layout->measures, Measure, innermost(task)->measure);
        caller->in_callees = add_times(caller->in_callees, duration);
    }
    if (line->kind == TL_GRAPH_ENTRY) {
        TL_APPEND(task->open, Open, .name = tl_intern(line->name.text, line->name.length),
                  .depth = line->depth, .measure = layout->measures->len);
        TL_APPEND(layout->measures, Measure, .begin = line->context.time, .duration = TL_UNKNOWN);
    }
}

/* Begins at @wanted, if that leaves the caller room for this call and its later ones. */
static TlRange fit(const Task *task, gint64 wanted, gint64 duration)
{
    Open *caller = innermost(task);
    if (caller) {
        wanted = MIN(wanted, caller->when.end - caller->in_callees);
        caller->in_callees -= MIN(duration, caller->in_callees);
    }
    gint64 begin = MAX(wanted, task->placed_until);
    return (TlRange){.begin = begin, .end = add_times(begin, duration)};
}

static TlRange place_entry(TlGraphLayout *layout, Task *task, Open call, gint64 now)
{
    Measure measure = {.begin = TL_UNKNOWN, .duration = TL_UNKNOWN};
    if (layout->next_measure < layout->measures->len) /* unless the file has grown */
        measure = *TL_AT(layout->measures, Measure, layout->next_measure++);
    call.when =
        fit(task, measure.begin == TL_UNKNOWN ? now : measure.begin, MAX(measure.duration, 0));
    if (measure.duration == TL_UNKNOWN)
        call.when.end = TL_MAX_TIME;
    call.in_callees = measure.in_callees;
    g_array_append_val(task->open, call);
    return call.when;
}

TlGraphCall tl_graph_layout_place(TlGraphLayout *layout, const TlGraphLine *line, gint64 now)
{
    Task *task = task_of(layout, &line->context);
    TlGraphCall call = {.name = line->name.length ? tl_intern(line->name.text, line->name.length)
                                                  : NULL};
    gint64 duration = MAX(line->duration, 0);
    Open ended;
    if (unwind(task, line, &ended)) {
        call.name = ended.name;
        call.when.begin = ended.when.begin;
        call.when.end =
            MAX(ended.when.end < TL_MAX_TIME ? ended.when.end : now, task->placed_until);
    } else if (line->kind == TL_GRAPH_EXIT) {
        call.when.end = fit(task, now, 0).end;
        call.when.begin = call.when.end - duration;
    } else if (line->kind == TL_GRAPH_LEAF) {
        call.when = fit(task, now, duration);
    } else {
        call.when = place_entry(layout, task, (Open){.name = call.name, .depth = line->depth}, now);
    }
    task->placed_until = line->kind == TL_GRAPH_ENTRY ? call.when.begin : call.when.end;
    return call;
}
