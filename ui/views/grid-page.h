/* The rows that a grid is given to show. */
#pragma once

#include "report/table.h"

enum { TL_GRID_MAX_COLUMNS = 32 };
#define TL_NO_ROW G_MAXUINT64

typedef enum { TL_GRID_FOLDED = 1, TL_GRID_UNFOLDED = 2, TL_GRID_HIT = 4 } TlGridFlags;

/* Rows @first to @first + @count, of @total. The page borrows its memory. */
typedef struct {
    const TlTable *table;
    const guint32 *order; /* indexes into @table; NULL for its own order */
    const guint8 *flags;  /* TlGridFlags by index into @table, or NULL */
    guint64 first, total;
    guint count;
    guint32 hidden; /* a bit for each column to leave out */
    /* By column, the value that fills a cell with its bar, or 0 for no bars. May be NULL. */
    const gint64 *full_bars;
} TlGridPage;

/* The index into the page's table, or -1 if the row is not on the page. */
static inline int tl_grid_page_index(const TlGridPage *page, guint64 row)
{
    if (row < page->first || row - page->first >= page->count)
        return -1;
    return (int)(page->order ? page->order[row - page->first] : row - page->first);
}

static inline TlGridFlags tl_grid_page_flags(const TlGridPage *page, guint64 row)
{
    int index = tl_grid_page_index(page, row);
    return index >= 0 && page->flags ? page->flags[index] : 0;
}
