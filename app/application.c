#include "application.h"

#include "compat.h"
#include "settings.h"
#include "window.h"

#include <glib/gi18n.h>

static void new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    tl_window_new(application, NULL, NULL);
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (GList *link = windows; link; link = link->next)
        gtk_window_close(link->data);
}

static void show_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                          "Threadline", "application-icon", TL_APPLICATION_ID, "version",
                          TL_VERSION_TEXT, "comments", _("A viewer for Linux traces"),
                          "license-type", GTK_LICENSE_GPL_3_0, NULL);
}

static void apply_style(GSettings *settings)
{
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_settings_get_enum(settings, "style"));
}

static void follow_style(GActionMap *application)
{
    /* The action keeps the settings alive. */
    g_autoptr(GSettings) settings = tl_settings_new();
    g_autoptr(GAction) action = g_settings_create_action(settings, "style");
    g_action_map_add_action(application, action);
    g_signal_connect(settings, "changed::style", G_CALLBACK(apply_style), NULL);
    apply_style(settings);
}

static void use_desktop_font(void)
{
    g_autofree char *name = NULL;
    g_object_get(gtk_settings_get_default(), "gtk-font-name", &name, NULL);
    /* GTK's fallback where no desktop chooses one. It is far wider than the theme expects. */
    if (g_strcmp0(name, "Sans 10") == 0)
        g_object_set(gtk_settings_get_default(), "gtk-font-name", "Cantarell,Sans 11", NULL);
}

static void on_startup(GActionMap *application)
{
    static const GActionEntry actions[] = {
        {"new-window", new_window},
        {"quit", quit},
        {"about", show_about},
    };
    g_action_map_add_action_entries(application, actions, G_N_ELEMENTS(actions), application);
    follow_style(application);
    gtk_window_set_default_icon_name(TL_APPLICATION_ID);
    use_desktop_font();
    tl_close_menus_with_their_widgets();
}

GtkApplication *tl_application_new(const char *data_folder)
{
    g_set_application_name("Threadline");
    /* A process for each command, so that its options, folder and exit status are its own. */
    AdwApplication *application = adw_application_new(TL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    g_object_set_data_full(G_OBJECT(application), "sample",
                           g_build_filename(data_folder, "sample.tar.xz", NULL), g_free);
    return GTK_APPLICATION(application);
}

const char *tl_application_sample(void)
{
    return g_object_get_data(G_OBJECT(g_application_get_default()), "sample");
}
