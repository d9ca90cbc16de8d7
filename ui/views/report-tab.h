/* The base of the tabs that show a report. It runs the chosen one on a worker whenever the trace,
 * the scope or the selected range changes, but only while the tab is on the screen. */
#pragma once

#include "views/table-tab.h"

#define TL_TYPE_REPORT_TAB (tl_report_tab_get_type())
G_DECLARE_DERIVABLE_TYPE(TlReportTab, tl_report_tab, TL, REPORT_TAB, TlTableTab)

struct _TlReportTabClass {
    TlTableTabClass parent_class;
    guint64 most_rows; /* for TlQuery */
    /* The view has been set up for another report or trace, which is about to run. May be NULL. */
    void (*prepare)(TlReportTab *self);
    /* A live session has grown, and the report is about to run again. May be NULL. */
    void (*grown)(TlReportTab *self);
    /* The table is out of date. @query is that of the report that now runs, or NULL if none does.
     * May be NULL. */
    void (*outdated)(TlReportTab *self, const TlQuery *query);
    /* The report has run, and its table or its error is in the view. May be NULL. */
    void (*shown)(TlReportTab *self);
};

/* Runs the report again, now or when the tab is next shown. */
void tl_report_tab_refresh(TlReportTab *self);
