#include "views/neighbours.h"

#include "views/call-tables.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { LEAST_WIDTH = 310, NAME_WIDTH = 150 };

static void clear_neighbours(gpointer data)
{
    TlNeighbours *neighbours = data;
    g_clear_pointer(&neighbours->tables[0], tl_table_free);
    g_clear_pointer(&neighbours->tables[1], tl_table_free);
}

void tl_neighbours_show(TlNeighbours *neighbours, const TlProfile *profile,
                        const TlCallTotals *function)
{
    clear_neighbours(neighbours);
    for (gboolean callers = FALSE; callers <= TRUE; callers++) {
        TlGrid *grid = callers ? neighbours->callers : neighbours->callees;
        TlTable *table = neighbours->tables[callers] =
            tl_neighbour_table_new(profile, function, callers);
        guint32 hidden =
            1U << tl_table_find_column(table, profile && profile->event ? "calls" : "samples");
        tl_grid_set_cursor(grid, TL_NO_ROW);
        tl_grid_set_page(grid, (TlGridPage){table, .total = table->rows->len,
                                            .count = table->rows->len, .hidden = hidden});
        tl_grid_scroll_to(grid, 0);
    }
}

static void activate(TlNeighbours *neighbours, TlGrid *grid, guint64 row)
{
    /* A copy, since the owner will show another function's tables. */
    TlRow activated = *tl_table_row(tl_grid_get_page(grid)->table, (guint)row);
    neighbours->activated(neighbours->owner, &activated);
}

static void on_caller(gpointer owner, guint64 row)
{
    activate(owner, ((TlNeighbours *)owner)->callers, row);
}

static void on_callee(gpointer owner, guint64 row)
{
    activate(owner, ((TlNeighbours *)owner)->callees, row);
}

TlNeighbours *tl_neighbours_new(TlSession *session, void (*activated)(gpointer, const TlRow *),
                                gpointer owner)
{
    TlNeighbours *neighbours = g_malloc0(sizeof *neighbours);
    *neighbours = (TlNeighbours){
        .callers = g_object_new(TL_TYPE_GRID, "name", "callers", "title", _("Callers"),
                                "text-width", NAME_WIDTH, NULL),
        .callees = g_object_new(TL_TYPE_GRID, "name", "callees", "title", _("Callees"),
                                "text-width", NAME_WIDTH, NULL),
        .activated = activated,
        .owner = owner,
    };
    g_signal_connect_swapped(neighbours->callers, "activated", G_CALLBACK(on_caller), neighbours);
    g_signal_connect_swapped(neighbours->callees, "activated", G_CALLBACK(on_callee), neighbours);
    neighbours->widget =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "homogeneous", TRUE,
                     "spacing", 4, "width-request", LEAST_WIDTH, NULL);
    gtk_box_append(GTK_BOX(neighbours->widget), GTK_WIDGET(neighbours->callers));
    gtk_box_append(GTK_BOX(neighbours->widget), GTK_WIDGET(neighbours->callees));
    tl_neighbours_show(neighbours, NULL, NULL);
    tl_widget_own(neighbours->widget, session, neighbours, clear_neighbours);
    return neighbours;
}
