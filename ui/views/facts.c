#include "views/facts.h"

#include "calls/chains.h"
#include "io/call-text.h"
#include "report/table.h"

#include <glib/gi18n.h>

enum { TOP_THREADS = 8, MAX_FIELDS = 64, MAX_FRAMES = 48 };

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

/* A template's arguments can fill the inspector: "map<int, int>::find(int)" is "map<>::find(…)".
 */
static char *shorten(const char *function)
{
    enum { SHORT_BYTES = 40 };
    g_autoptr(GString) name = g_string_new(NULL);
    int depth = 0;
    for (const char *at = function; *at && depth >= 0; at++) {
        depth -= *at == '>' || *at == ')';
        if (depth == 0)
            g_string_append_c(name, *at);
        if ((*at == '<' || *at == '(') && depth++ == 0 && *at == '(' && at[1] != ')')
            g_string_append(name, "…");
    }
    /* Brackets do not pair up in the name of an operator such as "<". */
    return g_strdup(depth == 0 && strlen(function) > SHORT_BYTES ? name->str : function);
}

static void add_frame(TlFacts *facts, const char *name, const TlSourceLine *line,
                      gboolean is_inlined)
{
    g_autofree char *function = shorten(line->function);
    g_autofree char *file = line->line ? g_path_get_basename(line->file) : NULL;
    if (!file)
        tl_facts_add(facts, name, "%s", function);
    else
        /* Translators: a function, its source file and a line number. */
        tl_facts_add(facts, name, is_inlined ? _("%s (inlined), %s:%d") : _("%s, %s:%d"), function,
                     file, line->line);
}

static void add_chain(TlFacts *facts, const TlEvent *event, TlPayload payload)
{
    g_autoptr(TlFunctions) functions = tl_functions_new_by_line(facts->trace, facts->symbols);
    g_autoptr(GArray) frames = TL_ARRAY_NEW(guint32);
    gboolean whole = tl_chain_append(facts->trace, functions, event, payload, frames);
    if (frames->len)
        tl_facts_add(facts, NULL, _("Stack"));
    guint count = 0;
    TL_FOREACH (guint32, frame, frames) {
        const TlFunction *function = TL_AT(tl_functions_list(functions), TlFunction, *frame);
        for (guint i = 0; i < function->n_lines; i++, count++)
            if (count < MAX_FRAMES)
                add_frame(facts, count ? _("From") : _("In"), &function->source_lines[i],
                          i + 1 < function->n_lines);
    }
    if (count > MAX_FRAMES)
        tl_facts_add(facts, _("From"),
                     ngettext("%u more function", "%u more functions", count - MAX_FRAMES),
                     count - MAX_FRAMES);
    if (!whole)
        tl_facts_add(facts, TL_FACT_PARAGRAPH, _("The rest could not be unwound."));
}

/* Whether a field is the raw form of what add_chain() names. */
static gboolean is_of_chain(const TlClass *class, guint field)
{
    static const TlSlot slots[] = {TL_SLOT_CHAIN, TL_SLOT_KERNEL_CHAIN, TL_SLOT_USER_CHAIN,
                                   TL_SLOT_STACK};
    for (guint i = 0; i < G_N_ELEMENTS(slots); i++)
        if (tl_class_has(class, slots[i]) && (guint) class->slots[slots[i]] == field)
            return tl_class_has_chain(class);
    return FALSE;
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
        if (!is_of_chain(class, i))
            tl_facts_add(facts, class->fields[i].name, "%s", value->str);
    }
    if (tl_class_has_chain(class))
        add_chain(facts, event, tl_batch_payload(&reader.batch, event));
}

typedef struct {
    gint64 cpu_ns;
    guint32 thread;
} Runner;

static int compare_runners(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Runner *)b)->cpu_ns, ((const Runner *)a)->cpu_ns);
}

static void add_top_threads(TlFacts *facts, TlRange range, GCancellable *cancellable)
{
    const TlTrace *trace = facts->trace;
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
    add_top_threads(facts, range, cancellable);
}

void tl_facts_add_trace(TlFacts *facts, GCancellable *cancellable)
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
    if (trace->complete)
        add_top_threads(facts, tl_trace_everything(trace), cancellable);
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
