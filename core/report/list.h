/* All the reports. */
#pragma once

#include "report/report.h"

/* In the order of --help, ending with NULL. */
extern const TlReport *const tl_reports[];
/* NULL if there is no such report. */
const TlReport *tl_report_named(const char *name);

/* The report that explains a row of @report's @table, or NULL if there is none. Changes @query,
 * which gave the table, into the query for that report. */
const TlReport *tl_report_follow_row(const TlReport *report, const TlTable *table, guint row,
                                     TlQuery *query);
