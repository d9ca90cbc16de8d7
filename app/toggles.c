#include "toggles.h"

static void add_toggle(TlWindow *window, const char *name, gpointer object, const char *property)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
    g_action_map_add_action(G_ACTION_MAP(window->widget), G_ACTION(action));
}

void tl_toggles_add(TlWindow *window)
{
    static const char *const of_rows[] = {"active-only", "flat", "charts", "order"};
    static const char *const of_look[] = {"color-by-cpu", "arrows", "all-columns", "clock"};
    for (guint i = 0; i < G_N_ELEMENTS(of_rows); i++)
        add_toggle(window, of_rows[i], window->session->rows, of_rows[i]);
    for (guint i = 0; i < G_N_ELEMENTS(of_look); i++)
        add_toggle(window, of_look[i], window->session->look, of_look[i]);
    add_toggle(window, "inspector", window->inspector, "visible");
    add_toggle(window, "tables", window->tabs->widget, "visible");
}
