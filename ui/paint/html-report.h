/* The one self-contained page that goes with a bug: the trace, its findings, a view, an open table
 * and the marks. */
#pragma once

#include "paint/picture.h"
#include "query/query.h"
#include "report/table.h"

/* The most rows of the open table that are worth fetching. */
enum { TL_REPORT_TABLE_ROWS = 40 };

/* All is borrowed. */
typedef struct {
    const TlQuery *query;  /* its range is that of the summaries */
    TlRange examined;      /* for findings, and for the marks that get a picture */
    const TlPicture *view; /* its first pane gives the trace, the marks and the look */
    const char *search;    /* whose hits the view shows, or NULL */
    const char *warning;   /* about the marks, or NULL */

    const TlTable *table; /* an excerpt of the open one, or NULL */
    const char *table_title, *table_report;
    gboolean all_columns;
} TlHtmlReport;

gboolean tl_html_report_save(const TlHtmlReport *report, const char *path,
                             GCancellable *cancellable, GError **error);

/* The marks as a table, in their order. */
TlTable *tl_marks_table_new(const TlTrace *trace, const TlNotes *notes);
