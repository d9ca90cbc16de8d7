/* The table widget's keys, pointer, tooltips and description for screen readers. */
#include "views/grid.h"

#include "paint/text.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum { EDGE_REACH = 4, MIN_COLUMN_WIDTH = 30, WHEEL_ROWS = 3 };

/* The column at @x, or -1; @right gets its right edge. */
static int column_at(const TlGrid *grid, double x, double *right)
{
    *right = -gtk_adjustment_get_value(grid->horizontal);
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        *right += tl_grid_column_width(grid, column);
        if (x < *right && tl_grid_column_width(grid, column) > 0)
            return (int)column;
    }
    return -1;
}

static int column_edge_at(const TlGrid *grid, double x, double y)
{
    double right = 0;
    int column = column_at(grid, x - EDGE_REACH, &right);
    return y < TL_GRID_HEADER && fabs(right - x) <= EDGE_REACH ? column : -1;
}

static guint64 row_at(const TlGrid *grid, double y)
{
    if (y < TL_GRID_HEADER)
        return TL_NO_ROW;
    guint64 row = tl_grid_top(grid) + (guint64)(y - TL_GRID_HEADER) / TL_GRID_ROW;
    return row < grid->page.total ? row : TL_NO_ROW;
}

static guint8 flags_of(const TlGrid *grid, guint64 row)
{
    int index = tl_grid_table_row(grid, row);
    return index >= 0 && grid->page.flags ? grid->page.flags[index] : 0;
}

static void describe_cursor(const TlGrid *grid)
{
    int index = tl_grid_table_row(grid, grid->cursor);
    g_autoptr(GString) description = g_string_new(NULL);
    for (guint column = 0; index >= 0 && column < TL_GRID_MAX_COLUMNS; column++) {
        g_autofree char *text = tl_grid_column_width(grid, column)
                                    ? tl_grid_cell_text(grid, (guint)index, column)
                                    : NULL;
        if (text && *text)
            g_string_append_printf(description, "%s: %s. ", _(grid->columns[column].title), text);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(grid->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description->str, -1);
}

static void choose(TlGrid *grid, guint64 row, gboolean extend)
{
    grid->cursor = row;
    if (!extend || grid->anchor == TL_NO_ROW)
        grid->anchor = row;
    gtk_adjustment_clamp_page(grid->vertical, (double)row, (double)row + 1);
    gtk_widget_queue_draw(grid->area);
    describe_cursor(grid);
    if (grid->class->chosen)
        grid->class->chosen(grid->owner, row);
}

static void activate(TlGrid *grid)
{
    if (flags_of(grid, grid->cursor) & (TL_GRID_FOLDED | TL_GRID_UNFOLDED))
        grid->class->fold(grid->owner, grid->cursor);
    else if (grid->cursor != TL_NO_ROW && grid->class->activated)
        grid->class->activated(grid->owner, grid->cursor);
}

static gboolean is_on_expander(const TlGrid *grid, guint64 row, double x)
{
    if (!(flags_of(grid, row) & (TL_GRID_FOLDED | TL_GRID_UNFOLDED)))
        return FALSE;
    guint depth = tl_table_row(grid->page.table, (guint)tl_grid_table_row(grid, row))->depth;
    return x + gtk_adjustment_get_value(grid->horizontal) <
           (MIN(depth, TL_GRID_MAX_INDENTS) + 1) * TL_GRID_INDENT + TL_GRID_PADDING;
}

static void on_press(TlGrid *grid, int n_press, double x, double y, GtkGestureSingle *click)
{
    gtk_widget_grab_focus(grid->area);
    guint64 row = row_at(grid, y), first = 0, count = 0;
    double right = 0;
    int column = column_at(grid, x, &right);
    if (gtk_gesture_single_get_current_button(click) != GDK_BUTTON_PRIMARY) {
        if (row != TL_NO_ROW && (!tl_grid_selection(grid, &first, &count) || row - first >= count))
            choose(grid, row, FALSE);
    } else if (y < TL_GRID_HEADER) {
        if (column >= 0 && column_edge_at(grid, x, y) < 0 && grid->class->sort)
            grid->class->sort(grid->owner, (guint)column);
    } else if (is_on_expander(grid, row, x)) {
        grid->class->fold(grid->owner, row);
    } else if (row != TL_NO_ROW && n_press == 2) {
        activate(grid);
    } else if (row != TL_NO_ROW) {
        choose(grid, row, tl_controller_modifiers(click) & GDK_SHIFT_MASK);
    }
}

static void on_drag_begin(TlGrid *grid, double x, double y)
{
    grid->dragged_column = column_edge_at(grid, x, y);
    if (grid->dragged_column >= 0)
        grid->dragged_width = grid->widths[grid->dragged_column];
}

static void on_drag(TlGrid *grid, double dx, double dy)
{
    if (grid->dragged_column < 0)
        return;
    grid->widths[grid->dragged_column] = MAX(grid->dragged_width + (int)dx, MIN_COLUMN_WIDTH);
    grid->resized |= 1U << grid->dragged_column;
    tl_grid_update_scrolling(grid);
}

static void on_motion(TlGrid *grid, double x, double y)
{
    gtk_widget_set_cursor_from_name(grid->area,
                                    column_edge_at(grid, x, y) >= 0 ? "col-resize" : NULL);
}

static void scroll_by(GtkAdjustment *adjustment, double steps)
{
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) +
                                             steps * gtk_adjustment_get_step_increment(adjustment));
}

