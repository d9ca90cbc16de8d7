/* As much of a table as one reads in a report. Its note says what is left out. */
#pragma once

#include "export/export.h"

/* The first @most rows of those that are not empty, which is to have only zeros for amounts. */
TlTable *tl_table_excerpt(const TlTable *table, guint most);
/* The same for a report, which runs only as far as needed unless it is sorted. NULL with an error.
 */
TlTable *tl_report_excerpt(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                           TlOrder order, GCancellable *cancellable, GError **error);
