#include "window-basics.h"

#include "shortcuts-dialog.h"
#include "shortcuts.h"

static void close_window(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_close(window);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_present(GTK_WINDOW(tl_shortcuts_dialog_new(window)));
}

void tl_window_add_basics(GtkApplicationWindow *window)
{
    static const GActionEntry actions[] = {
        {.name = "close", .activate = close_window},
        {.name = "shortcuts", .activate = show_shortcuts},
    };
    GtkWidget *widget = GTK_WIDGET(window);
    if (!gdk_display_is_composited(gtk_widget_get_display(widget)))
        gtk_widget_add_css_class(widget, "opaque");
    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
    gtk_widget_add_controller(widget, tl_shortcut_controller_new());
}

void tl_window_drop_actions(GtkApplicationWindow *window)
{
    g_auto(GStrv) actions = g_action_group_list_actions(G_ACTION_GROUP(window));
    for (char **name = actions; *name; name++)
        g_action_map_remove_action(G_ACTION_MAP(window), *name);
}
