#include "sql/narrowing.h"

#include "base/error.h"
#include "sql/values.h"

#include <glib/gi18n.h>
#include <math.h>

guint tl_sql_count_options(const TlReport *report)
{
    guint count = 0;
    while (report->parameters && report->parameters[count])
        count++;
    return TL_COMMON_OPTIONS + count;
}

const char *tl_sql_option_name(const TlReport *report, guint option)
{
    static const char *const common[] = {"from", "to", "tid", "pid", "cpu", "filter"};
    return tl_sql_identifier("opt_", option < TL_COMMON_OPTIONS
                                         ? common[option]
                                         : report->parameters[option - TL_COMMON_OPTIONS]->name);
}

static gboolean is_number(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_INTEGER || sqlite3_value_type(value) == SQLITE_FLOAT;
}

/* Rounded down, and at most just outside the trace. */
static gint64 instant_of(const TlTrace *trace, sqlite3_value *value)
{
    gint64 length = trace->end - trace->start;
    gint64 ns = sqlite3_value_int64(value);
    return trace->start + CLAMP(ns, -2, length + 2);
}

static void set_ids(GArray **ids, gint64 id)
{
    g_clear_pointer(ids, g_array_unref);
    *ids = TL_APPEND(TL_ARRAY_NEW(gint64), gint64, id);
}

static void keep_range(TlQuery *query, TlRange range)
{
    query->range = tl_range_clip(query->range, range);
    query->range.end = MAX(query->range.end, query->range.begin);
}

static gboolean apply_time(guint option, sqlite3_value *value, const TlTrace *trace, TlQuery *query,
                           GError **error)
{
    gint64 time = instant_of(trace, value);
    if (!is_number(value) &&
        !tl_trace_parse_time(trace, (const char *)sqlite3_value_text(value) ?: "", &time, error))
        return FALSE;
    keep_range(query, option == TL_OPTION_FROM ? (TlRange){time, TL_MAX_TIME}
                                               : (TlRange){-TL_MAX_TIME, time});
    return TRUE;
}

gboolean tl_sql_apply_option(const TlReport *report, guint option, sqlite3_value *value,
                             const TlTrace *trace, TlQuery *query, GError **error)
{
    if (option <= TL_OPTION_TO)
        return apply_time(option, value, trace, query, error);
    if (option <= TL_OPTION_CPU) {
        GArray **ids[] = {&query->tids, &query->pids, &query->cpus};
        set_ids(ids[option - TL_OPTION_TID], sqlite3_value_int64(value));
        return sqlite3_value_numeric_type(value) == SQLITE_INTEGER ||
               tl_fail(error, TL_ERROR_USAGE, _("%s takes a whole number"),
                       tl_sql_option_name(report, option));
    }
    const char *text = (const char *)sqlite3_value_text(value) ?: "";
    if (option == TL_OPTION_FILTER) {
        g_clear_pointer(&query->filter, tl_filter_unref);
        query->filter = tl_filter_new(trace, text, NULL, error);
        g_prefix_error(error, "opt_filter: ");
        return query->filter != NULL;
    }
    const TlParameter *parameter = report->parameters[option - TL_COMMON_OPTIONS];
    if (parameter->type == TL_PARAMETER_FLAG)
        tl_arguments_set_flag(&query->arguments, parameter, sqlite3_value_int(value) != 0);
    else if (parameter->type == TL_PARAMETER_LIST)
        tl_arguments_append(&query->arguments, parameter, text);
    else
        tl_arguments_set(&query->arguments, parameter, text);
    return tl_arguments_check(query->arguments, parameter, trace, error);
}

static gboolean is_called(const TlColumn *column, const char *name)
{
    return g_strcmp0(column->name, name) == 0;
}

static gboolean sets_least(int comparison)
{
    return comparison == SQLITE_INDEX_CONSTRAINT_EQ || comparison == SQLITE_INDEX_CONSTRAINT_GE ||
           comparison == SQLITE_INDEX_CONSTRAINT_GT;
}

static gboolean sets_most(int comparison)
{
    return comparison == SQLITE_INDEX_CONSTRAINT_EQ || comparison == SQLITE_INDEX_CONSTRAINT_LE ||
           comparison == SQLITE_INDEX_CONSTRAINT_LT;
}

gboolean tl_sql_can_narrow(const TlReport *report, const TlColumn *column, int comparison)
{
    const TlNarrowing *narrows = &report->narrows;
    if (is_called(column, narrows->time))
        return sets_least(comparison) || sets_most(comparison);
    if (narrows->time && is_called(column, "end_ns"))
        return sets_most(comparison);
    return comparison == SQLITE_INDEX_CONSTRAINT_EQ &&
           ((narrows->by_thread && (is_called(column, "tid") || is_called(column, "pid"))) ||
            (narrows->by_cpu && is_called(column, "cpu")) || is_called(column, narrows->event));
}

/* A query knows a thread by its first and last id, and a row has the id of its own time. */
static void keep_threads_once_called(TlQuery *query, const TlTrace *trace, gint64 tid)
{
    set_ids(&query->tids, tid);
    TL_FOREACH (TlActor, actor, trace->actors) {
        const TlThread *thread = actor->tid == tid ? tl_trace_thread(trace, actor->thread) : NULL;
        if (thread && thread->tid != tid && thread->first_tid != tid)
            TL_APPEND(query->tids, gint64, thread->tid);
    }
}

void tl_sql_narrow(const TlReport *report, const TlColumn *column, int comparison,
                   sqlite3_value *value, const TlTrace *trace, TlQuery *query)
{
    if (column->type == TL_COLUMN_TEXT && sqlite3_value_type(value) == SQLITE_TEXT)
        tl_query_keep_event(query, trace, (const char *)sqlite3_value_text(value));
    if (column->type == TL_COLUMN_TEXT || !is_number(value))
        return;
    gint64 id = sqlite3_value_int64(value), time = instant_of(trace, value);
    if (is_called(column, "tid") && !query->tids)
        keep_threads_once_called(query, trace, id);
    else if (is_called(column, "pid") && !query->pids)
        set_ids(&query->pids, id);
    else if (is_called(column, "cpu") && !query->cpus)
        set_ids(&query->cpus, id);
    if (column->type != TL_COLUMN_INSTANT)
        return;
    /* A row that the range clips then begins 1 ns too early to meet the condition. */
    if (sets_least(comparison) && is_called(column, report->narrows.time))
        keep_range(query, (TlRange){time - 1, TL_MAX_TIME});
    if (sets_most(comparison) && report->narrows.clips)
        query->wanted_until = MIN(query->wanted_until ?: TL_MAX_TIME, MAX(time + 1, 1));
    else if (sets_most(comparison))
        keep_range(query, (TlRange){-TL_MAX_TIME, time + 1});
}
