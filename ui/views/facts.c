#include "views/facts.h"

#include "paint/ruler.h"
#include "paint/stretches.h"
#include "report/table.h"
#include "session/navigate.h"

#include <glib/gi18n.h>

enum { TOP_THREADS = 8, MAX_FIELDS = 64, MAX_VALUE_BYTES = 600 };

static void clear_fact(gpointer data)
{
    g_free(((TlFact *)data)->value);
}

TlFacts tl_facts_new(const TlTrace *trace, TlClock clock)
{
    TlFacts facts = {trace, clock, TL_ARRAY_NEW(TlFact)};
    g_array_set_clear_func(facts.list, clear_fact);
    return facts;
}

void tl_facts_clear(TlFacts *facts)
{
    g_clear_pointer(&facts->list, g_array_unref);
}

/* Returns the fact's link, to be filled in before the next is added. */
G_GNUC_PRINTF(3, 4)
static TlFocus *add(TlFacts *facts, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    TL_APPEND(facts->list, TlFact, name,
              g_utf8_make_valid(value, (gssize)MIN(strlen(value), MAX_VALUE_BYTES)), TL_NO_FOCUS);
    return &TL_AT(facts->list, TlFact, facts->list->len - 1)->link;
}

static TlFocus *add_instant(TlFacts *facts, const char *name, gint64 time)
{
    return add(facts, name, "%s", tl_instant_text(facts->trace, facts->clock, time).text);
}

static void add_count(TlFacts *facts, const char *name, guint64 count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tl_append_cell(text, TL_COLUMN_COUNT, (TlCell){.number = (gint64)count});
    add(facts, name, "%s", text->str);
}

/* Under the name that it had at @time. */
static TlFocus *add_thread_at(TlFacts *facts, const char *name, guint32 thread, gint64 time)
{
    const TlActor *actor =
        tl_thread_actor_at(facts->trace, tl_trace_thread(facts->trace, thread), time);
    return add(facts, name, "%s %d", actor->name ? actor->name : "", actor->tid);
}

static void add_waker(TlFacts *facts, const TlChange *change)
{
    const char *name = change->flags & TL_CHANGE_INFERRED ? _("Waker (inferred)") : _("Waker");
    const char *interrupt = change->subject
                                ? tl_trace_interrupt(facts->trace, change->subject)->name
                                : _("an interrupt");
    TlFocus *link = NULL;
    switch (tl_change_wake_source(change)) {
    case TL_WAKE_THREAD:
        *add_thread_at(facts, name, change->subject, change->time) =
            (TlFocus){change->time, change->subject, -1, TL_NO_EVENT};
        return;
    case TL_WAKE_INTERRUPT:
        link = add(facts, name, "%s", interrupt);
        break;
    case TL_WAKE_TIMER:
        link = add(facts, name, _("a timer, in %s"), interrupt);
        break;
    case TL_WAKE_BLOCK_IO:
        link = add(facts, name, _("block I/O, in %s"), interrupt);
        break;
    default:
        add(facts, name, _("unknown"));
        return;
    }
    if (change->lane != TL_NO_LANE)
        *link = (TlFocus){change->time, TL_NOBODY, change->lane, TL_NO_EVENT};
}

static void add_thread_state(TlFacts *facts, guint32 thread, const TlChange *change, gint64 time)
{
    const TlTrace *trace = facts->trace;
    add(facts, NULL, "%s", tl_thread_state_title(change->state));
    add_thread_at(facts, _("Thread"), thread, time);
    if (tl_state_is_on_cpu(change->state))
        *add(facts, _("On"), "%s", tl_trace_lane_name(trace, change->lane)) =
            (TlFocus){time, thread, change->lane, TL_NO_EVENT};
    if (change->state == TL_THREAD_WOKEN)
        add_waker(facts, change);
    else if (change->state == TL_THREAD_INTERRUPTED)
        add(facts, _("By"), "%s", tl_trace_interrupt(trace, change->subject)->name ?: "");
    else if (change->subject && tl_trace_class(trace, change->subject)->detail)
        add(facts, _("In"), "%s", tl_trace_class(trace, change->subject)->detail);
}

