#include "sql/drawing.h"

#include "base/error.h"
#include "series/counters.h"
#include "sql/result.h"
#include "sql/statement.h"

#include <glib/gi18n.h>
#include <math.h>

static const TlParameter queries[] = {
    [TL_DRAWN_AS_SPANS] = {.name = "spans-query", .type = TL_PARAMETER_TEXT},
    [TL_DRAWN_AS_COUNTER] = {.name = "counter-query", .type = TL_PARAMETER_TEXT},
};

TlDrawnAs tl_result_drawn_as(const TlTable *result)
{
    TlResultShape shape = tl_result_shape(result);
    if (shape.time < 0)
        return TL_DRAWN_NOT;
    if (shape.duration >= 0 || shape.end >= 0)
        return TL_DRAWN_AS_SPANS;
    return shape.value >= 0 ? TL_DRAWN_AS_COUNTER : TL_DRAWN_NOT;
}

char *tl_query_rule_new(const char *text, TlDrawnAs drawn_as)
{
    g_autoptr(TlArguments) arguments = NULL;
    tl_arguments_set(&arguments, &queries[drawn_as], text);
    return tl_arguments_to_text(arguments);
}

TlDrawnAs tl_query_rule_kind(const char *rule)
{
    g_autoptr(TlArguments) arguments = rule ? tl_arguments_from_text(rule) : NULL;
    if (tl_arguments_has(arguments, &queries[TL_DRAWN_AS_SPANS]))
        return TL_DRAWN_AS_SPANS;
    return tl_arguments_has(arguments, &queries[TL_DRAWN_AS_COUNTER]) ? TL_DRAWN_AS_COUNTER
                                                                      : TL_DRAWN_NOT;
}

TlTable *tl_query_rule_run(const char *rule, const TlTrace *trace, const TlQuery *scope,
                           GCancellable *cancellable, GError **error)
{
    TlDrawnAs kind = tl_query_rule_kind(rule);
    g_autoptr(TlArguments) arguments = tl_arguments_from_text(rule);
    g_autoptr(TlStatement) statement =
        tl_statement_new(trace, tl_arguments_text(arguments, &queries[kind]), NULL, error);
    TlQuery query = {.range = tl_trace_everything(trace),
                     .symbols = scope->symbols,
                     .most_rows = TL_MAX_DRAWN_ROWS + 1};
    g_autoptr(TlTable) result =
        statement ? tl_report_run(tl_statement_report(statement), trace, &query, cancellable, error)
                  : NULL;
    if (result && result->rows->len > TL_MAX_DRAWN_ROWS)
        tl_fail(error, TL_ERROR_USAGE, _("at most a million rows can be drawn"));
    else if (result && tl_result_drawn_as(result) != kind)
        tl_fail(error, TL_ERROR_USAGE, _("the result lacks a time, a duration or a value"));
    else
        return g_steal_pointer(&result);
    return NULL;
}

static int compare_points(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlCounterPoint *)a)->time, ((const TlCounterPoint *)b)->time);
}

static double number_of(TlColumnType type, TlCell cell)
{
    if (!tl_cell_is_known(type, cell))
        return NAN;
    if (type == TL_COLUMN_REAL)
        return cell.real;
    return (double)cell.number / (type == TL_COLUMN_PERCENT ? 1e4 : 1);
}

GArray *tl_result_points(const TlTable *result)
{
    int column = tl_result_shape(result).value;
    GArray *points = TL_ARRAY_NEW(TlCounterPoint);
    for (guint row = 0; row < result->rows->len; row++)
        if (tl_table_row(result, row)->when.begin != TL_UNKNOWN)
            TL_APPEND(points, TlCounterPoint, .time = tl_table_row(result, row)->when.begin,
                      .value = number_of(result->columns[column].type,
                                         tl_table_cells(result, row)[column]));
    g_array_sort(points, compare_points);
    return points;
}
