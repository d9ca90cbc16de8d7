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
    /* In place of selecting a row's thread and time; may be NULL. */
    void (*chosen)(TlTableView *view, guint row);
    gpointer owner;
    GtkWidget *body;        /* holds @paned; hide it to show something else */
    GtkWidget *paned;       /* the grid is its start child; its end is free */
    GtkWidget *range_label; /* among the tools, if there are choices */
    gboolean hides_empty_columns;
    const char *when_empty; /* what to say of a table that has no rows */

    /* Private. */
    GtkWidget *preface, *note, *placeholder;
    GArray *sorted, *shown; /* indexes into @table */
    guint8 *flags;
    guint32 hidden;
    GHashTable *toggled; /* the keys of rows that differ from @unfolded */
    gboolean unfolded;
};

TlTableView *tl_table_view_new(TlSession *session, const char *id, const char *name);
/* Adds the tools of a tab that shows reports. @on_choice gets @data when the user picks another. */
void tl_table_view_add_choices(TlTableView *view, const TlTabKind *kind, GCallback on_choice,
                               gpointer data);
/* Empties the view, to show @choice next. */
void tl_table_view_choose(TlTableView *view, const TlTabChoice *choice);
/* Says among the tools which range the table is of: the selection as it is now. */
void tl_table_view_name_range(TlTableView *view);
/* Takes @table, which may be NULL, and @sorted: its rows in the grid's order, or NULL to sort. */
void tl_table_view_show(TlTableView *view, TlTable *table, GArray *sorted);
/* A sentence under the table, or in its middle if it is empty, in place of its own note. */
void tl_table_view_say(TlTableView *view, const char *text);
/* The same for a query that failed. After Cancel, it offers to try again. */
void tl_table_view_say_error(TlTableView *view, const GError *error);
/* Selects the row with the key and process of @row, or else the first, and brings it into view. */
void tl_table_view_select(TlTableView *view, const TlRow *row);
/* Unfolds the first row, its first child, and so on while they hold much of the sorted amount. */
void tl_table_view_unfold_first(TlTableView *view);
/* The selected row of @table, or -1. */
int tl_table_view_cursor(const TlTableView *view);
/* As tl_table_sorted_rows(), where a negative @column keeps the table's order. */
GArray *tl_table_view_sort(const TlTable *table, int column, gboolean descending);
