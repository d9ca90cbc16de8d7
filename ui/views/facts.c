#include "views/facts.h"

#include "io/call-text.h"
#include "report/table.h"

#include <glib/gi18n.h>

enum { TOP_THREADS = 8, MAX_FIELDS = 64 };

static void add_count(TlFacts *facts, const char *name, guint64 count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tl_append_cell(text, TL_COLUMN_COUNT, (TlCell){.number = (gint64)count});
    tl_facts_add(facts, name, "%s", text->str);
}

static void add_event_link(TlFacts *facts, TlLogReader *reader, const char *name, guint64 position)
{
    const TlEvent *event = position == TL_NO_EVENT ? NULL : tl_log_event(reader, position);
    if (!event) {
        tl_facts_add(facts, name, _("not in the trace"));
        return;
    }
    const TlClass *class = tl_trace_class(facts->trace, event->class_id);
    tl_facts_add(facts, name, "%s", class->name)->event = position;
}

static void add_call(TlFacts *facts, TlLogReader *reader, TlCallEvents call,
                     GCancellable *cancellable)
{
    g_autoptr(TlFiles) files = tl_files_get_if_quick(facts->trace, cancellable, NULL);
    g_autofree char *text = tl_call_text(reader, files, call.entry, call.exit);
    if (text)
        tl_facts_add(facts, TL_FACT_PARAGRAPH, "%s", text);
    add_event_link(facts, reader, _("Entry"), call.entry);
    add_event_link(facts, reader, _("Exit"), call.exit);
}

void tl_facts_add_evidence(TlFacts *facts, TlFocus focus, GCancellable *cancellable)
{
    TlStateSpan span;
    if (!tl_focus_span(facts->trace, focus, &span))
        return;
    g_auto(TlLogReader) reader = {.trace = facts->trace};
    if (focus.thread >= TL_FIRST_TASK) {
        gint64 priority = tl_follow_priority(&reader, focus.thread, focus.time);
        if (priority != TL_UNKNOWN)
            tl_facts_add(facts, _("Priority"), "%d", (int)priority);
        TlCallEvents call = tl_follow_call(&reader, focus.thread, focus.time);
        if (call.class_id) {
            tl_facts_add(facts, NULL, _("System call %s"),
                         tl_trace_class(facts->trace, call.class_id)->detail ?: "");
            add_call(facts, &reader, call, cancellable);
        }
    }
    guint32 lane = focus.lane >= 0 ? (guint32)focus.lane : span.change.lane;
    tl_facts_add(facts, NULL, _("How we know"));
    add_event_link(facts, &reader, _("Begun by"),
                   tl_follow_evidence(&reader, span.when.begin, focus.thread, lane));
    add_event_link(facts, &reader, _("Ended by"),
                   tl_follow_evidence(&reader, span.when.end, focus.thread, lane));
}

void tl_facts_add_event(TlFacts *facts, guint64 position)
{
    g_auto(TlLogReader) reader = {.trace = facts->trace};
    const TlEvent *event = tl_log_event(&reader, position);
    if (!event)
        return;
    const TlClass *class = tl_trace_class(facts->trace, event->class_id);
    tl_facts_add(facts, NULL, "%s", class->name);
    tl_facts_add_instant(facts, _("Time"), event->time);
    tl_facts_add(facts, _("On"), "%s", tl_trace_lane_name(facts->trace, event->lane));
    if (class->channel && *class->channel)
        tl_facts_add(facts, _("Channel"), "%s", class->channel);
    TlPayload rest = tl_batch_payload(&reader.batch, event);
    for (guint i = 0; i < MIN(class->n_fields, MAX_FIELDS); i++) {
        g_autoptr(GString) value = g_string_new(NULL);
        tl_append_field_value(value, &class->fields[i], tl_field_take(&class->fields[i], &rest));
        tl_facts_add(facts, class->fields[i].name, "%s", value->str);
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
    tl_facts_add(facts, NULL, _("Selected range"));
    tl_facts_add(facts, _("Length"), "%s", tl_duration_text(tl_range_length(range)).text);
    tl_facts_add_instant(facts, _("From"), range.begin);
    tl_facts_add_instant(facts, _("To"), range.end);
    g_auto(TlLogReader) reader = {.trace = trace};
    guint64 first = tl_log_find(&reader, range.begin);
    add_count(facts, _("Events"), tl_log_find(&reader, range.end) - first);

    g_autoptr(GArray) runners = TL_ARRAY_NEW(Runner);
    for (guint32 thread = TL_FIRST_TASK;
         thread < trace->threads->len && !g_cancellable_is_cancelled(cancellable); thread++) {
        gint64 cpu_ns = tl_follow_cpu_time(trace, thread, range);
        if (cpu_ns > 0)
            TL_APPEND(runners, Runner, .cpu_ns = cpu_ns, .thread = thread);
    }
    g_array_sort(runners, compare_runners);
    if (runners->len > 0)
        tl_facts_add(facts, NULL, _("Top threads by CPU time"));
    for (guint i = 0; i < MIN(runners->len, TOP_THREADS); i++) {
        const Runner *runner = TL_AT(runners, Runner, i);
        tl_facts_add_actor(facts, g_intern_string(tl_duration_text(runner->cpu_ns).text),
                           runner->thread, range.end)
            ->thread = runner->thread;
    }
}

void tl_facts_add_trace(TlFacts *facts)
{
    const TlTrace *trace = facts->trace;
    guint n_cpus = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        n_cpus += tl_trace_cpu(trace, lane) >= 0;
    tl_facts_add(facts, NULL, _("Trace"));
    tl_facts_add(facts, _("Length"), "%s", tl_duration_text(trace->end - trace->start).text);
    add_count(facts, _("Events"), trace->n_events);
    add_count(facts, _("Threads"), trace->threads->len - TL_FIRST_TASK);
    if (n_cpus > 0)
        add_count(facts, _("CPUs"), n_cpus);
    TL_FOREACH (TlHost, host, trace->catalog->hosts)
        if (*host->name)
            tl_facts_add(facts, _("Host"), "%s", host->name);
}

void tl_facts_add_stack(TlFacts *facts, const TlCalls *calls, TlFocus focus)
{
    enum { MAX_CALLS = 8 };
    for (guint depth = tl_calls_count_depths(calls, focus.thread), count = 0;
         depth-- > 0 && count < MAX_CALLS;) {
        TlSpan call;
        if (!tl_calls_find(calls, focus.thread, depth, focus.time, &call))
            continue;
        if (count == 0)
            tl_facts_add(facts, NULL, _("Calls"));
        tl_facts_add(facts, count++ ? _("From") : _("In"), "%s, %s",
                     tl_call_function(calls, &call)->name,
                     tl_duration_text(tl_range_length(call.when)).text);
    }
}
