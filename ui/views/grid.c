#include "views/grid.h"

#include "paint/text.h"
#include "views/grid-area.h"
#include "views/widgets.h"

#include <math.h>

enum { USUAL_TEXT_WIDTH = 300, EDGE_REACH = 4, MIN_COLUMN_WIDTH = 30, WHEEL_ROWS = 3 };

struct _TlGrid {
    GtkWidget parent_instance;
    GtkWidget *rows, *area, *horizontal_bar, *vertical_bar;
    GtkAdjustment *vertical, *horizontal; /* in rows, and in pixels */
    TlGridLayout layout;
    const TlColumn *columns; /* those that the layout's widths are for */
    int clicked_column, dragged_column, dragged_width;
    guint idle;
};

enum {
    PROP_TITLE = 1,
    PROP_ALL_COLUMNS,
    PROP_TEXT_WIDTH,
    PROP_CURSOR,
    PROP_SORT_COLUMN,
    PROP_DESCENDING,
    N_PROPERTIES
};
enum { SCROLLED, CHOSEN, ACTIVATED, FOLD, SORT, N_SIGNALS };

static GParamSpec *properties[N_PROPERTIES];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(TlGrid, tl_grid, GTK_TYPE_WIDGET)

static void redraw(TlGrid *self)
{
    tl_grid_area_show(TL_GRID_AREA(self->area), &self->layout);
}

/* Fits the columns and the scroll bars to the page and to the widget's size. */
static void lay_out(TlGrid *self)
{
    TlGridLayout *layout = &self->layout;
    double rows = tl_grid_layout_rows_in_view(layout);
    gtk_adjustment_configure(self->vertical, gtk_adjustment_get_value(self->vertical), 0,
                             MAX((double)layout->page.total, rows), 1, rows, rows);
    tl_grid_layout_fit(layout, layout->font);
    int width = tl_grid_layout_full_width(layout);
    gtk_adjustment_configure(self->horizontal, gtk_adjustment_get_value(self->horizontal), 0,
                             MAX(width, layout->width), 40, layout->width, layout->width);
    gtk_widget_set_visible(self->horizontal_bar, layout->width > 0 && width > layout->width);
    redraw(self);
}

static gboolean follow_view(gpointer data)
{
    TlGrid *self = data;
    self->idle = 0;
    tl_grid_layout_fit(&self->layout, tl_widget_get_font(self));
    lay_out(self);
    g_signal_emit(self, signals[SCROLLED], 0);
    return G_SOURCE_REMOVE;
}

/* Later, because a resize comes during GTK's layout, and a scroll may come from a handler of
 * "scrolled" itself. */
static void follow_view_soon(TlGrid *self)
{
    if (!self->idle)
        self->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_view, self, NULL);
}

static void on_resize(TlGrid *self, int width, int height)
{
    if (width == self->layout.width && height == self->layout.height &&
        tl_widget_get_font(self) == self->layout.font)
        return;
    self->layout.width = width;
    self->layout.height = height;
    follow_view_soon(self);
}

static void on_scrolled(TlGrid *self)
{
    self->layout.top = (guint64)round(gtk_adjustment_get_value(self->vertical));
    self->layout.left = (int)gtk_adjustment_get_value(self->horizontal);
    follow_view_soon(self);
}

void tl_grid_set_page(TlGrid *self, TlGridPage page)
{
    if (!page.table || page.table->columns != self->columns)
        tl_grid_layout_forget_widths(&self->layout);
    self->layout.page = page;
    self->columns = page.table ? page.table->columns : NULL;
    if (MAX(self->layout.cursor, self->layout.anchor) >= page.total)
        tl_grid_set_cursor(self, TL_NO_ROW);
    lay_out(self);
}

const TlGridPage *tl_grid_get_page(TlGrid *self)
{
    return &self->layout.page;
}

static void select_rows(TlGrid *self, guint64 anchor, guint64 cursor)
{
    gboolean moved = cursor != self->layout.cursor;
    self->layout.anchor = anchor;
    self->layout.cursor = cursor;
    redraw(self);
    if (moved)
        g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_CURSOR]);
}

void tl_grid_set_cursor(TlGrid *self, guint64 row)
{
    select_rows(self, row, row);
}

guint64 tl_grid_get_cursor(TlGrid *self)
{
    return self->layout.cursor;
}

