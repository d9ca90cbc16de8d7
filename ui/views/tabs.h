/* The tables under the timeline. */
#pragma once

#include "views/tab.h"

typedef struct {
    GtkWidget *widget;

    /* Private. */
    TlTab **tabs;
    GtkWidget *tools;
} TlTabs;

TlTabs *tl_tabs_new(TlSession *session);
TlTab *tl_tabs_current(const TlTabs *tabs);
const char *tl_tabs_current_title(const TlTabs *tabs);
/* Both also give the table the keyboard. They do nothing if there is no such tab. */
void tl_tabs_show(TlTabs *tabs, guint index);
void tl_tabs_show_report(TlTabs *tabs, const TlReport *report);
