/* One self-contained page: the timeline picture, the stored marks and the statistics tree. */
#pragma once

#include "notes/notes.h"
#include "query/query.h"
#include "report/table.h"

gboolean tl_html_report_export(const char *path, const TlTrace *trace, const TlQuery *query,
                               GError **error);

/* The marks as a table, in their order. */
TlTable *tl_marks_table_new(const TlTrace *trace, const TlNotes *notes);