gboolean tl_grid_get_selection(TlGrid *self, guint64 *first, guint64 *count)
{
    const TlGridLayout *layout = &self->layout;
    if (layout->cursor == TL_NO_ROW)
        return FALSE;
    *first = MIN(layout->cursor, layout->anchor);
    *count = MAX(layout->cursor, layout->anchor) - *first + 1;
    return TRUE;
}

void tl_grid_set_sort(TlGrid *self, int column, gboolean descending)
{
    self->layout.sort_column = column;
    self->layout.descending = descending;
    redraw(self);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SORT_COLUMN]);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_DESCENDING]);
}

int tl_grid_get_sort_column(TlGrid *self)
{
    return self->layout.sort_column;
}

gboolean tl_grid_get_descending(TlGrid *self)
{
    return self->layout.descending;
}

int tl_grid_get_clicked_column(TlGrid *self)
{
    return tl_grid_layout_column_width(&self->layout, (guint)self->clicked_column)
               ? self->clicked_column
               : tl_grid_layout_column_at(&self->layout, -self->layout.left, &(double){0});
}

double tl_grid_get_column_x(TlGrid *self, guint column)
{
    double x = tl_grid_layout_column_width(&self->layout, column) / 2.0 - self->layout.left;
    while (column-- > 0)
        x += tl_grid_layout_column_width(&self->layout, column);
    return x;
}

void tl_grid_scroll_to(TlGrid *self, guint64 top)
{
    gtk_adjustment_set_value(self->vertical, (double)top);
}

guint64 tl_grid_get_top(TlGrid *self)
{
    return self->layout.top;
}

guint tl_grid_get_rows_in_view(TlGrid *self)
{
    return tl_grid_layout_rows_in_view(&self->layout);
}

double tl_grid_get_row_y(TlGrid *self, guint64 row)
{
    const TlGridLayout *layout = &self->layout;
    return layout->header_height + ((double)(row - layout->top) + 0.5) * layout->row_height;
}

static void choose(TlGrid *self, guint64 row, gboolean extend)
{
    select_rows(self, extend && self->layout.anchor != TL_NO_ROW ? self->layout.anchor : row, row);
    gtk_adjustment_clamp_page(self->vertical, (double)row, (double)row + 1);
    g_signal_emit(self, signals[CHOSEN], 0, row);
}

static gboolean has_children(TlGrid *self, guint64 row)
{
    return (tl_grid_page_flags(&self->layout.page, row) & (TL_GRID_FOLDED | TL_GRID_UNFOLDED)) != 0;
}

static void activate(TlGrid *self)
{
    guint64 row = self->layout.cursor;
    if (row != TL_NO_ROW)
        g_signal_emit(self, signals[has_children(self, row) ? FOLD : ACTIVATED], 0, row);
}

/* The column whose right edge in the header is at this point, or -1. */
static int column_edge_at(const TlGridLayout *layout, double x, double y)
{
    double right = 0;
    int column = tl_grid_layout_column_at(layout, x - EDGE_REACH, &right);
    return y < layout->header_height && fabs(right - x) <= EDGE_REACH ? column : -1;
}

static void on_press(TlGrid *self, int n_press, double x, double y, GtkGestureSingle *click)
{
    const TlGridLayout *layout = &self->layout;
    gtk_widget_grab_focus(self->area);
    guint64 row = tl_grid_layout_row_at(layout, y);
    int column = tl_grid_layout_column_at(layout, x, &(double){0});
    self->clicked_column = MAX(column, 0);
    if (gtk_gesture_single_get_current_button(click) != GDK_BUTTON_PRIMARY) {
        if (row != TL_NO_ROW && !tl_grid_layout_is_selected(layout, row))
            choose(self, row, FALSE);
    } else if (y < layout->header_height) {
        if (column >= 0 && column_edge_at(layout, x, y) < 0)
            g_signal_emit(self, signals[SORT], 0, (guint)column);
    } else if (has_children(self, row) &&
               x + layout->left < tl_grid_layout_indent(layout, row, 0) + TL_GRID_PADDING) {
        g_signal_emit(self, signals[FOLD], 0, row);
    } else if (row != TL_NO_ROW && n_press == 2) {
        activate(self);
    } else if (row != TL_NO_ROW) {
        choose(self, row, tl_controller_modifiers(click) & GDK_SHIFT_MASK);
    }
}

