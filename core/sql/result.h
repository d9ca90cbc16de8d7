/* The rows of a statement as a table. A column has one type, where each SQL value has its own. */
#pragma once

#include "report/report.h"

#include <sqlite3.h>

/* With the types that their names and declarations suggest. They are never freed. */
const TlColumn *tl_sql_result_columns(sqlite3_stmt *statement);
/* Returns SQLite's status, which is SQLITE_DONE also if it stopped early or set the run's error. */
int tl_sql_result_fill(sqlite3_stmt *statement, const TlReportRun *run);

/* The columns of a result that place its rows, by index; -1 for each that it lacks. */
typedef struct {
    int time, end, duration, tid;
    int label; /* the first of text */
    int value; /* the one called so, or else the last number that is none of the above */
} TlResultShape;

TlResultShape tl_result_shape(const TlTable *table);
