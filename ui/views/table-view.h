/* A tab for a table that is all in memory: sorts it, folds it and links its rows to the timeline.
 */
#pragma once

#include "views/tab.h"

typedef struct TlTableView TlTableView;
struct TlTableView {
    TlTab tab;
    TlSession *session;
    TlTable *table; /* or NULL */
    /* Enter or a double click on a row of @table; may be NULL. */
    void (*activated)(TlTableView *view, guint row);
    const char *when_empty; /* what to say of a table that has no rows and no note */

    /* Private. */
    GtkWidget *note;
    GArray *sorted, *shown; /* indexes into @table */
    guint8 *flags;
    GHashTable *toggled; /* the keys of rows that differ from @unfolded */
    gboolean unfolded;
};

TlTableView *tl_table_view_new(TlSession *session, const char *id, const char *name);
/* Takes @table, which may be NULL, and @sorted: its rows in the grid's order, or NULL to sort. */
void tl_table_view_show(TlTableView *view, TlTable *table, GArray *sorted);
/* A sentence under the table, in place of its own note. */
void tl_table_view_say(TlTableView *view, const char *text);
/* The selected row of @table, or -1. */
int tl_table_view_cursor(const TlTableView *view);
/* As tl_table_sorted_rows(), where a negative @column keeps the table's order. */
GArray *tl_table_view_sort(const TlTable *table, int column, gboolean descending);
