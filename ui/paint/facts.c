#include "paint/facts.h"

#include "paint/palette.h"

#include <glib/gi18n.h>

enum { MAX_VALUE_BYTES = 600 };

const char *tl_thread_label(const TlTrace *trace, guint32 thread)
{
    const char *name = tl_trace_thread(trace, thread)->name;
    return name && *name ? name : _("(unnamed)");
}

static void clear_fact(gpointer data)
{
    g_free(((TlFact *)data)->value);
}

TlFacts tl_facts_new(const TlTrace *trace, TlClock clock)
{
    TlFacts facts = {.trace = trace, .clock = clock, .list = TL_ARRAY_NEW(TlFact)};
    g_array_set_clear_func(facts.list, clear_fact);
    return facts;
}

void tl_facts_clear(TlFacts *facts)
{
    g_clear_pointer(&facts->list, g_array_unref);
}

TlFocus *tl_facts_add(TlFacts *facts, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    TL_APPEND(facts->list, TlFact, .name = name,
              .value = g_utf8_make_valid(value, (gssize)MIN(strlen(value), MAX_VALUE_BYTES)),
              .link = TL_NO_FOCUS);
    return &TL_AT(facts->list, TlFact, facts->list->len - 1)->link;
}

TlFocus *tl_facts_add_instant(TlFacts *facts, const char *name, gint64 time)
{
    return tl_facts_add(facts, name, "%s", tl_instant_text(facts->trace, facts->clock, time).text);
}

TlFocus *tl_facts_add_actor(TlFacts *facts, const char *name, guint32 thread, gint64 time)
{
    const TlActor *actor =
        tl_thread_actor_at(facts->trace, tl_trace_thread(facts->trace, thread), time);
    const TlCatalog *catalog = facts->trace->catalog;
    if (catalog->hosts->len > 1)
        /* Translators: a thread's name, its id and its host. */
        return tl_facts_add(
            facts, name, _("%s %d on %s"), actor->name ?: "", actor->tid,
            tl_catalog_host(catalog, tl_trace_thread(facts->trace, thread)->host)->name);
    return tl_facts_add(facts, name, "%s %d", actor->name ?: "", actor->tid);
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
        *tl_facts_add_actor(facts, name, change->subject, change->time) =
            tl_focus_on_thread(change->subject, change->time);
        return;
    case TL_WAKE_INTERRUPT:
        link = tl_facts_add(facts, name, "%s", interrupt);
        break;
    case TL_WAKE_TIMER:
        link = tl_facts_add(facts, name, _("a timer, in %s"), interrupt);
        break;
    case TL_WAKE_BLOCK_IO:
        link = tl_facts_add(facts, name, _("block I/O, in %s"), interrupt);
        break;
    default:
        tl_facts_add(facts, name, _("unknown"));
        return;
    }
    if (change->lane != TL_NO_LANE)
        *link = (TlFocus){
            .time = change->time, .thread = TL_NOBODY, .lane = change->lane, .event = TL_NO_EVENT};
}

static void add_thread_state(TlFacts *facts, guint32 thread, const TlChange *change, gint64 time)
{
    const TlTrace *trace = facts->trace;
    tl_facts_add(facts, NULL, "%s", tl_thread_state_title(change->state));
    tl_facts_add_actor(facts, _("Thread"), thread, time);
    if (tl_state_is_on_cpu(change->state))
        *tl_facts_add(facts, _("On"), "%s", tl_trace_lane_name(trace, change->lane)) =
            (TlFocus){.time = time, .thread = thread, .lane = change->lane, .event = TL_NO_EVENT};
    if (change->state == TL_THREAD_WOKEN)
        add_waker(facts, change);
    else if (change->state == TL_THREAD_INTERRUPTED)
        tl_facts_add(facts, _("By"), "%s", tl_trace_interrupt(trace, change->subject)->name ?: "");
    else if (change->subject && tl_trace_class(trace, change->subject)->detail)
        tl_facts_add(facts, _("In"), "%s", tl_trace_class(trace, change->subject)->detail);
}

static void add_cpu_state(TlFacts *facts, guint32 lane, const TlChange *change, gint64 time)
{
    tl_facts_add(facts, NULL, "%s: %s", tl_trace_lane_name(facts->trace, lane),
                 tl_cpu_state_name(change->state));
    if (change->state >= TL_CPU_IRQ_UNKNOWN)
        tl_facts_add(facts, _("Handler"), "%s",
                     tl_trace_interrupt(facts->trace, change->interrupt)->name ?: "");
    if (change->subject >= TL_FIRST_TASK)
        *tl_facts_add_actor(facts, _("Thread"), change->subject, time) =
            tl_focus_on_thread(change->subject, time);
}

gboolean tl_facts_add_state(TlFacts *facts, TlFocus focus)
{
    TlStateSpan span;
    if (!tl_focus_span(facts->trace, focus, &span))
        return FALSE;
    if (focus.lane >= 0)
        add_cpu_state(facts, (guint32)focus.lane, &span.change, focus.time);
    else
        add_thread_state(facts, focus.thread, &span.change, focus.time);
    tl_facts_add_instant(facts, _("Begins"), span.when.begin);
    tl_facts_add(facts, _("Lasts"), "%s", tl_duration_text(tl_range_length(span.when)).text);
    return TRUE;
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
        tl_facts_add(facts, _("Earlier"), "%s", names->str);
}

void tl_facts_add_thread(TlFacts *facts, guint32 index)
{
    const TlTrace *trace = facts->trace;
    const TlThread *thread = tl_trace_thread(trace, index);
    const TlProcess *process = tl_trace_process(trace, thread->process);
    tl_facts_add(facts, NULL, _("Thread %d"), thread->tid);
    tl_facts_add(facts, _("Name"), "%s", tl_thread_label(trace, index));
    add_names(facts, thread);
    if (process->pid >= 0 && process->leader != index)
        tl_facts_add(facts, _("Process"), "%s %d", tl_thread_label(trace, process->leader),
                     process->pid)
            ->thread = process->leader;
    if (process->parent) {
        const TlProcess *parent = tl_trace_process(trace, process->parent);
        tl_facts_add(facts, _("Parent"), "%s %d", tl_thread_label(trace, parent->leader),
                     parent->pid)
            ->thread = parent->leader;
    }
    if (tl_trace_program(trace, process->program)->path)
        tl_facts_add(facts, _("Program"), "%s", tl_trace_program(trace, process->program)->path);
    if (thread->birth != TL_UNKNOWN)
        *tl_facts_add_instant(facts, _("Born"), thread->birth) =
            tl_focus_on_thread(index, thread->birth);
    if (thread->end != TL_UNKNOWN)
        *tl_facts_add_instant(facts, _("Ended"), thread->end) =
            tl_focus_on_thread(index, thread->end);
}

char *tl_facts_to_text(const TlFacts *facts)
{
    GString *text = g_string_new(NULL);
    TL_FOREACH (TlFact, fact, facts->list)
        g_string_append_printf(text, "%s%s%s%s", text->len ? "\n" : "",
                               fact->name ? fact->name : "", fact->name ? ": " : "", fact->value);
    return g_string_free(text, FALSE);
}
