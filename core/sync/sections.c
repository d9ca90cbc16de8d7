#include "sync/sections.h"

#include "base/error.h"
#include "calls/outermost.h"
#include "query/arguments.h"
#include "query/scan.h"
#include "spans/span-set.h"

#include <glib/gi18n.h>

typedef struct {
    const TlSectionRule *rule;
    const TlCalls *calls;   /* if the rule names a function */
    const TlSpanSet *spans; /* if it names spans */
    const guint8 *chosen_names;
} Arguments;

typedef struct {
    const TlTrace *trace;
    const TlSectionRule *rule;
    TlSpanWriter *by_thread, *by_time;
    guint32 n_found;

    /* For a rule with filters. */
    TlFilter *begin, *end;
    GArray *losses;
    gint64 *since; /* by thread; TL_UNKNOWN outside */

    gint64 *last_ends; /* for a rule with spans: by thread */
} Finder;

static void add_section(Finder *finder, guint32 thread, TlRange when, gboolean partial)
{
    TlSpan section = {.when = when, .thread = thread, .flags = partial ? TL_SECTION_PARTIAL : 0};
    tl_span_writer_add(finder->by_thread, (TlSeriesTrack){.owner = thread}, &section);
    section.detail = finder->n_found++ % G_MAXUINT32;
    tl_span_writer_add_overlapping(finder->by_time, 0, &section);
}

/* An end among lost events must not stretch the section over the next ones. */
static void end_section(Finder *finder, guint32 thread, gint64 time, gboolean partial)
{
    TlRange when = {.begin = finder->since[thread], .end = MAX(time, finder->since[thread])};
    gint64 lost = tl_first_loss(finder->trace, finder->losses, thread, when);
    if (lost != TL_UNKNOWN)
        when.end = lost;
    add_section(finder, thread, when, partial || lost != TL_UNKNOWN);
    finder->since[thread] = TL_UNKNOWN;
}

static gboolean see_mark(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Finder *finder = data;
    guint32 thread = tl_event_thread(finder->trace, event);
    gboolean inside = finder->since[thread] != TL_UNKNOWN;
    if (thread < TL_FIRST_TASK ||
        !tl_filter_matches(inside ? finder->end : finder->begin, event, payload))
        return TRUE;
    if (inside)
        end_section(finder, thread, event->time, FALSE);
    else
        finder->since[thread] = event->time;
    return TRUE;
}

static gboolean find_by_marks(Finder *finder, GCancellable *cancellable, GError **error)
{
    const TlTrace *trace = finder->trace;
    g_autoptr(TlFilter) begin = tl_filter_new(trace, finder->rule->begin, NULL, error);
    g_autoptr(TlFilter) end = begin ? tl_filter_new(trace, finder->rule->end, NULL, error) : NULL;
    if (!end)
        return FALSE;
    g_autoptr(GArray) losses = tl_losses_of(trace, G_MAXUINT64);
    g_autofree gint64 *since = g_new(gint64, trace->threads->len);
    for (guint32 i = 0; i < trace->threads->len; i++)
        since[i] = TL_UNKNOWN;
    finder->begin = begin;
    finder->end = end;
    finder->losses = losses;
    finder->since = since;
    g_autofree guint8 *wanted = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        wanted[id] =
            tl_filter_admits_class(finder->begin, id) || tl_filter_admits_class(finder->end, id);
    tl_scan(trace, TL_MAX_TIME, wanted, see_mark, finder, cancellable);
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++)
        if (finder->since[thread] != TL_UNKNOWN)
            end_section(finder, thread, tl_thread_life(trace, tl_trace_thread(trace, thread)).end,
                        TRUE);
    return tl_filter_check(begin, NULL, error) && tl_filter_check(end, NULL, error);
}

static gboolean add_call(const TlSpan *call, gpointer finder)
{
    add_section(finder, call->thread, call->when, (call->flags & TL_CALL_PARTIAL) != 0);
    return TRUE;
}

/* A span inside another section of its thread adds nothing. */
static gboolean add_span(const TlSpanInstance *span, gpointer data)
{
    Finder *finder = data;
    gint64 *last_end = &finder->last_ends[span->thread];
    if (span->thread && (span->when.begin >= *last_end || span->when.end > *last_end)) {
        TlRange when = {MAX(span->when.begin, *last_end), span->when.end};
        add_section(finder, span->thread, when, span->unfinished);
        *last_end = when.end;
    }
    return TRUE;
}

