/* A grid for a table that is all in memory. It sorts, filters and folds the rows, and shows the
 * table's notes.
 *
 * Writable properties: "when-empty", what to say of a table without rows; "covers-selection", to
 * add that only a range was looked at; "hides-empty-columns"; "side", a widget to the right of the
 * grid; "grid-visible", FALSE to show only the notes.
 *
 * Signals, whose rows are indexes into the table:
 *   chosen (guint row)      by a click or an arrow key
 *   activated (guint row)   by Enter or a double click */
#pragma once

#include "views/grid.h"

#define TL_TYPE_TABLE_VIEW (tl_table_view_get_type())
G_DECLARE_FINAL_TYPE(TlTableView, tl_table_view, TL, TABLE_VIEW, GtkBox)

TlGrid *tl_table_view_get_grid(TlTableView *self);
/* May be NULL. */
const TlTable *tl_table_view_get_table(TlTableView *self);
/* Takes @table, which may be NULL, and @sorted: its rows in the grid's order, or NULL to sort. */
void tl_table_view_show(TlTableView *self, TlTable *table, GArray *sorted);
/* A sentence under the table, or in its middle if it is empty, in place of its own note. */
void tl_table_view_say(TlTableView *self, const char *text);
/* The same for a query that failed. After Cancel, it offers to try again. */
void tl_table_view_say_error(TlTableView *self, const GError *error);
/* A copy of @count rows as shown; NULL if there is no table. */
TlTable *tl_table_view_copy_rows(TlTableView *self, guint64 first, guint64 count);

/* The selected row of the table, or -1. */
int tl_table_view_cursor(TlTableView *self);
/* Selects the row with the key and process of @row, or else the first, and brings it into view. */
void tl_table_view_select(TlTableView *self, const TlRow *row);
/* Shows only the rows that match, in this table and later ones; see report/row-filter.h. */
void tl_table_view_filter(TlTableView *self, const char *text);
void tl_table_view_fold_all(TlTableView *self, gboolean fold);
/* Unfolds the first row, its first child, and so on while they hold much of the sorted amount. */
void tl_table_view_unfold_first(TlTableView *self);

/* As tl_table_sorted_rows(), where a negative @column keeps the table's order. On any thread. */
GArray *tl_table_view_sort(const TlTable *table, int column, gboolean descending);
