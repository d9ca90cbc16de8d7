/* The tables under the timeline. */
#pragma once

#include "views/tab.h"

typedef struct {
    GtkWidget *widget;
    TlTab **tabs;

    /* Private. */
    GtkWidget *tools;
} TlTabs;

TlTabs *tl_tabs_new(TlSession *session);
TlTab *tl_tabs_current(const TlTabs *tabs);
const char *tl_tabs_current_title(const TlTabs *tabs);
/* The tab that has a report among its choices. */
guint tl_tabs_index_of(const char *report);
/* The part of the window's height that the current tab needs; 0 if any will do. */
double tl_tabs_room(const TlTabs *tabs);
/* Both also give the table the keyboard. An index or a report's name that no tab has is ignored. */
void tl_tabs_show(TlTabs *tabs, guint index);
void tl_tabs_show_report(TlTabs *tabs, const char *report);
/* Chooses a report within its tab, and returns that tab without going to it. */
guint tl_tabs_choose_report(TlTabs *tabs, const char *report);
