#include "report/span-choice.h"

#include "base/error.h"
#include "query/usage.h"
#include "report/cells.h"
#include "spans/names.h"

#include <inttypes.h>

const TlParameter tl_parameter_span = {
    .name = "span",
    .type = TL_PARAMETER_LIST,
    .placeholder = N_("NAME"),
    .help = N_("Only the spans of this name; repeatable"),
};

const TlParameter tl_parameter_span_begin = {
    .name = "begin",
    .type = TL_PARAMETER_FILTER,
    .placeholder = N_("EXPR"),
    .help = N_("The event that begins a span or critical section of your own"),
};

const TlParameter tl_parameter_span_end = {
    .name = "end",
    .type = TL_PARAMETER_FILTER,
    .placeholder = N_("EXPR"),
    .help = N_("The event that ends it"),
};

const TlParameter tl_parameter_span_label = {
    .name = "label",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("FIELD"),
    .help = N_("The field that names such a span"),
};

const TlParameter tl_parameter_span_key = {
    .name = "key",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("FIELD"),
    .help = N_("The field that pairs its ends, across threads"),
};

static TlOwnSpans own_spans_of(const TlArguments *arguments)
{
    return (TlOwnSpans){.begin = tl_arguments_text(arguments, &tl_parameter_span_begin),
                        .end = tl_arguments_text(arguments, &tl_parameter_span_end),
                        .label = tl_arguments_text(arguments, &tl_parameter_span_label),
                        .key = tl_arguments_text(arguments, &tl_parameter_span_key)};
}

static gboolean check_ends(const TlOwnSpans *own, GError **error)
{
    return (own->begin && own->end) ||
           tl_fail(error, TL_ERROR_USAGE, _("spans of your own need both --begin and --end"));
}

gboolean tl_span_arguments_check(const TlTrace *trace, const TlArguments *arguments, GError **error)
{
    TlOwnSpans own = own_spans_of(arguments);
    return check_ends(&own, error) && tl_own_spans_check(trace, &own, error);
}

TlSpanSet *tl_span_set_for_arguments(const TlTrace *trace, const TlArguments *arguments,
                                     TlSymbolPaths symbols, GCancellable *cancellable,
                                     GError **error)
{
    TlOwnSpans own = own_spans_of(arguments);
    gboolean is_own = own.begin || own.end || own.label || own.key;
    if (is_own && !check_ends(&own, error))
        return NULL;
    return tl_span_set_new(trace, is_own ? &own : NULL, symbols, cancellable, error);
}

static void add_notes(const TlReportRun *run, const TlSpanSet *set, char **wanted)
{
    TlSpanTotals totals = set->found->totals;
    if (totals.n_spans == 0 && tl_arguments_has(run->query->arguments, &tl_parameter_span_begin))
        tl_table_add_note(run->table, TRUE, _("No event matches --begin."));
    else if (totals.n_spans == 0)
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no spans. Write “B|PID|NAME” and “E” to trace_marker, "
                            "record events in pairs such as work_begin and work_end, or name two "
                            "events with --begin and --end."));
    for (char **name = wanted; totals.n_spans && name && *name; name++)
        if (!g_ptr_array_find_with_equal_func(set->names, *name, g_str_equal, NULL)) {
            g_autofree char *shown = g_utf8_make_valid(*name, -1);
            tl_table_add_note(run->table, TRUE, _("No span is called “%s”."), shown);
        }
    if (totals.ends_without_begin)
        tl_table_add_note(run->table, FALSE,
                          _("Ends that are left out because the trace lacks their beginning: "
                            "%" PRIu64 "."),
                          totals.ends_without_begin);
    if (totals.has_too_many_names)
        tl_table_add_note(run->table, TRUE,
                          _("Names after the first %d are taken together as “[others]”."),
                          TL_MAX_SPAN_NAMES);
}

TlSpanChoice *tl_span_choice_new(const TlReportRun *run)
{
    const TlQuery *query = run->query;
    TlSpanSet *set = tl_span_set_for_arguments(run->trace, query->arguments, query->symbols,
                                               run->cancellable, run->error);
    if (!set)
        return NULL;
    g_auto(GStrv) wanted = tl_arguments_list(query->arguments, &tl_parameter_span);
    add_notes(run, set, wanted);
    TlSpanChoice *choice = g_new(TlSpanChoice, 1);
    *choice = (TlSpanChoice){.run = run,
                             .set = set,
                             .names = tl_span_set_choose(set, (const char *const *)wanted),
                             .threads = query->filter || query->cpus
                                            ? tl_usage_threads(query, run->trace, run->cancellable)
                                            : tl_query_threads(query, run->trace),
                             .lanes = tl_query_lanes(query, run->trace),
                             .meter = tl_state_meter_new(run->trace)};
    return choice;
}

void tl_span_choice_free(TlSpanChoice *choice)
{
    tl_span_set_free(choice->set);
    g_free(choice->names);
    g_free(choice->threads);
    g_free(choice->lanes);
    tl_state_meter_free(choice->meter);
    g_free(choice);
}

gboolean tl_span_choice_has(const TlSpanChoice *choice, const TlSpanInstance *span)
{
    const TlQuery *query = choice->run->query;
    if (!tl_range_contains(query->range, span->when.begin))
        return FALSE;
    if (span->lane < 0)
        return choice->threads[span->thread];
    return choice->lanes[span->lane] && !query->pids && !query->tids && !query->thread &&
           !query->process;
}

void tl_cells_span_states(TlCell *cells, const TlSpanStates *states)
{
    cells[0].number = states->on_cpu_ns;
    cells[1].number = states->runnable_ns;
    cells[2].number = states->blocked_ns;
}

void tl_row_place_span(TlRow *row, const TlTrace *trace, const TlSpanInstance *span)
{
    tl_row_place(row, trace, span->thread, span->when);
    row->lane = span->lane;
    row->span_track = tl_span_track(trace, span);
}
