#include "views/grid-area.h"

#include "views/grid-paint.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

/* Longer than the pause between two frames or two repeats of a key. */
enum { REST_MS = 60 };

typedef struct {
    GtkWidget *widget;
    guint64 row; /* TL_NO_ROW while the widget is spare */
} AccessibleRow;

struct _TlGridArea {
    GtkDrawingArea parent_instance;
    TlGridLayout layout;
    GtkWidget *header;
    GArray *rows; /* AccessibleRow */
    guint rest_timer;
};

G_DEFINE_FINAL_TYPE(TlGridArea, tl_grid_area, GTK_TYPE_DRAWING_AREA)

static GtkWidget *row_widget_new(TlGridArea *self)
{
    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_ROW,
                                  "can-target", FALSE, "focusable", TRUE, NULL);
    gtk_widget_set_parent(row, GTK_WIDGET(self));
    return row;
}

/* The cell after @previous, or the first. It is added if the row has too few. */
static GtkWidget *next_cell(GtkWidget *row, GtkWidget *previous, GtkAccessibleRole role, int width)
{
    GtkWidget *cell =
        previous ? gtk_widget_get_next_sibling(previous) : gtk_widget_get_first_child(row);
    if (!cell) {
        cell = g_object_new(ADW_TYPE_BIN, "accessible-role", role, NULL);
        gtk_box_append(GTK_BOX(row), cell);
    }
    gtk_widget_set_size_request(cell, width, -1);
    return cell;
}

static void remove_cells_after(GtkWidget *row, GtkWidget *last)
{
    while (gtk_widget_get_last_child(row) != last)
        gtk_box_remove(GTK_BOX(row), gtk_widget_get_last_child(row));
}

static void describe(GtkWidget *widget, const char *name, const char *description)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void describe_header(TlGridArea *self)
{
    const TlGridLayout *layout = &self->layout;
    const char *order = layout->descending ? _("Sorted descending") : _("Sorted ascending");
    GtkWidget *cell = NULL;
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int width = tl_grid_layout_column_width(layout, column);
        if (width == 0)
            continue;
        cell = next_cell(self->header, cell, GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, width);
        describe(cell, _(layout->page.table->columns[column].title),
                 (int)column == layout->sort_column ? order : "");
    }
    remove_cells_after(self->header, cell);
}

/* Returns the whole row as one would read it out. */
static char *describe_cells(const TlGridLayout *layout, GtkWidget *widget, guint64 row)
{
    GString *reading = g_string_new(NULL);
    GtkWidget *cell = NULL;
    for (guint column = 0; column < TL_GRID_MAX_COLUMNS; column++) {
        int width = tl_grid_layout_column_width(layout, column);
        if (width == 0)
            continue;
        const char *title = _(layout->page.table->columns[column].title);
        g_autofree char *text = tl_grid_layout_text(layout, row, column);
        cell = next_cell(widget, cell, GTK_ACCESSIBLE_ROLE_GRID_CELL, width);
        describe(cell, text, title);
        if (*text)
            /* Translators: a column's title and a cell's text, as a screen reader says them. */
            g_string_append_printf(reading, _("%s: %s. "), title, text);
    }
    remove_cells_after(widget, cell);
    return g_strchomp(g_string_free(reading, FALSE));
}

static void describe_row(const TlGridLayout *layout, GtkWidget *widget, guint64 row)
{
    const TlTable *table = layout->page.table;
    guint level = tl_table_row(table, (guint)tl_grid_page_index(&layout->page, row))->depth + 1;
    g_autofree char *reading = describe_cells(layout, widget, row);
    g_autofree char *number = tl_count_text(row + 1);
    g_autofree char *total = tl_count_text(layout->page.total);
    /* GTK 4.8 does not pass on a row's index or level, so they are said in words. */
    g_autofree char *place =
        table->is_tree ? g_strdup_printf(_("Row %s of %s, level %u"), number, total, level)
                       : g_strdup_printf(_("Row %s of %s"), number, total);
    describe(widget, reading, place);

    GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
    TlGridFlags flags = tl_grid_page_flags(&layout->page, row);
    gtk_accessible_update_state(accessible, GTK_ACCESSIBLE_STATE_SELECTED,
                                tl_grid_layout_is_selected(layout, row), -1);
    if (flags & (TL_GRID_FOLDED | TL_GRID_UNFOLDED))
        gtk_accessible_update_state(accessible, GTK_ACCESSIBLE_STATE_EXPANDED,
                                    (flags & TL_GRID_UNFOLDED) != 0, -1);
    else
        gtk_accessible_reset_state(accessible, GTK_ACCESSIBLE_STATE_EXPANDED);
}

static GtkWidget *find_row(TlGridArea *self, guint64 row)
{
    TL_FOREACH (AccessibleRow, each, self->rows)
        if (each->row == row && row != TL_NO_ROW)
            return each->widget;
    return NULL;
}

/* Never the focused widget: a screen reader speaks when the focus moves to another. */
static GtkWidget *take_spare_row(TlGridArea *self, guint64 row)
{
    TL_FOREACH (AccessibleRow, each, self->rows)
        if (each->row == TL_NO_ROW && !gtk_widget_is_focus(each->widget)) {
            each->row = row;
            return each->widget;
        }
    GtkWidget *widget = row_widget_new(self);
    TL_APPEND(self->rows, AccessibleRow, .widget = widget, .row = row);
    return widget;
}

/* Puts the widget for @row after @previous, and returns the last widget placed. A row that is not
 * on the page keeps the widget that it has, as the selected row does when it is scrolled away. */
