#include "views/neighbours.h"

#include "views/call-tables.h"
#include "views/grid.h"
#include "views/widgets.h"

struct _TlNeighbours {
    GtkBox parent_instance;
    TlGrid *callers, *callees;
    TlTable *caller_table, *callee_table;
};

static guint activated_signal;

G_DEFINE_FINAL_TYPE(TlNeighbours, tl_neighbours, GTK_TYPE_BOX)

static void show_table(TlGrid *grid, const TlTable *table, const char *unused_column)
{
    tl_grid_set_cursor(grid, TL_NO_ROW);
    tl_grid_set_page(grid,
                     (TlGridPage){.table = table,
                                  .total = table->rows->len,
                                  .count = table->rows->len,
                                  .hidden = 1U << tl_table_find_column(table, unused_column)});
    tl_grid_scroll_to(grid, 0);
}

static void drop_tables(TlNeighbours *self)
{
    g_clear_pointer(&self->caller_table, tl_table_free);
    g_clear_pointer(&self->callee_table, tl_table_free);
}

void tl_neighbours_show(TlNeighbours *self, const TlProfile *profile, const TlCallTotals *function)
{
    const char *unused_column = profile && profile->event ? "calls" : "samples";
    drop_tables(self);
    self->caller_table = tl_neighbour_table_new(profile, function, TRUE);
    self->callee_table = tl_neighbour_table_new(profile, function, FALSE);
    show_table(self->callers, self->caller_table, unused_column);
    show_table(self->callees, self->callee_table, unused_column);
}

static void on_activated(TlNeighbours *self, guint64 row, TlGrid *grid)
{
    /* A copy, since a handler will show another function's tables. */
    TlRow activated = *tl_table_row(tl_grid_get_page(grid)->table, (guint)row);
    g_signal_emit(self, activated_signal, 0, &activated);
}

static void finalize(GObject *object)
{
    drop_tables(TL_NEIGHBOURS(object));
    G_OBJECT_CLASS(tl_neighbours_parent_class)->finalize(object);
}

static void tl_neighbours_class_init(TlNeighboursClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->finalize = finalize;
    activated_signal = tl_signal_new(class, "activated", G_TYPE_POINTER);

    g_type_ensure(TL_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("neighbours"));
    gtk_widget_class_bind_template_child(widget_class, TlNeighbours, callers);
    gtk_widget_class_bind_template_child(widget_class, TlNeighbours, callees);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
}

static void tl_neighbours_init(TlNeighbours *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
