#include "start-page.h"

#include "settings.h"
#include "title.h"

#include <glib/gi18n.h>

struct _TlStartPage {
    AdwBin parent_instance;
    GtkWidget *list;
};

G_DEFINE_FINAL_TYPE(TlStartPage, tl_start_page, ADW_TYPE_BIN)

static guint trace_chosen_signal;

static void on_row_activated(TlStartPage *self, GObject *row)
{
    g_signal_emit(self, trace_chosen_signal, 0, g_object_get_data(row, "paths"));
}

static void add_trace_row(TlStartPage *self, char **paths, const char *icon, const char *title,
                          const char *subtitle)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "title-lines", 1,
                                  "subtitle-lines", 1, NULL);
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_escape_text(subtitle, -1);
    g_object_set(row, "title", title_markup, "subtitle", subtitle_markup, NULL);
    adw_action_row_add_prefix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name(icon));
    g_object_set_data_full(G_OBJECT(row), "paths", g_strdupv(paths), (GDestroyNotify)g_strfreev);
    gtk_list_box_append(GTK_LIST_BOX(self->list), row);
}

void tl_start_page_refresh(TlStartPage *self)
{
    for (GtkWidget *row = NULL; (row = gtk_widget_get_first_child(self->list));)
        gtk_list_box_remove(GTK_LIST_BOX(self->list), row);
    g_autofree char *sample = tl_settings_find_sample("sample.tar.xz");
    g_autofree char *build = tl_settings_find_sample("build-sample.tar.xz");
    g_autoptr(GPtrArray) recent = tl_settings_load_recent();
    for (guint i = 0; i < recent->len; i++) {
        char **paths = recent->pdata[i];
        g_autofree char *title = tl_trace_title((const char *const *)paths);
        g_autofree char *path = g_filename_display_name(paths[0]);
        if (paths[1] || (!g_str_equal(paths[0], sample) && !g_str_equal(paths[0], build)))
            add_trace_row(self, paths, "document-open-recent-symbolic", title, path);
    }
    add_trace_row(self, (char *[]){sample, NULL}, "media-playback-start-symbolic",
                  _("Sample Trace"), _("A real recording, with a race and a deadlock to find"));
    add_trace_row(self, (char *[]){build, NULL}, "media-playback-start-symbolic", _("Sample Build"),
                  _("A parallel make that succeeded by luck"));
}

static void tl_start_page_class_init(TlStartPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    trace_chosen_signal = g_signal_new("trace-chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRV);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/start-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TlStartPage, list);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_grab_focus);
}

static void tl_start_page_init(TlStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
