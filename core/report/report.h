/* Runs a report, which fills a table from a trace and a query, on any thread. report/list.h has
 * them all. */
#pragma once

#include "report/declaration.h"

gboolean tl_report_takes(const TlReport *report, const TlParameter *parameter);

/* The whole table in memory; NULL on error or when cancelled. */
TlTable *tl_report_run(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                       GCancellable *cancellable, GError **error);
TlTable *tl_report_new_table(const TlReport *report);
/* Fills a table that has the report's columns, and adds the notes that apply. */
gboolean tl_report_fill(const TlReport *report, const TlReportRun *run);