static void add_cpu_state(TlFacts *facts, guint32 lane, const TlChange *change, gint64 time)
{
    add(facts, NULL, "%s: %s", tl_trace_lane_name(facts->trace, lane),
        tl_cpu_state_name(change->state));
    if (change->state >= TL_CPU_IRQ_UNKNOWN)
        add(facts, _("Handler"), "%s",
            tl_trace_interrupt(facts->trace, change->interrupt)->name ?: "");
    if (change->subject >= TL_FIRST_TASK)
        *add_thread_at(facts, _("Thread"), change->subject, time) =
            (TlFocus){time, change->subject, -1, TL_NO_EVENT};
}

void tl_facts_add_state(TlFacts *facts, TlFocus focus)
{
    TlSpan span;
    if (!tl_focus_span(facts->trace, focus, &span))
        return;
    if (focus.lane >= 0)
        add_cpu_state(facts, (guint32)focus.lane, &span.change, focus.time);
    else
        add_thread_state(facts, focus.thread, &span.change, focus.time);
    add_instant(facts, _("Begins"), span.when.begin);
    add(facts, _("Lasts"), "%s", tl_duration_text(tl_range_length(span.when)).text);
}

/* Links to an event, by its name or by its fields. */
static void add_event_link(TlFacts *facts, TlLogReader *reader, const char *name, guint64 position,
                           gboolean by_fields)
{
    const TlEvent *event = position == TL_NO_EVENT ? NULL : tl_log_event(reader, position);
    if (!event) {
        add(facts, name, _("not in the trace"));
        return;
    }
    const TlClass *class = tl_trace_class(facts->trace, event->class_id);
    g_autoptr(GString) fields = g_string_new(NULL);
    if (by_fields)
        tl_append_fields(fields, class, tl_batch_payload(&reader->batch, event), FALSE);
    add(facts, name, "%s", fields->len ? fields->str : class->name)->event = position;
}

void tl_facts_add_evidence(TlFacts *facts, TlFocus focus)
{
    TlSpan span;
    if (!tl_focus_span(facts->trace, focus, &span))
        return;
    g_auto(TlLogReader) reader = {facts->trace};
    if (focus.thread >= TL_FIRST_TASK) {
        gint64 priority = tl_follow_priority(&reader, focus.thread, focus.time);
        if (priority != TL_UNKNOWN)
            add(facts, _("Priority"), "%d", (int)priority);
        TlCallEvents call = tl_follow_call(&reader, focus.thread, focus.time);
        if (call.class_id) {
            add(facts, NULL, _("System call %s"),
                tl_trace_class(facts->trace, call.class_id)->detail ?: "");
            add_event_link(facts, &reader, _("Arguments"), call.entry, TRUE);
            add_event_link(facts, &reader, _("Result"), call.exit, TRUE);
        }
    }
    guint32 lane = focus.lane >= 0 ? (guint32)focus.lane : span.change.lane;
    add(facts, NULL, _("How we know"));
    add_event_link(facts, &reader, _("Begun by"),
                   tl_follow_evidence(&reader, span.when.begin, focus.thread, lane), FALSE);
    add_event_link(facts, &reader, _("Ended by"),
                   tl_follow_evidence(&reader, span.when.end, focus.thread, lane), FALSE);
}

static void add_names(TlFacts *facts, const TlThread *thread)
{
    enum { MAX_NAMES = 8 };
    g_autoptr(GString) names = g_string_new(NULL);
    const char *later = thread->name;
    const TlActor *actor = tl_trace_actor(facts->trace, thread->actor);
    for (guint i = 0; i < MAX_NAMES && actor->previous; i++) {
        actor = tl_trace_actor(facts->trace, actor->previous);
        if (!actor->name || !*actor->name || actor->name == later)
            continue;
        g_string_prepend(names, names->len ? ", " : "");
        g_string_prepend(names, later = actor->name);
    }
    if (names->len)
        add(facts, _("Earlier"), "%s", names->str);
}

