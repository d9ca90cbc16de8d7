/* Where a grid's rows and columns are, and what their cells say. Painting, input and the screen
 * reader all go by this. Rows are numbered as shown, and lengths are in pixels. */
#pragma once

#include "paint/text.h"
#include "views/grid-page.h"

enum { TL_GRID_PADDING = 7 };

typedef struct {
    TlGridPage page;
    const TlFont *font;
    int width, height;
    int header_height, row_height;
    guint64 top;            /* the first row in view */
    int left;               /* how far it is scrolled sideways */
    guint64 cursor, anchor; /* the two ends of the selected rows, or TL_NO_ROW */
    int sort_column;        /* or -1 */
    gboolean descending, all_columns;
    int text_width; /* the most that a column other than the last takes, at the usual font size */
    int widths[TL_GRID_MAX_COLUMNS];
    guint32 resized; /* a bit for each column whose width the user set */
} TlGridLayout;

/* Fits the rows to the font, and widens the columns to the text in view. Columns never narrow, so
 * that they do not jitter while scrolling. */
void tl_grid_layout_fit(TlGridLayout *layout, const TlFont *font);
void tl_grid_layout_forget_widths(TlGridLayout *layout);

/* How many whole rows fit; at least 1. */
guint tl_grid_layout_rows_in_view(const TlGridLayout *layout);
/* TL_NO_ROW over the header and below the last row. */
guint64 tl_grid_layout_row_at(const TlGridLayout *layout, double y);
gboolean tl_grid_layout_is_selected(const TlGridLayout *layout, guint64 row);

/* 0 if the column is hidden. */
int tl_grid_layout_column_width(const TlGridLayout *layout, guint column);
int tl_grid_layout_full_width(const TlGridLayout *layout);
/* The column at @x, or -1; @right gets its right edge. */
int tl_grid_layout_column_at(const TlGridLayout *layout, double x, double *right);

/* In both, @row must be on the page. */
char *tl_grid_layout_text(const TlGridLayout *layout, guint64 row, guint column);
int tl_grid_layout_indent(const TlGridLayout *layout, guint64 row, guint column);
