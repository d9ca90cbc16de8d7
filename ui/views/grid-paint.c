#include "views/grid-paint.h"

#include "paint/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* It points along (@dx, @dy). */
static void draw_triangle(cairo_t *cr, double x, double y, double dx, double dy)
{
    cairo_move_to(cr, x + 3 * dx, y + 3 * dy);
    cairo_line_to(cr, x - 2 * dx - 4 * dy, y - 2 * dy - 4 * dx);
    cairo_line_to(cr, x - 2 * dx + 4 * dy, y - 2 * dy + 4 * dx);
    cairo_fill(cr);
}

/* Text starts at the left, and numbers end at the right. Returns where it begins. */
static int draw_aligned(cairo_t *cr, const TlGridLayout *layout, TlColor color, const char *text,
                        TlColumnType type, int left, int right, double y)
{
    int x = type == TL_COLUMN_TEXT ? left : MAX(left, right - tl_text_width(layout->font, text));
    tl_text_draw(cr, layout->font, color, text, x, y, right - x);
    return x;
}

static void draw_header(cairo_t *cr, const TlGridLayout *layout, const TlPalette *palette)
{
    int height = layout->header_height, x = -layout->left;
    tl_fill(cr, palette->line, 1, 0, height - 1, layout->width, 1);
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int right = x + tl_grid_layout_column_width(layout, column);
        if (right == x)
            continue;
        gboolean sorted = (int)column == layout->sort_column;
        const char *title = _(layout->page.table->columns[column].title);
        TlColumnType type = layout->page.table->columns[column].type;
        int left = draw_aligned(cr, layout, sorted ? palette->text : palette->dim_text, title, type,
                                x + TL_GRID_PADDING, right - TL_GRID_PADDING, height / 2.0);
        if (sorted)
            draw_triangle(cr,
                          type == TL_COLUMN_TEXT ? left + tl_text_width(layout->font, title) + 8
                                                 : left - 8,
                          height / 2.0, 0, layout->descending ? 1 : -1);
        tl_fill(cr, palette->line, 1, right - 1, 5, 1, height - 10);
        x = right;
    }
}

/* Drops leading folders until the path fits, since its end tells the most. */
static char *shorten_path(const TlGridLayout *layout, const char *path, int width)
{
    char *shown = g_strdup(path);
    for (const char *rest = path;
         *rest && tl_text_width(layout->font, shown) > width && (rest = strchr(rest + 1, '/'));) {
        g_free(shown);
        shown = g_strconcat("…", rest, NULL);
    }
    return shown;
}

/* From the middle of its cell: to the right and red for growth, else blue. */
static void draw_bar(cairo_t *cr, TlCell cell, int left, int right, int top, int height)
{
    enum { GROWTH_COLOR = 0xe0605c, FALL_COLOR = 0x5c9ce0 };
    if (!tl_cell_is_known(TL_COLUMN_REAL, cell))
        return;
    int middle = (left + right) / 2, length = (int)(ABS(cell.real) / 100 * (right - middle)) + 1;
    tl_fill(cr, cell.real > 0 ? GROWTH_COLOR : FALL_COLOR, 1,
            cell.real > 0 ? middle : middle - length, top + height / 4.0, length, height / 2.0);
}

/* Behind a cost's number, from the left. */
static void draw_share(cairo_t *cr, const TlGridLayout *layout, const TlPalette *palette,
                       guint64 row, guint column, int left, int top)
{
    const TlGridPage *page = &layout->page;
    gint64 full = page->full_bars ? page->full_bars[column] : 0;
    gint64 value = tl_table_cells(page->table, (guint)tl_grid_page_index(page, row))[column].number;
    if (full > 0 && value > 0)
        tl_fill(cr, palette->accent, 0.25, left + 2, top + 3,
                ceil((layout->widths[column] - 4) * MIN((double)value / (double)full, 1)),
                layout->row_height - 6);
}

static void draw_row(cairo_t *cr, const TlGridLayout *layout, const TlPalette *palette, guint64 row,
                     int top)
{
    TlGridFlags flags = tl_grid_page_flags(&layout->page, row);
    double y = top + layout->row_height / 2.0;
    int x = -layout->left;
    if (flags & TL_GRID_HIT)
        tl_fill(cr, palette->hit, 1, 0, top + 1, 3, layout->row_height - 2);
    if (flags & (TL_GRID_FOLDED | TL_GRID_UNFOLDED)) {
        tl_set_color(cr, palette->dim_text, 1);
        draw_triangle(cr, x + tl_grid_layout_indent(layout, row, 0) - 2, y,
                      (flags & TL_GRID_FOLDED) != 0, (flags & TL_GRID_UNFOLDED) != 0);
    }
    for (guint index = 0; index < TL_GRID_MAX_COLUMNS; index++) {
        int right = x + tl_grid_layout_column_width(layout, index);
        if (right == x)
            continue;
        const TlColumn *column = &layout->page.table->columns[index];
        if (column->is_bar) {
            draw_bar(cr,
                     tl_table_cells(layout->page.table,
                                    (guint)tl_grid_page_index(&layout->page, row))[index],
                     x + TL_GRID_PADDING, right - TL_GRID_PADDING, top, layout->row_height);
            x = right;
            continue;
        }
        draw_share(cr, layout, palette, row, index, x, top);
        g_autofree char *text = tl_grid_layout_text(layout, row, index);
        g_autofree char *path =
            column->is_path ? shorten_path(layout, text, right - x - 2 * TL_GRID_PADDING) : NULL;
        draw_aligned(cr, layout, palette->text, path ? path : text, column->type,
                     x + TL_GRID_PADDING + tl_grid_layout_indent(layout, row, index),
                     right - TL_GRID_PADDING, y);
        x = right;
    }
}

void tl_grid_paint(cairo_t *cr, const TlGridLayout *layout, const TlPalette *palette)
{
    tl_fill(cr, palette->background, 1, 0, 0, layout->width, layout->height);
    if (!layout->page.table)
        return;
    draw_header(cr, layout, palette);
    guint64 row = layout->top;
    for (int top = layout->header_height; top < layout->height && row < layout->page.total;
         top += layout->row_height, row++) {
        if (tl_grid_layout_is_selected(layout, row))
            tl_fill(cr, palette->accent, 0.22, 0, top, layout->width, layout->row_height);
        else if (row % 2)
            tl_fill(cr, palette->stripe, 1, 0, top, layout->width, layout->row_height);
        if (tl_grid_page_index(&layout->page, row) >= 0)
            draw_row(cr, layout, palette, row, top);
    }
}