void tl_facts_add_thread(TlFacts *facts, guint32 index)
{
    const TlTrace *trace = facts->trace;
    const TlThread *thread = tl_trace_thread(trace, index);
    const TlProcess *process = tl_trace_process(trace, thread->process);
    add(facts, NULL, _("Thread %d"), thread->tid);
    add(facts, _("Name"), "%s", tl_thread_label(trace, index));
    add_names(facts, thread);
    if (process->pid >= 0 && process->leader != index)
        add(facts, _("Process"), "%s %d", tl_thread_label(trace, process->leader), process->pid)
            ->thread = process->leader;
    if (process->parent) {
        const TlProcess *parent = tl_trace_process(trace, process->parent);
        add(facts, _("Parent"), "%s %d", tl_thread_label(trace, parent->leader), parent->pid)
            ->thread = parent->leader;
    }
    if (tl_trace_program(trace, process->program)->path)
        add(facts, _("Program"), "%s", tl_trace_program(trace, process->program)->path);
    if (thread->birth != TL_UNKNOWN)
        *add_instant(facts, _("Born"), thread->birth) =
            (TlFocus){thread->birth, index, -1, TL_NO_EVENT};
    if (thread->end != TL_UNKNOWN)
        *add_instant(facts, _("Ended"), thread->end) =
            (TlFocus){thread->end, index, -1, TL_NO_EVENT};
}

void tl_facts_add_event(TlFacts *facts, guint64 position)
{
    g_auto(TlLogReader) reader = {facts->trace};
    const TlEvent *event = tl_log_event(&reader, position);
    if (!event)
        return;
    const TlClass *class = tl_trace_class(facts->trace, event->class_id);
    add(facts, NULL, "%s", class->name);
    add_instant(facts, _("Time"), event->time);
    add(facts, _("On"), "%s", tl_trace_lane_name(facts->trace, event->lane));
    if (class->channel && *class->channel)
        add(facts, _("Channel"), "%s", class->channel);
    TlPayload rest = tl_batch_payload(&reader.batch, event);
    for (guint i = 0; i < MIN(class->n_fields, MAX_FIELDS); i++) {
        g_autoptr(GString) value = g_string_new(NULL);
        tl_append_field_value(value, &class->fields[i], tl_field_take(&class->fields[i], &rest));
        add(facts, class->fields[i].name, "%s", value->str);
    }
}

typedef struct {
    gint64 cpu_ns;
    guint32 thread;
} Runner;

static int compare_runners(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Runner *)b)->cpu_ns, ((const Runner *)a)->cpu_ns);
}

void tl_facts_add_range(TlFacts *facts, TlRange range, GCancellable *cancellable)
{
    const TlTrace *trace = facts->trace;
    add(facts, NULL, _("Selected range"));
    add(facts, _("Length"), "%s", tl_duration_text(tl_range_length(range)).text);
    add_instant(facts, _("From"), range.begin);
    add_instant(facts, _("To"), range.end);
    g_auto(TlLogReader) reader = {trace};
    guint64 first = tl_log_find(&reader, range.begin);
    add_count(facts, _("Events"), tl_log_find(&reader, range.end) - first);

    g_autoptr(GArray) runners = TL_ARRAY_NEW(Runner);
    for (guint32 thread = TL_FIRST_TASK;
         thread < trace->threads->len && !g_cancellable_is_cancelled(cancellable); thread++) {
        gint64 cpu_ns = tl_follow_cpu_time(trace, thread, range);
        if (cpu_ns > 0)
            TL_APPEND(runners, Runner, cpu_ns, thread);
    }
    g_array_sort(runners, compare_runners);
    if (runners->len > 0)
        add(facts, NULL, _("Top threads by CPU time"));
    for (guint i = 0; i < MIN(runners->len, TOP_THREADS); i++) {
        const Runner *runner = TL_AT(runners, Runner, i);
        add_thread_at(facts, g_intern_string(tl_duration_text(runner->cpu_ns).text), runner->thread,
                      range.end)
            ->thread = runner->thread;
    }
}

