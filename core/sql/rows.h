/* One run of a report, read row by row. If the rows are few, they can be read again. */
#pragma once

#include "report/report.h"

#include <sqlite3.h>

typedef struct TlSqlRows TlSqlRows;

/* It starts before the first row. Without @keeps, it never rewinds. */
TlSqlRows *tl_sql_rows_new(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                           GCancellable *cancellable, gboolean keeps);
void tl_sql_rows_free(TlSqlRows *rows);

/* Goes back before the first row; FALSE if the rows were not kept. */
gboolean tl_sql_rows_rewind(TlSqlRows *rows, GError **error);
/* Before the first row: until the next rewind, it may skip those whose @column is not @value. */
void tl_sql_rows_prefer(TlSqlRows *rows, guint column, sqlite3_value *value);
void tl_sql_rows_next(TlSqlRows *rows, GError **error);

/* NULL after the last row. */
const TlCell *tl_sql_rows_cells(const TlSqlRows *rows);
guint32 tl_sql_rows_depth(const TlSqlRows *rows);
/* The report's warning, once it has ended, and only once. Interned; or NULL. */
const char *tl_sql_rows_take_warning(TlSqlRows *rows);
