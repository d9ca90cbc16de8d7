/* The table widget. It holds only a page of rows and draws only those in view, so a hundred million
 * rows cost no more than ten. GtkColumnView's height overflows long before that.
 *
 * Properties: "title" for screen readers; "all-columns", whether the minor columns show;
 * "text-width", the most that a column other than the last takes unasked; and, to read,
 * "cursor", "sort-column" and "descending".
 *
 * Signals tell what the user did. Rows are numbered as shown.
 *   scrolled ()               other rows are in view
 *   chosen (guint64 row)      by a click or an arrow key
 *   activated (guint64 row)   by Enter or a double click
 *   fold (guint64 row)        asks to fold or unfold the row
 *   sort (guint column)       asks to sort by the column, or to reverse the order */
#pragma once

#include "views/grid-page.h"

#include <gtk/gtk.h>

#define TL_TYPE_GRID (tl_grid_get_type())
G_DECLARE_FINAL_TYPE(TlGrid, tl_grid, TL, GRID, GtkWidget)

/* The page's memory must stay valid until the next call, or until the grid is disposed of. */
void tl_grid_set_page(TlGrid *self, TlGridPage page);
const TlGridPage *tl_grid_get_page(TlGrid *self);

/* Selects one row, or TL_NO_ROW for none. It neither scrolls nor emits "chosen". */
void tl_grid_set_cursor(TlGrid *self, guint64 row);
guint64 tl_grid_get_cursor(TlGrid *self);
/* The first selected row and their number; FALSE if there is none. */
gboolean tl_grid_get_selection(TlGrid *self, guint64 *first, guint64 *count);

/* Marks a column, or -1 for none, as the one that the rows are sorted by. */
void tl_grid_set_sort(TlGrid *self, int column, gboolean descending);
int tl_grid_get_sort_column(TlGrid *self);
gboolean tl_grid_get_descending(TlGrid *self);

/* The column that was last clicked, if it is shown; else the first that is, or -1. */
int tl_grid_get_clicked_column(TlGrid *self);

void tl_grid_scroll_to(TlGrid *self, guint64 top);
guint64 tl_grid_get_top(TlGrid *self);
/* How many whole rows fit; at least 1. */
guint tl_grid_get_rows_in_view(TlGrid *self);
/* The middle of a column, in the widget's coordinates. */
double tl_grid_get_column_x(TlGrid *self, guint column);
/* The middle of a row that is in view, in the widget's coordinates. */
double tl_grid_get_row_y(TlGrid *self, guint64 row);