static void on_drag_begin(TlGrid *self, double x, double y)
{
    self->dragged_column = column_edge_at(&self->layout, x, y);
    if (self->dragged_column >= 0)
        self->dragged_width = self->layout.widths[self->dragged_column];
}

static void on_drag(TlGrid *self, double dx, double dy)
{
    int column = self->dragged_column;
    if (column < 0)
        return;
    self->layout.widths[column] = MAX(self->dragged_width + (int)dx, MIN_COLUMN_WIDTH);
    self->layout.resized |= 1U << column;
    lay_out(self);
}

static void on_motion(TlGrid *self, double x, double y)
{
    gtk_widget_set_cursor_from_name(self->area,
                                    column_edge_at(&self->layout, x, y) >= 0 ? "col-resize" : NULL);
}

static void scroll_by(GtkAdjustment *adjustment, double steps)
{
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) +
                                             steps * gtk_adjustment_get_step_increment(adjustment));
}

static gboolean on_wheel(TlGrid *self, double dx, double dy, GtkEventControllerScroll *wheel)
{
    gboolean in_notches = gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_WHEEL;
    double steps = in_notches ? WHEEL_ROWS : 1.0 / 10;
    gboolean sideways = tl_controller_modifiers(wheel) & GDK_SHIFT_MASK;
    scroll_by(self->horizontal, (sideways ? dy : dx) * steps / 2);
    scroll_by(self->vertical, sideways ? 0 : dy * steps);
    return TRUE;
}

static void sort_by_neighbour(TlGrid *self, int direction)
{
    for (int column = self->layout.sort_column + direction;
         column >= 0 && column < TL_GRID_MAX_COLUMNS; column += direction)
        if (tl_grid_layout_column_width(&self->layout, (guint)column) > 0) {
            g_signal_emit(self, signals[SORT], 0, (guint)column);
            return;
        }
}

static void go_sideways(TlGrid *self, int direction, GdkModifierType modifiers)
{
    guint64 row = self->layout.cursor;
    TlGridFlags foldable = direction > 0 ? TL_GRID_FOLDED : TL_GRID_UNFOLDED;
    if (modifiers & GDK_CONTROL_MASK && g_signal_has_handler_pending(self, signals[SORT], 0, FALSE))
        sort_by_neighbour(self, direction);
    else if (tl_grid_page_flags(&self->layout.page, row) & foldable)
        g_signal_emit(self, signals[FOLD], 0, row);
    else
        scroll_by(self->horizontal, direction);
}

static gboolean on_key(TlGrid *self, guint key, guint code, GdkModifierType modifiers)
{
    const TlGridLayout *layout = &self->layout;
    gint64 total = (gint64)layout->page.total, page = tl_grid_get_rows_in_view(self);
    if (total == 0 || modifiers & GDK_ALT_MASK)
        return FALSE;
    gint64 by = 0;
    switch (key) {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
        if (modifiers & GDK_CONTROL_MASK && layout->sort_column >= 0) {
            g_signal_emit(self, signals[SORT], 0, (guint)layout->sort_column);
            return TRUE;
        }
        if (layout->cursor != TL_NO_ROW)
            by = key == GDK_KEY_Up ? -1 : 1;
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
        go_sideways(self, key == GDK_KEY_Left ? -1 : 1, modifiers);
        return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_space:
        activate(self);
        return TRUE;
    default:
        return FALSE;
    }
    gint64 from = (gint64)(layout->cursor == TL_NO_ROW ? layout->top : layout->cursor);
    choose(self, (guint64)CLAMP(from + by, 0, total - 1), modifiers & GDK_SHIFT_MASK);
    return TRUE;
}

/* A cell that is cut short shows its whole text. */
static gboolean on_tooltip(TlGrid *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    const TlGridLayout *layout = &self->layout;
    double right = 0;
    guint64 row = tl_grid_layout_row_at(layout, y);
    int column = tl_grid_layout_column_at(layout, x, &right);
    if (by_keyboard || tl_grid_page_index(&layout->page, row) < 0 || column < 0)
        return FALSE;
    g_autofree char *text = tl_grid_layout_text(layout, row, (guint)column);
    gtk_tooltip_set_text(tooltip, text);
    double out_of_view = MAX(right - layout->width, 0);
    return tl_text_width(layout->font, text) >
           layout->widths[column] - 2 * TL_GRID_PADDING - out_of_view;
}

static gboolean tl_grid_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(TL_GRID(widget)->area);
}

