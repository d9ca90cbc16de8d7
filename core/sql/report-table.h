/* A report as a virtual table of SQLite. Its rows are made as they are read. */
#pragma once

#include "report/report.h"

#include <sqlite3.h>

/* What all tables of one database share. */
typedef struct {
    const TlTrace *trace;
    const TlQuery *scope;
    GCancellable *cancellable;
    GPtrArray *warnings; /* the reports' notes that warn, each once; interned */
    GError *error;       /* of the report that stopped the statement, or NULL */
} TlSqlSource;

/* Both must outlast @database. */
void tl_sql_add_table(sqlite3 *database, const TlReport *report, TlSqlSource *source);
