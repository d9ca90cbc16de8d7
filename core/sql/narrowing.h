/* Turns the conditions of a SQL query into a report's query, so that less of the store is read. */
#pragma once

#include "report/report.h"

#include <sqlite3.h>

/* Every table has these hidden columns, and then one for each of its report's parameters. They mean
 * what the options of the command line mean. */
typedef enum {
    TL_OPTION_FROM,
    TL_OPTION_TO,
    TL_OPTION_TID,
    TL_OPTION_PID,
    TL_OPTION_CPU,
    TL_OPTION_FILTER,
    TL_COMMON_OPTIONS,
} TlSqlOption;

guint tl_sql_count_options(const TlReport *report);
/* Such as "opt_from". */
const char *tl_sql_option_name(const TlReport *report, guint option);
/* @value is not NULL. */
gboolean tl_sql_apply_option(const TlReport *report, guint option, sqlite3_value *value,
                             const TlTrace *trace, TlQuery *query, GError **error);

/* Whether a comparison of @column, with one of SQLITE_INDEX_CONSTRAINT_…, can narrow the query. */
gboolean tl_sql_can_narrow(const TlReport *report, const TlColumn *column, int comparison);
/* The rows that meet the condition stay as they are. Others may remain, or change and still fail
 * it. */
void tl_sql_narrow(const TlReport *report, const TlColumn *column, int comparison,
                   sqlite3_value *value, const TlTrace *trace, TlQuery *query);