static GtkWidget *place_row(TlGridArea *self, guint64 row, GtkWidget *previous)
{
    GtkWidget *widget = find_row(self, row);
    if (tl_grid_page_index(&self->layout.page, row) >= 0) {
        if (!widget)
            widget = take_spare_row(self, row);
        describe_row(&self->layout, widget, row);
    }
    if (!widget)
        return previous;
    if (gtk_widget_get_prev_sibling(widget) != previous)
        gtk_widget_insert_after(widget, GTK_WIDGET(self), previous);
    gtk_widget_set_visible(widget, TRUE);
    return widget;
}

static gboolean contains_focus(GtkWidget *widget)
{
    return gtk_widget_is_focus(widget) || gtk_widget_get_focus_child(widget);
}

static void update_rows(gpointer data)
{
    TlGridArea *self = data;
    GtkWidget *widget = GTK_WIDGET(self);
    const TlGridLayout *layout = &self->layout;
    self->rest_timer = 0;
    guint64 end = MIN(layout->top + tl_grid_layout_rows_in_view(layout), layout->page.total);
    TL_FOREACH (AccessibleRow, each, self->rows)
        if (each->row != layout->cursor && (each->row < layout->top || each->row >= end))
            each->row = TL_NO_ROW;

    describe_header(self);
    GtkWidget *last = self->header;
    if (layout->cursor < layout->top)
        last = place_row(self, layout->cursor, last);
    for (guint64 row = layout->top; row < end; row++)
        last = place_row(self, row, last);
    if (layout->cursor >= end)
        place_row(self, layout->cursor, last);

    if (contains_focus(widget))
        gtk_widget_grab_focus(widget);
    TL_FOREACH (AccessibleRow, each, self->rows)
        gtk_widget_set_visible(each->widget, each->row != TL_NO_ROW);
    gtk_widget_queue_allocate(widget);
}

static void update_rows_at_rest(TlGridArea *self)
{
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->rest_timer = g_timeout_add_once(REST_MS, update_rows, self);
}

void tl_grid_area_show(TlGridArea *self, const TlGridLayout *layout)
{
    self->layout = *layout;
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self),
                                        layout->header_height + layout->row_height);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    update_rows_at_rest(self);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    TlGridLayout layout = TL_GRID_AREA(area)->layout;
    layout.width = width;
    layout.height = height;
    tl_grid_paint(cr, &layout, tl_current_palette());
}

static void allocate_row(const TlGridLayout *layout, GtkWidget *row, int top, int height)
{
    GtkAllocation place = {.x = -layout->left, .y = top, .height = height};
    gtk_widget_measure(row, GTK_ORIENTATION_HORIZONTAL, -1, &place.width, NULL, NULL, NULL);
    gtk_widget_size_allocate(row, &place, -1);
}

static void tl_grid_area_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TlGridArea *self = TL_GRID_AREA(widget);
    const TlGridLayout *layout = &self->layout;
    GTK_WIDGET_CLASS(tl_grid_area_parent_class)->size_allocate(widget, width, height, baseline);
    allocate_row(layout, self->header, 0, layout->header_height);
    TL_FOREACH (AccessibleRow, each, self->rows) {
        /* A row that is out of view lies just below the area. */
        guint64 place = MIN(each->row - layout->top, tl_grid_layout_rows_in_view(layout) + 1);
        if (each->row != TL_NO_ROW)
            allocate_row(layout, each->widget,
                         layout->header_height + (int)place * layout->row_height,
                         layout->row_height);
    }
}

static gboolean tl_grid_area_grab_focus(GtkWidget *widget)
{
    TlGridArea *self = TL_GRID_AREA(widget);
    GtkWidget *selected = find_row(self, self->layout.cursor);
    return selected ? gtk_widget_grab_focus(selected)
                    : GTK_WIDGET_CLASS(tl_grid_area_parent_class)->grab_focus(widget);
}

/* The whole grid is one stop for the Tab key. */
static gboolean tl_grid_area_focus(GtkWidget *widget, GtkDirectionType direction)
{
    return !contains_focus(widget) && gtk_widget_grab_focus(widget);
}

static void tl_grid_area_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tl_grid_area_parent_class)->map(widget);
    update_rows_at_rest(TL_GRID_AREA(widget));
}

static void tl_grid_area_unmap(GtkWidget *widget)
{
    g_clear_handle_id(&TL_GRID_AREA(widget)->rest_timer, g_source_remove);
    GTK_WIDGET_CLASS(tl_grid_area_parent_class)->unmap(widget);
}

static void tl_grid_area_dispose(GObject *object)
{
    TlGridArea *self = TL_GRID_AREA(object);
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    g_clear_pointer(&self->header, gtk_widget_unparent);
    TL_FOREACH (AccessibleRow, each, self->rows)
        gtk_widget_unparent(each->widget);
    g_array_set_size(self->rows, 0);
    G_OBJECT_CLASS(tl_grid_area_parent_class)->dispose(object);
}

static void tl_grid_area_finalize(GObject *object)
{
    g_array_unref(TL_GRID_AREA(object)->rows);
    G_OBJECT_CLASS(tl_grid_area_parent_class)->finalize(object);
}

static void tl_grid_area_class_init(TlGridAreaClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = tl_grid_area_dispose;
    G_OBJECT_CLASS(class)->finalize = tl_grid_area_finalize;
    widget_class->size_allocate = tl_grid_area_size_allocate;
    widget_class->grab_focus = tl_grid_area_grab_focus;
    widget_class->focus = tl_grid_area_focus;
    widget_class->map = tl_grid_area_map;
    widget_class->unmap = tl_grid_area_unmap;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void tl_grid_area_init(TlGridArea *self)
{
    self->rows = TL_ARRAY_NEW(AccessibleRow);
    self->header = row_widget_new(self);
    gtk_widget_set_focusable(self->header, FALSE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE,
                                   TRUE, -1);
}
