/* The row of tabs under the timeline, with the current tab and its toolbar.
 *
 * Property: "current". */
#pragma once

#include "findings/ranked.h"
#include "views/tab.h"

#define TL_TYPE_TABS (tl_tabs_get_type())
G_DECLARE_FINAL_TYPE(TlTabs, tl_tabs, TL, TABS, TlView)

/* With the tabs of tab-list.c. */
TlTabs *tl_tabs_new(TlSession *session);
/* Adds a tab of that type at the end. */
TlTab *tl_tabs_add(TlTabs *self, GType type);
/* Also makes it the current one. */
void tl_tabs_put_first(TlTabs *self, TlTab *tab);
/* At least one tab must remain. */
void tl_tabs_close(TlTabs *self, TlTab *tab);

TlTab *tl_tabs_get_current(TlTabs *self);
void tl_tabs_set_current(TlTabs *self, TlTab *tab);
/* The tab that has a report among its choices, or NULL. */
TlTab *tl_tabs_find(TlTabs *self, const char *report);
/* The same, and chooses the report within that tab without going to it. */
TlTab *tl_tabs_choose_report(TlTabs *self, const char *report);

/* Both go to a tab and give it the keyboard; they do nothing if there is no such tab. @index counts
 * the tabs that are not hidden. */
void tl_tabs_show(TlTabs *self, guint index);
void tl_tabs_show_report(TlTabs *self, const char *report);
/* Shows the table that has @evidence, and its moment on the timeline. The keyboard stays. */
void tl_tabs_show_evidence(TlTabs *self, const TlEvidence *evidence);
/* As tl_tabs_show_report(), by the id of a tab's class. */
void tl_tabs_show_named(TlTabs *self, const char *id);
