/* A SQL query on a trace. It can only read. */
#pragma once

#include "report/report.h"

typedef struct TlStatement TlStatement;

/* A mistake is a TL_ERROR_USAGE that names its line and column; @place, if given, is then set to
 * its offset in characters, or -1. Holds a reference to @trace. */
TlStatement *tl_statement_new(const TlTrace *trace, const char *text, int *place, GError **error);
void tl_statement_free(TlStatement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStatement, tl_statement_free)

/* The statement as a report, for one run at a time. The query that it runs with applies to every
 * table, but its most_rows to the result. The table outlives the statement, and has its own
 * columns, whose types follow the first rows. A row with a time or a tid leads there. */
const TlReport *tl_statement_report(const TlStatement *statement);

/* The text of a file with a statement. */
char *tl_sql_read_file(const char *path, GError **error);
