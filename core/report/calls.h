/* Profiles as tables, for whoever keeps a profile and shows it in several ways. */
#pragma once

#include "calls/tree.h"
#include "report/table.h"

/* Fills a table of tl_report_functions from an array of TlCallTotals. A row's key is its function,
 * and its time and thread are those of the longest call. */
void tl_table_add_functions(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                            const GArray *totals);
/* Fills a table of tl_report_calls. */
void tl_table_add_call_tree(TlTable *table, const TlTrace *trace, const TlProfile *profile);
