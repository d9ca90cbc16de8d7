#include "views/grid-layout.h"

#include "paint/text.h"

#include <glib/gi18n.h>

enum { HEADER_HEIGHT = 24, ROW_HEIGHT = 20, INDENT = 14, MAX_INDENTS = 48, SORT_MARK = 10 };
enum { MAX_LIST_WIDTH = 130, MAX_LAST_WIDTH = 4000, MAX_CELL_BYTES = 1000 };

guint tl_grid_layout_rows_in_view(const TlGridLayout *layout)
{
    return (guint)MAX((layout->height - layout->header_height) / layout->row_height, 1);
}

guint64 tl_grid_layout_row_at(const TlGridLayout *layout, double y)
{
    if (y < layout->header_height)
        return TL_NO_ROW;
    guint64 row = layout->top + (guint64)(y - layout->header_height) / (guint)layout->row_height;
    return row < layout->page.total ? row : TL_NO_ROW;
}

gboolean tl_grid_layout_is_selected(const TlGridLayout *layout, guint64 row)
{
    return row >= MIN(layout->cursor, layout->anchor) && row <= MAX(layout->cursor, layout->anchor);
}

static gboolean is_shown(const TlGridLayout *layout, guint column)
{
    const TlTable *table = layout->page.table;
    return table && column < MIN(table->n_columns, TL_GRID_MAX_COLUMNS) &&
           !(layout->page.hidden >> column & 1) &&
           (layout->all_columns || !tl_table_column_is_minor(table, column));
}

int tl_grid_layout_column_width(const TlGridLayout *layout, guint column)
{
    return is_shown(layout, column) ? layout->widths[column] : 0;
}

int tl_grid_layout_full_width(const TlGridLayout *layout)
{
    int width = 0;
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++)
        width += tl_grid_layout_column_width(layout, column);
    return width;
}

int tl_grid_layout_column_at(const TlGridLayout *layout, double x, double *right)
{
    *right = -layout->left;
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int width = tl_grid_layout_column_width(layout, column);
        *right += width;
        if (x < *right && width > 0)
            return (int)column;
    }
    return -1;
}

char *tl_grid_layout_text(const TlGridLayout *layout, guint64 row, guint column)
{
    const TlTable *table = layout->page.table;
    g_autoptr(GString) text = g_string_new(NULL);
    guint index = (guint)tl_grid_page_index(&layout->page, row);
    tl_append_cell(text, tl_table_shown_type(table, index, column),
                   tl_table_cells(table, index)[column]);
    return g_utf8_make_valid(text->str, (gssize)MIN(text->len, MAX_CELL_BYTES));
}

int tl_grid_layout_indent(const TlGridLayout *layout, guint64 row, guint column)
{
    const TlTable *table = layout->page.table;
    if (!table->is_tree || column > 0)
        return 0;
    guint32 depth = tl_table_row(table, (guint)tl_grid_page_index(&layout->page, row))->depth;
    return (int)(MIN(depth, MAX_INDENTS) + 1) * INDENT;
}

void tl_grid_layout_forget_widths(TlGridLayout *layout)
{
    memset(layout->widths, 0, sizeof layout->widths);
    layout->resized = 0;
}

static void widen_column(TlGridLayout *layout, guint column, int max_text_width)
{
    int width =
        tl_text_width(layout->font, _(layout->page.table->columns[column].title)) + SORT_MARK;
    guint64 last = layout->top + tl_grid_layout_rows_in_view(layout);
    for (guint64 row = layout->top; row <= last; row++) {
        if (tl_grid_page_index(&layout->page, row) < 0)
            continue;
        g_autofree char *text = tl_grid_layout_text(layout, row, column);
        int wanted = MIN(tl_text_width(layout->font, text), max_text_width);
        width = MAX(width, wanted + tl_grid_layout_indent(layout, row, column));
    }
    layout->widths[column] = MAX(layout->widths[column], width + 2 * TL_GRID_PADDING);
}

static int most_text_width(const TlGridLayout *layout, guint column, gboolean is_last)
{
    if (layout->page.table->columns[column].is_list)
        return tl_font_scale(layout->font, MAX_LIST_WIDTH);
    return is_last ? MAX_LAST_WIDTH : tl_font_scale(layout->font, layout->text_width);
}

void tl_grid_layout_fit(TlGridLayout *layout, const TlFont *font)
{
    if (font != layout->font)
        tl_grid_layout_forget_widths(layout);
    layout->font = font;
    layout->header_height = tl_font_scale(layout->font, HEADER_HEIGHT);
    layout->row_height = tl_font_scale(layout->font, ROW_HEIGHT);
    guint end = TL_GRID_MAX_COLUMNS;
    while (end > 0 && !is_shown(layout, end - 1))
        end--;
    for (guint column = 0; column < end; column++)
        if (is_shown(layout, column) && !(layout->resized >> column & 1))
            widen_column(layout, column, most_text_width(layout, column, column + 1 == end));
}
