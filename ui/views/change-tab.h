/* What changed between two runs, as a table or a flame graph. Its session is the later run's. */
#pragma once

#include "calls/tree.h"
#include "session/run-pair.h"
#include "views/table-tab.h"

#define TL_TYPE_CHANGE_TAB (tl_change_tab_get_type())
G_DECLARE_FINAL_TYPE(TlChangeTab, tl_change_tab, TL, CHANGE_TAB, TlTableTab)

/* Call it once. */
void tl_change_tab_set_pair(TlChangeTab *self, TlRunPair *pair);
/* The one that the flame graph shows, or NULL. */
TlProfile *tl_change_tab_get_profile(TlChangeTab *self);
