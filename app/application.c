#include "application.h"

#include "compat.h"
#include "settings.h"

#include <glib/gi18n.h>

struct _TlApplication {
    AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(TlApplication, tl_application, ADW_TYPE_APPLICATION)

static void new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    tl_application_open_window(application, NULL, NULL);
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

static void startup(GApplication *application)
{
    static const GActionEntry actions[] = {
        {.name = "new-window", .activate = new_window},
        {.name = "quit", .activate = quit},
        {.name = "about", .activate = show_about},
    };
    G_APPLICATION_CLASS(tl_application_parent_class)->startup(application);
    tl_guard_menus();
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    follow_style(G_ACTION_MAP(application));
    gtk_window_set_default_icon_name(TL_APPLICATION_ID);
    use_desktop_font();
    tl_close_menus_with_their_widgets();
}

static void tl_application_class_init(TlApplicationClass *class)
{
    G_APPLICATION_CLASS(class)->startup = startup;
}

static void tl_application_init(TlApplication *self)
{
}

TlApplication *tl_application_new(void)
{
    g_set_application_name("Threadline");
    /* A process for each command, so that its options, folder and exit status are its own. */
    return g_object_new(TL_TYPE_APPLICATION, "application-id", TL_APPLICATION_ID, "flags",
                        G_APPLICATION_NON_UNIQUE, NULL);
}

TlWindow *tl_application_open_window(TlApplication *self, const char *const *paths,
                                     TlOptions *options)
{
    g_autoptr(TlLook) look = tl_look_new();
    g_object_bind_property(adw_style_manager_get_default(), "dark", look, "dark",
                           G_BINDING_SYNC_CREATE);
    g_autoptr(TlSession) session = tl_session_new(look);
    tl_settings_restore_choices(session);
    /* First, so that the trace loads while the widgets are built. */
    if (paths)
        tl_document_open(session->document, paths, options);
    TlWindow *window = tl_window_new(GTK_APPLICATION(self), tl_document_view_new(session));
    gtk_window_present(GTK_WINDOW(window));
    return window;
}
