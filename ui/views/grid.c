#include "views/grid.h"

#include "paint/text.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MAX_TEXT_WIDTH = 300, MAX_LAST_WIDTH = 4000, MAX_CELL_BYTES = 1000, SORT_MARK = 10 };

guint64 tl_grid_top(const TlGrid *grid)
{
    return (guint64)(gtk_adjustment_get_value(grid->vertical) + 0.5);
}

guint tl_grid_rows_in_view(const TlGrid *grid)
{
    return (guint)MAX((gtk_widget_get_height(grid->area) - TL_GRID_HEADER) / TL_GRID_ROW, 1);
}

int tl_grid_table_row(const TlGrid *grid, guint64 row)
{
    const TlGridPage *page = &grid->page;
    if (row < page->first || row - page->first >= page->count)
        return -1;
    return (int)(page->order ? page->order[row - page->first] : row - page->first);
}

gboolean tl_grid_selection(const TlGrid *grid, guint64 *first, guint64 *count)
{
    *first = MIN(grid->cursor, grid->anchor);
    *count = MAX(grid->cursor, grid->anchor) - *first + 1;
    return grid->cursor != TL_NO_ROW;
}

static gboolean is_hidden(const TlGrid *grid, guint column)
{
    return grid->page.hidden >> column & 1 ||
           (grid->columns[column].minor && !tl_look_get_all_columns(grid->session->look));
}

guint32 tl_grid_empty_columns(const TlTable *table)
{
    guint32 empty = 0;
    for (guint column = 1; column < MIN(table->n_columns, TL_GRID_MAX_COLUMNS); column++) {
        guint row = 0;
        while (row < table->rows->len &&
               !tl_cell_is_known(table->columns[column].type, tl_table_cells(table, row)[column]))
            row++;
        empty |= (guint32)(row > 0 && row == table->rows->len) << column;
    }
    return empty;
}

int tl_grid_column_width(const TlGrid *grid, guint column)
{
    if (!grid->page.table || column >= MIN(grid->page.table->n_columns, TL_GRID_MAX_COLUMNS))
        return 0;
    return is_hidden(grid, column) ? 0 : grid->widths[column];
}

char *tl_grid_cell_text(const TlGrid *grid, guint table_row, guint column)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tl_append_cell(text, grid->columns[column].type,
                   tl_table_cells(grid->page.table, table_row)[column]);
    return g_utf8_make_valid(text->str, (gssize)MIN(text->len, MAX_CELL_BYTES));
}

static int indent_of(const TlGrid *grid, guint table_row, guint column)
{
    const TlTable *table = grid->page.table;
    return table->is_tree && column == 0
               ? (int)(MIN(tl_table_row(table, table_row)->depth, TL_GRID_MAX_INDENTS) + 1) *
                     TL_GRID_INDENT
               : 0;
}

/* Columns only ever widen, to what has been in view, so that they do not jitter. */
static void widen_columns(TlGrid *grid)
{
    const TlTable *table = grid->page.table;
    guint64 top = tl_grid_top(grid);
    guint end = table ? MIN(table->n_columns, TL_GRID_MAX_COLUMNS) : 0;
    while (end > 0 && is_hidden(grid, end - 1))
        end--;
    for (guint column = 0; column < end; column++) {
        if (grid->resized >> column & 1 || is_hidden(grid, column))
            continue;
        int width = tl_text_width(tl_font_standard(), _(grid->columns[column].title)) + SORT_MARK;
        for (guint64 row = top; row <= top + tl_grid_rows_in_view(grid); row++) {
            int index = tl_grid_table_row(grid, row);
            if (index < 0)
                continue;
            g_autofree char *text = tl_grid_cell_text(grid, (guint)index, column);
            int wanted = MIN(tl_text_width(tl_font_standard(), text),
                             column + 1 == end ? MAX_LAST_WIDTH : grid->text_width);
            width = MAX(width, wanted + indent_of(grid, (guint)index, column));
        }
        grid->widths[column] = MAX(grid->widths[column], width + 2 * TL_GRID_PADDING);
    }
}

