/* The base of the tabs whose table is all in memory. It links the rows to the timeline.
 *
 * A subclass's template reaches the TlTableView as the internal child "view". */
#pragma once

#include "views/tab.h"
#include "views/table-view.h"

#define TL_TYPE_TABLE_TAB (tl_table_tab_get_type())
G_DECLARE_DERIVABLE_TYPE(TlTableTab, tl_table_tab, TL, TABLE_TAB, TlTab)

struct _TlTableTabClass {
    TlTabClass parent_class;
    /* @index is a row of the view's table. By default, choosing a row selects its thread or CPU,
     * and activating it goes to its time. */
    void (*row_chosen)(TlTableTab *self, guint index);
    void (*row_activated)(TlTableTab *self, guint index);
    /* The first items of the grid's context menu. May be NULL. */
    GMenu *(*menu_new)(void);
};

TlTableView *tl_table_tab_get_view(gpointer tab);
/* Empties the view, and sets the order in which the tab's present choice is first shown. */
void tl_table_tab_reset(TlTableTab *self);
/* Orders the next table by the chosen report's column of that name, largest first. With NULL, the
 * report's own order stays. */
void tl_table_tab_sort_by(TlTableTab *self, const char *column);
