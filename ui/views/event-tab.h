/* The table of all events, or of the search's hits. A worker reads the rows around those in view.
 */
#pragma once

#include "views/tab.h"

G_DECLARE_FINAL_TYPE(TlEventTab, tl_event_tab, TL, EVENT_TAB, TlTab)

/* Adds a column for the field, or removes it. */
void tl_event_tab_toggle_column(TlEventTab *self, const char *field);
