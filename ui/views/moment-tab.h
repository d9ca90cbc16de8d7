/* The base of the tabs whose rows are moments of some threads, such as a wait or a deadlock. A row
 * goes where its report declares: it zooms there, pins the threads, and shows their lock. */
#pragma once

#include "views/report-tab.h"

#define TL_TYPE_MOMENT_TAB (tl_moment_tab_get_type())
G_DECLARE_DERIVABLE_TYPE(TlMomentTab, tl_moment_tab, TL, MOMENT_TAB, TlReportTab)

struct _TlMomentTabClass {
    TlReportTabClass parent_class;
};

/* For a row that is not of the table, such as that of a histogram's bar. */
void tl_moment_tab_go_to(TlMomentTab *self, const TlRow *row);
/* Whether the selection is changing because of one of the tab's rows. */
gboolean tl_moment_tab_is_navigating(TlMomentTab *self);