void tl_facts_add_trace(TlFacts *facts)
{
    const TlTrace *trace = facts->trace;
    guint n_cpus = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        n_cpus += tl_trace_cpu(trace, lane) >= 0;
    add(facts, NULL, _("Trace"));
    add(facts, _("Length"), "%s", tl_duration_text(trace->end - trace->start).text);
    add_count(facts, _("Events"), trace->n_events);
    add_count(facts, _("Threads"), trace->threads->len - TL_FIRST_TASK);
    if (n_cpus > 0)
        add_count(facts, _("CPUs"), n_cpus);
    TL_FOREACH (TlHost, host, trace->catalog->hosts)
        if (*host->name)
            add(facts, _("Host"), "%s", host->name);
}

void tl_facts_add_stack(TlFacts *facts, const TlCallChart *chart, TlFocus focus)
{
    enum { MAX_CALLS = 8 };
    const GPtrArray *depths =
        focus.thread < chart->threads->len ? chart->threads->pdata[focus.thread] : NULL;
    for (guint depth = depths ? depths->len : 0, count = 0; depth-- > 0 && count < MAX_CALLS;) {
        const TlCallSpan *call = tl_stretch_at(tl_stretches_of(depths->pdata[depth]), focus.time);
        if (!call)
            continue;
        if (count == 0)
            add(facts, NULL, _("Calls"));
        add(facts, count++ ? _("From") : _("In"), "%s, %s",
            TL_AT(chart->functions, TlFunction, call->function)->name,
            tl_duration_text(tl_range_length(call->when)).text);
    }
}

void tl_facts_add_call(TlFacts *facts, const TlCallSpan *call, const TlFunction *function)
{
    add(facts, NULL, "%s", function->name);
    if (function->object)
        add(facts, _("In"), "%s", function->object);
    add_instant(facts, _("Begin"), call->when.begin);
    add(facts, _("Duration"), "%s", tl_duration_text(tl_range_length(call->when)).text);
    if (call->inherited)
        add(facts, _("Inherited"), _("the parent made this call before the fork"));
    if (call->partial)
        add(facts, _("Partial"), _("its entry or exit is not in the trace"));
}

void tl_facts_add_lock(TlFacts *facts, const TlLockLane *lane, gint64 time)
{
    add(facts, NULL, "%s", lane->name);
    const TlLockSpan *hold = tl_lock_lane_hold_at(lane, time);
    if (hold) {
        add_thread_at(facts,
                      hold->inferred ? _("Holder (inferred from a futex wake)") : _("Holder"),
                      hold->thread, time);
        add(facts, _("Held for"), "%s", tl_duration_text(tl_range_length(hold->when)).text);
    }
    guint waiters = 0;
    TL_FOREACH (TlLockSpan, wait, lane->waits)
        if (tl_range_contains(wait->when, time) && waiters++ < TOP_THREADS)
            add_thread_at(facts, _("Waiting"), wait->thread, time);
    if (waiters > TOP_THREADS)
        add(facts, _("Waiting"), _("%u more"), waiters - TOP_THREADS);
}

char *tl_facts_to_text(const TlFacts *facts)
{
    GString *text = g_string_new(NULL);
    TL_FOREACH (TlFact, fact, facts->list)
        g_string_append_printf(text, "%s%s%s%s", text->len ? "\n" : "",
                               fact->name ? fact->name : "", fact->name ? ": " : "", fact->value);
    return g_string_free(text, FALSE);
}