void tl_grid_update_scrolling(TlGrid *grid)
{
    double rows = tl_grid_rows_in_view(grid), page = gtk_widget_get_width(grid->area), width = 0;
    gtk_adjustment_configure(grid->vertical, gtk_adjustment_get_value(grid->vertical), 0,
                             MAX((double)grid->page.total, rows), 1, rows, rows);
    widen_columns(grid);
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++)
        width += tl_grid_column_width(grid, column);
    gtk_adjustment_configure(grid->horizontal, gtk_adjustment_get_value(grid->horizontal), 0,
                             MAX(width, page), 40, page, page);
    gtk_widget_set_visible(grid->horizontal_bar, page > 0 && width > page);
    gtk_widget_queue_draw(grid->area);
}

void tl_grid_set_page(TlGrid *grid, TlGridPage page)
{
    if (!page.table || page.table->columns != grid->columns) {
        memset(grid->widths, 0, sizeof grid->widths);
        grid->resized = 0;
    }
    grid->page = page;
    grid->columns = page.table ? page.table->columns : NULL;
    if (grid->cursor >= page.total || grid->anchor >= page.total)
        tl_grid_set_cursor(grid, TL_NO_ROW);
    tl_grid_update_scrolling(grid);
}

void tl_grid_set_cursor(TlGrid *grid, guint64 row)
{
    grid->cursor = grid->anchor = row;
    gtk_widget_queue_draw(grid->area);
}

void tl_grid_scroll_to(TlGrid *grid, guint64 top)
{
    gtk_adjustment_set_value(grid->vertical, (double)top);
}

static void draw_triangle(cairo_t *cr, double x, double y, double dx, double dy)
{
    cairo_move_to(cr, x + 3 * dx, y + 3 * dy);
    cairo_line_to(cr, x - 2 * dx - 4 * dy, y - 2 * dy - 4 * dx);
    cairo_line_to(cr, x - 2 * dx + 4 * dy, y - 2 * dy + 4 * dx);
    cairo_fill(cr);
}

/* Text starts at the left, and numbers end at the right. Returns where it begins. */
static int draw_aligned(cairo_t *cr, TlColor color, const char *text, TlColumnType type, int left,
                        int right, double y)
{
    int x =
        type == TL_COLUMN_TEXT ? left : MAX(left, right - tl_text_width(tl_font_standard(), text));
    tl_text_draw(cr, tl_font_standard(), color, text, x, y, right - x);
    return x;
}

static void draw_header(cairo_t *cr, const TlGrid *grid, const TlPalette *palette, int width)
{
    tl_fill(cr, palette->line, 1, 0, TL_GRID_HEADER - 1, width, 1);
    int x = -(int)gtk_adjustment_get_value(grid->horizontal);
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int right = x + tl_grid_column_width(grid, column);
        if (right == x)
            continue;
        gboolean sorted = (int)column == grid->sort_column;
        const char *title = _(grid->columns[column].title);
        TlColumnType type = grid->columns[column].type;
        int left = draw_aligned(cr, sorted ? palette->text : palette->dim_text, title, type,
                                x + TL_GRID_PADDING, right - TL_GRID_PADDING, TL_GRID_HEADER / 2.0);
        if (sorted)
            draw_triangle(cr,
                          type == TL_COLUMN_TEXT
                              ? left + tl_text_width(tl_font_standard(), title) + 8
                              : left - 8,
                          TL_GRID_HEADER / 2.0, 0, grid->descending ? 1 : -1);
        tl_fill(cr, palette->line, 1, right - 1, 5, 1, TL_GRID_HEADER - 10);
        x = right;
    }
}

/* Paths differ at their ends, so it is their first folders that give way. */
static char *shorten_path(const char *path, int width)
{
    char *shown = g_strdup(path);
    for (const char *rest = path; *rest && tl_text_width(tl_font_standard(), shown) > width &&
                                  (rest = strchr(rest + 1, '/'));) {
        g_free(shown);
        shown = g_strconcat("…", rest, NULL);
    }
    return shown;
}

