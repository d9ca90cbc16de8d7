/* A tab that runs the chosen report on a worker whenever its range changes, and shows the result.
 */
#pragma once

#include "views/table-view.h"

typedef struct {
    TlTableView *view;
    guint64 most_rows; /* for TlQuery */
    /* Told, with the view's owner, that the table is out of date. @query is that of the report
     * that now runs, or NULL if none does. May be NULL. */
    void (*outdated)(gpointer owner, const TlQuery *query);

    /* Private. */
    const TlTabChoice *choices;
    gboolean stale;
    TlJob job;
} TlReportTab;

TlReportTab *tl_report_tab_create(TlSession *session, const TlTabKind *kind);
/* Runs the report again, now or when the tab is next shown. */
void tl_report_tab_refresh(TlReportTab *tab);