static void find_by_spans(Finder *finder, const Arguments *arguments)
{
    g_autofree gint64 *last_ends = g_new(gint64, finder->trace->threads->len);
    for (guint32 i = 0; i < finder->trace->threads->len; i++)
        last_ends[i] = G_MININT64;
    finder->last_ends = last_ends;
    tl_span_set_visit(arguments->spans, arguments->chosen_names, TL_ALL_TIME, add_span, finder);
}

static gboolean build_sections(const TlAnalysisBuild *build, GError **error)
{
    const Arguments *arguments = build->arguments;
    Finder finder = {.trace = build->trace,
                     .rule = arguments->rule,
                     .by_thread = tl_results_add_spans(build->results, "by-thread"),
                     .by_time = tl_results_add_spans(build->results, "by-time")};
    if (arguments->spans) {
        find_by_spans(&finder, arguments);
        return TRUE;
    }
    if (!arguments->calls)
        return find_by_marks(&finder, build->cancellable, error);
    tl_calls_visit_outermost(arguments->calls, build->trace, finder.rule->function,
                             tl_trace_everything(build->trace), add_call, &finder,
                             build->cancellable);
    return TRUE;
}

static gboolean open_sections(TlAnalysis *analysis, const TlTrace *trace)
{
    TlSections *sections = (TlSections *)analysis;
    TlSpanLimits limits = {.subject = 1, .thread = trace->threads->len, .detail = G_MAXUINT32};
    sections->by_thread = tl_results_spans_within(analysis->results, "by-thread", limits);
    sections->by_time = tl_results_spans_within(analysis->results, "by-time", limits);
    TL_FOREACH (TlSeriesBlock, block, sections->by_time->series.blocks)
        sections->count += block->count;
    return TRUE;
}

static const TlAnalysisClass sections_class = {
    .name = "sections",
    .title = N_("Finding the critical sections"),
    .size = sizeof(TlSections),
    .build = build_sections,
    .open = open_sections,
    .stops_with_caller = TRUE,
};

static char *key_of_filters(const TlTrace *trace, const TlSectionRule *rule)
{
    /* A filter may name a time of day, which depends on the time zone. */
    return g_strdup_printf("filters %s %zu %s %s", tl_time_of_day_text(trace->start).text,
                           strlen(rule->begin), rule->begin, rule->end);
}

static TlSections *get_by_spans(const TlTrace *trace, const TlSectionRule *rule,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(TlSpanSet) spans = tl_span_set_new(trace, NULL, rule->symbols, cancellable, error);
    if (!spans)
        return NULL;
    g_auto(GStrv) names = g_strsplit(rule->span, TL_LIST_SEPARATOR, 0);
    g_autofree guint8 *chosen = tl_span_set_choose(spans, (const char *const *)names);
    g_autoptr(GString) key = g_string_new("spans");
    for (guint32 name = 0; name < spans->names->len; name++)
        if (chosen[name])
            g_string_append_printf(key, " %u", name);
    Arguments arguments = {.rule = rule, .spans = spans, .chosen_names = chosen};
    TlAnalysisVariant variant = {.key = key->str, .arguments = &arguments};
    return tl_analysis_get(&sections_class, trace, &variant, cancellable, error);
}

TlSections *tl_sections_get(const TlTrace *trace, const TlSectionRule *rule,
                            GCancellable *cancellable, GError **error)
{
    if (!rule->begin != !rule->end || !!rule->begin + !!rule->function + !!rule->span != 1) {
        tl_fail(error, TL_ERROR_USAGE,
                _("name the section either with --begin and --end, or with --function or --span"));
        return NULL;
    }
    if (rule->span)
        return get_by_spans(trace, rule, cancellable, error);
    g_autoptr(TlCalls) calls = NULL;
    if (rule->function) {
        g_autoptr(TlFunctions) functions = tl_functions_new(trace, rule->symbols);
        calls = tl_calls_new(trace, functions, cancellable, error);
        if (!calls)
            return NULL;
    }
    g_autofree char *key =
        calls ? tl_calls_outermost_key(calls, rule->function) : key_of_filters(trace, rule);
    Arguments arguments = {.rule = rule, .calls = calls};
    TlAnalysisVariant variant = {.key = key, .arguments = &arguments};
    return tl_analysis_get(&sections_class, trace, &variant, cancellable, error);
}