static gboolean on_scroll(TlGrid *grid, double dx, double dy, GtkEventControllerScroll *controller)
{
    double steps = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL
                       ? WHEEL_ROWS
                       : 1.0 / 10;
    gboolean sideways = tl_controller_modifiers(controller) & GDK_SHIFT_MASK;
    scroll_by(grid->horizontal, (sideways ? dy : dx) * steps / 2);
    scroll_by(grid->vertical, sideways ? 0 : dy * steps);
    return TRUE;
}

static void sort_by_neighbour(TlGrid *grid, int direction)
{
    for (int column = grid->sort_column + direction; column >= 0 && column < TL_GRID_MAX_COLUMNS;
         column += direction)
        if (tl_grid_column_width(grid, (guint)column) > 0) {
            grid->class->sort(grid->owner, (guint)column);
            return;
        }
}

static void go_sideways(TlGrid *grid, int direction, GdkModifierType modifiers)
{
    if (modifiers & GDK_CONTROL_MASK && grid->class->sort)
        sort_by_neighbour(grid, direction);
    else if (flags_of(grid, grid->cursor) & (direction > 0 ? TL_GRID_FOLDED : TL_GRID_UNFOLDED))
        grid->class->fold(grid->owner, grid->cursor);
    else
        scroll_by(grid->horizontal, direction);
}

static gboolean on_key(TlGrid *grid, guint key, guint code, GdkModifierType modifiers)
{
    gint64 total = (gint64)grid->page.total, page = tl_grid_rows_in_view(grid);
    if (total == 0 || modifiers & GDK_ALT_MASK)
        return FALSE;
    gint64 by = 0;
    switch (key) {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
        if (modifiers & GDK_CONTROL_MASK && grid->sort_column >= 0) {
            grid->class->sort(grid->owner, (guint)grid->sort_column);
            return TRUE;
        }
        by = grid->cursor == TL_NO_ROW ? 0 : key == GDK_KEY_Up ? -1 : 1;
        break;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
        by = key == GDK_KEY_Page_Up ? -page : page;
        break;
    case GDK_KEY_Home:
    case GDK_KEY_End:
        by = key == GDK_KEY_Home ? -total : total;
        break;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
        go_sideways(grid, key == GDK_KEY_Left ? -1 : 1, modifiers);
        return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_space:
        activate(grid);
        return TRUE;
    default:
        return FALSE;
    }
    gint64 from = (gint64)(grid->cursor == TL_NO_ROW ? tl_grid_top(grid) : grid->cursor);
    choose(grid, (guint64)CLAMP(from + by, 0, total - 1), modifiers & GDK_SHIFT_MASK);
    return TRUE;
}

static gboolean on_tooltip(TlGrid *grid, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    double right = 0;
    int index = tl_grid_table_row(grid, row_at(grid, y)), column = column_at(grid, x, &right);
    if (by_keyboard || index < 0 || column < 0)
        return FALSE;
    g_autofree char *text = tl_grid_cell_text(grid, (guint)index, (guint)column);
    gtk_tooltip_set_text(tooltip, text);
    double hidden = MAX(right - gtk_widget_get_width(grid->area), 0);
    return tl_text_width(tl_font_standard(), text) >
           grid->widths[column] - 2 * TL_GRID_PADDING - hidden;
}

void tl_grid_add_input(TlGrid *grid)
{
    GtkWidget *area = grid->area;
    gpointer controller =
        tl_widget_listen(area, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press), grid);
    gtk_gesture_single_set_button(controller, 0);
    controller =
        tl_widget_listen(area, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag), grid);
    g_signal_connect_swapped(controller, "drag-begin", G_CALLBACK(on_drag_begin), grid);
    tl_widget_listen(area, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion),
                     grid);
    tl_widget_listen(area, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                     "scroll", G_CALLBACK(on_scroll), grid);
    tl_widget_listen(area, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key), grid);
    gtk_widget_set_has_tooltip(area, TRUE);
    g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_tooltip), grid);
}
