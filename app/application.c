#include "application.h"

#include "paint/text.h"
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

static void apply_style(GSimpleAction *action, const char *style)
{
    g_simple_action_set_state(action, g_variant_new_string(style));
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

static void choose_style(GSimpleAction *action, GVariant *style, gpointer application)
{
    apply_style(action, g_variant_get_string(style, NULL));
    tl_settings_save_style(g_variant_get_string(style, NULL));
}

static void use_desktop_font(void)
{
    g_autofree char *name = NULL;
    g_object_get(gtk_settings_get_default(), "gtk-font-name", &name, NULL);
    /* GTK's fallback where no desktop chooses one. It is far wider than the theme expects. */
    if (g_strcmp0(name, "Sans 10") == 0) {
        g_object_set(gtk_settings_get_default(), "gtk-font-name", "Cantarell,Sans 11", NULL);
        return;
    }
    PangoFontDescription *font = pango_font_description_from_string(name);
    if (pango_font_description_get_family(font))
        tl_text_set_family(pango_font_description_get_family(font));
    pango_font_description_free(font);
}

static void on_startup(GActionMap *application)
{
    static const GActionEntry actions[] = {
        {"new-window", new_window},
        {"quit", quit},
        {"about", show_about},
        {"style", NULL, "s", "'system'", choose_style},
    };
    g_action_map_add_action_entries(application, actions, G_N_ELEMENTS(actions), application);
    g_autofree char *style = tl_settings_load_style();
    apply_style(G_SIMPLE_ACTION(g_action_map_lookup_action(application, "style")), style);
    gtk_window_set_default_icon_name(TL_APPLICATION_ID);
    use_desktop_font();
}

GtkApplication *tl_application_new(void)
{
    g_set_application_name("Threadline");
    /* A process for each command, so that its options, folder and exit status are its own. */
    AdwApplication *application = adw_application_new(TL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    return GTK_APPLICATION(application);
}