static void tl_grid_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const TlGridLayout *layout = &TL_GRID(object)->layout;
    switch (id) {
    case PROP_ALL_COLUMNS:
        g_value_set_boolean(value, layout->all_columns);
        break;
    case PROP_TEXT_WIDTH:
        g_value_set_int(value, layout->text_width);
        break;
    case PROP_CURSOR:
        g_value_set_uint64(value, layout->cursor);
        break;
    case PROP_SORT_COLUMN:
        g_value_set_int(value, layout->sort_column);
        break;
    case PROP_DESCENDING:
        g_value_set_boolean(value, layout->descending);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void tl_grid_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlGrid *self = TL_GRID(object);
    switch (id) {
    case PROP_TITLE:
        tl_widget_set_name(self->area, g_value_get_string(value));
        break;
    case PROP_ALL_COLUMNS:
        self->layout.all_columns = g_value_get_boolean(value);
        lay_out(self);
        break;
    case PROP_TEXT_WIDTH:
        self->layout.text_width = g_value_get_int(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void tl_grid_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), TL_TYPE_GRID);
    g_clear_handle_id(&TL_GRID(object)->idle, g_source_remove);
    G_OBJECT_CLASS(tl_grid_parent_class)->dispose(object);
}

static void tl_grid_class_init(TlGridClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->get_property = tl_grid_get_property;
    object_class->set_property = tl_grid_set_property;
    object_class->dispose = tl_grid_dispose;
    widget_class->grab_focus = tl_grid_grab_focus;

    properties[PROP_TITLE] = g_param_spec_string("title", NULL, NULL, NULL, G_PARAM_WRITABLE);
    properties[PROP_ALL_COLUMNS] =
        g_param_spec_boolean("all-columns", NULL, NULL, FALSE, G_PARAM_READWRITE);
    properties[PROP_TEXT_WIDTH] = g_param_spec_int("text-width", NULL, NULL, 1, G_MAXINT,
                                                   USUAL_TEXT_WIDTH, G_PARAM_READWRITE);
    properties[PROP_CURSOR] =
        g_param_spec_uint64("cursor", NULL, NULL, 0, TL_NO_ROW, TL_NO_ROW, G_PARAM_READABLE);
    properties[PROP_SORT_COLUMN] =
        g_param_spec_int("sort-column", NULL, NULL, -1, G_MAXINT, -1, G_PARAM_READABLE);
    properties[PROP_DESCENDING] =
        g_param_spec_boolean("descending", NULL, NULL, FALSE, G_PARAM_READABLE);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    signals[SCROLLED] = tl_signal_new(class, "scrolled", G_TYPE_NONE);
    signals[CHOSEN] = tl_signal_new(class, "chosen", G_TYPE_UINT64);
    signals[ACTIVATED] = tl_signal_new(class, "activated", G_TYPE_UINT64);
    signals[FOLD] = tl_signal_new(class, "fold", G_TYPE_UINT64);
    signals[SORT] = tl_signal_new(class, "sort", G_TYPE_UINT);

    g_type_ensure(TL_TYPE_GRID_AREA);
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("grid"));
    gtk_widget_class_bind_template_child(widget_class, TlGrid, rows);
    gtk_widget_class_bind_template_child(widget_class, TlGrid, area);
    gtk_widget_class_bind_template_child(widget_class, TlGrid, horizontal_bar);
    gtk_widget_class_bind_template_child(widget_class, TlGrid, vertical_bar);
    gtk_widget_class_bind_template_child(widget_class, TlGrid, vertical);
    gtk_widget_class_bind_template_child(widget_class, TlGrid, horizontal);
    gtk_widget_class_bind_template_callback(widget_class, on_resize);
    gtk_widget_class_bind_template_callback(widget_class, on_scrolled);
    gtk_widget_class_bind_template_callback(widget_class, on_press);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_wheel);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_tooltip);
}

static void tl_grid_init(TlGrid *self)
{
    self->layout = (TlGridLayout){
        .cursor = TL_NO_ROW,
        .anchor = TL_NO_ROW,
        .sort_column = -1,
        .text_width = USUAL_TEXT_WIDTH,
    };
    tl_grid_layout_fit(&self->layout, tl_widget_get_font(self));
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_scrollbar_show_when_needed(self->vertical_bar);
    tl_widget_redraw_with_style(self->area);
    redraw(self);
}
