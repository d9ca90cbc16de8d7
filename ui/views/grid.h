/* The one table widget. It holds only a page of rows and draws only those in view, so that a
 * hundred million cost no more than ten; GtkColumnView's height overflows before that. */
#pragma once

#include "report/table.h"
#include "session/session.h"

#include <gtk/gtk.h>

enum { TL_GRID_HEADER = 24, TL_GRID_ROW = 20, TL_GRID_MAX_COLUMNS = 32 };
enum { TL_GRID_PADDING = 7, TL_GRID_INDENT = 14, TL_GRID_MAX_INDENTS = 48 };
#define TL_NO_ROW G_MAXUINT64

typedef enum { TL_GRID_FOLDED = 1, TL_GRID_UNFOLDED = 2, TL_GRID_HIT = 4 } TlGridFlags;

/* Rows @first to @first + @count, of @total. The owner keeps the memory. */
typedef struct {
    const TlTable *table;
    const guint32 *order; /* indexes into @table; NULL for its own order */
    const guint8 *flags;  /* TlGridFlags by index into @table, or NULL */
    guint64 first, total;
    guint count;
    guint32 hidden; /* a bit for each column to leave out */
} TlGridPage;

/* Each may be NULL. Rows are numbered as shown. */
typedef struct {
    void (*scrolled)(gpointer owner);
    void (*chosen)(gpointer owner, guint64 row);
    void (*activated)(gpointer owner, guint64 row);
    void (*fold)(gpointer owner, guint64 row);
    void (*sort)(gpointer owner, guint column);
} TlGridClass;

typedef struct {
    GtkWidget *widget, *area;
    TlGridPage page;
    guint64 cursor, anchor; /* the two ends of the selected rows, or TL_NO_ROW */
    int sort_column;        /* or -1 */
    gboolean descending;
    int text_width; /* the most that a column takes unasked, except the last */

    /* Private. */
    TlSession *session;
    const TlGridClass *class;
    gpointer owner;
    GtkAdjustment *vertical, *horizontal; /* in rows, and in pixels */
    GtkWidget *horizontal_bar;
    const TlColumn *columns;
    int widths[TL_GRID_MAX_COLUMNS];
    guint32 resized; /* a bit for each column whose width the user set */
    int dragged_column, dragged_width;
    guint idle;
} TlGrid;

TlGrid *tl_grid_new(TlSession *session, const TlGridClass *class, gpointer owner, const char *id,
                    const char *name);
void tl_grid_set_page(TlGrid *grid, TlGridPage page);
/* A bit for each column after the first that has no known cell; none if there are no rows. */
guint32 tl_grid_empty_columns(const TlTable *table);
/* Selects one row, or TL_NO_ROW for none, without scrolling or telling the owner. */
void tl_grid_set_cursor(TlGrid *grid, guint64 row);
void tl_grid_scroll_to(TlGrid *grid, guint64 top);

guint64 tl_grid_top(const TlGrid *grid);
/* How many whole rows fit; at least 1. */
guint tl_grid_rows_in_view(const TlGrid *grid);
/* The index into the page's table, or -1 if the row is not on the page. */
int tl_grid_table_row(const TlGrid *grid, guint64 row);
/* The first selected row and their number; FALSE if there is none. */
gboolean tl_grid_selection(const TlGrid *grid, guint64 *first, guint64 *count);

/* Shared with grid-input.c. A hidden column's width is 0. */
int tl_grid_column_width(const TlGrid *grid, guint column);
char *tl_grid_cell_text(const TlGrid *grid, guint table_row, guint column);
void tl_grid_update_scrolling(TlGrid *grid);
void tl_grid_add_input(TlGrid *grid);