static void draw_row(cairo_t *cr, const TlGrid *grid, const TlPalette *palette, guint index,
                     int top)
{
    guint8 flags = grid->page.flags ? grid->page.flags[index] : 0;
    double y = top + TL_GRID_ROW / 2.0;
    int x = -(int)gtk_adjustment_get_value(grid->horizontal);
    if (flags & TL_GRID_HIT)
        tl_fill(cr, palette->hit, 1, 0, top + 1, 3, TL_GRID_ROW - 2);
    if (flags & (TL_GRID_FOLDED | TL_GRID_UNFOLDED)) {
        tl_set_color(cr, palette->dim_text, 1);
        draw_triangle(cr, x + indent_of(grid, index, 0) - 2, y, (flags & TL_GRID_FOLDED) != 0,
                      (flags & TL_GRID_UNFOLDED) != 0);
    }
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int right = x + tl_grid_column_width(grid, column);
        if (right == x)
            continue;
        g_autofree char *text = tl_grid_cell_text(grid, index, column);
        g_autofree char *path = g_str_equal(grid->columns[column].name, "path")
                                    ? shorten_path(text, right - x - 2 * TL_GRID_PADDING)
                                    : NULL;
        draw_aligned(cr, palette->text, path ? path : text, grid->columns[column].type,
                     x + TL_GRID_PADDING + indent_of(grid, index, column), right - TL_GRID_PADDING,
                     y);
        x = right;
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TlGrid *grid = data;
    const TlPalette *palette = tl_palette(tl_look_get_dark(grid->session->look));
    tl_fill(cr, palette->background, 1, 0, 0, width, height);
    if (!grid->page.table)
        return;
    draw_header(cr, grid, palette, width);
    guint64 first = 0, count = 0, row = tl_grid_top(grid);
    gboolean has_selection = tl_grid_selection(grid, &first, &count);
    for (int top = TL_GRID_HEADER; top < height && row < grid->page.total;
         top += TL_GRID_ROW, row++) {
        if (has_selection && row >= first && row - first < count)
            tl_fill(cr, palette->accent, 0.22, 0, top, width, TL_GRID_ROW);
        else if (row % 2)
            tl_fill(cr, palette->stripe, 1, 0, top, width, TL_GRID_ROW);
        int index = tl_grid_table_row(grid, row);
        if (index >= 0)
            draw_row(cr, grid, palette, (guint)index, top);
    }
}

static gboolean follow_view(gpointer data)
{
    TlGrid *grid = data;
    grid->idle = 0;
    tl_grid_update_scrolling(grid);
    if (grid->class->scrolled)
        grid->class->scrolled(grid->owner);
    return G_SOURCE_REMOVE;
}

/* Not at once: a resize comes during layout, and a scroll perhaps from the owner itself. */
static void on_view_changed(TlGrid *grid)
{
    if (!grid->idle)
        grid->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_view, grid, NULL);
}

static void clear_grid(gpointer data)
{
    g_clear_handle_id(&((TlGrid *)data)->idle, g_source_remove);
}

TlGrid *tl_grid_new(TlSession *session, const TlGridClass *class, gpointer owner, const char *id,
                    const char *name)
{
    TlGrid *grid = g_malloc0(sizeof *grid);
    *grid = (TlGrid){
        .area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID,
                             "name", id, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE,
                             "content-height", TL_GRID_HEADER + TL_GRID_ROW, NULL),
        .cursor = TL_NO_ROW,
        .anchor = TL_NO_ROW,
        .sort_column = -1,
        .text_width = MAX_TEXT_WIDTH,
        .session = session,
        .class = class,
        .owner = owner,
        .vertical = gtk_adjustment_new(0, 0, 0, 0, 0, 0),
        .horizontal = gtk_adjustment_new(0, 0, 0, 0, 0, 0),
    };
    g_object_set_data(G_OBJECT(grid->area), "grid", grid);
    tl_widget_set_name(grid->area, name);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(grid->area), draw, grid, NULL);
    g_signal_connect_swapped(grid->area, "resize", G_CALLBACK(on_view_changed), grid);
    g_signal_connect_swapped(grid->vertical, "value-changed", G_CALLBACK(on_view_changed), grid);
    g_signal_connect_swapped(grid->horizontal, "value-changed", G_CALLBACK(on_view_changed), grid);
    grid->horizontal_bar = gtk_scrollbar_new(GTK_ORIENTATION_HORIZONTAL, grid->horizontal);
    GtkWidget *rows =
        tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, grid->area, grid->horizontal_bar, NULL);
    grid->widget = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, "grid", rows,
                              tl_scrollbar_new(grid->vertical), NULL);
    tl_grid_add_input(grid);
    tl_widget_own(grid->widget, session, grid, clear_grid);
    tl_widget_follow(grid->widget, session->look, "notify", G_CALLBACK(tl_grid_update_scrolling),
                     grid);
    return grid;
}
