#include "pages.h"

#include "application.h"
#include "opening.h"
#include "settings.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session;
    GtkWidget *content; /* the part that follows the session */
} Page;

static Page *page_new(TlSession *session, GtkWidget *content, void (*update)(Page *page))
{
    Page *page = g_malloc0(sizeof *page);
    *page = (Page){session, content};
    tl_widget_own(content, session, page, NULL);
    tl_widget_follow(content, session->document, "notify::trace", G_CALLBACK(update), page);
    return page;
}

static GtkWidget *pill_new(const char *label, const char *action, gboolean suggested)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                     "action-name", action, "halign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(button, "pill");
    if (suggested) {
        gtk_widget_add_css_class(button, "suggested-action");
        g_signal_connect_after(button, "map", G_CALLBACK(gtk_widget_grab_focus), NULL);
    }
    return button;
}

static GtkWidget *status_page_new(const char *icon, const char *title, GtkWidget *first,
                                  GtkWidget *second)
{
    GtkWidget *box = tl_box_new(GTK_ORIENTATION_VERTICAL, 24, NULL, first, second, NULL);
    return g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", icon, "title", title, "child",
                        g_object_new(ADW_TYPE_CLAMP, "maximum-size", 620, "child", box, NULL),
                        NULL);
}

static GtkWidget *button_row_new(GtkWidget *first, GtkWidget *second)
{
    GtkWidget *row = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL, first, second, NULL);
    gtk_widget_set_halign(row, GTK_ALIGN_CENTER);
    return row;
}

static void open_row(Page *page, GObject *row)
{
    g_auto(GStrv) paths = g_strdupv(g_object_get_data(row, "paths"));
    tl_document_open(page->session->document, (const char *const *)paths, NULL);
}

static void add_trace_row(Page *page, char **paths, const char *icon, const char *title,
                          const char *subtitle)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "title-lines", 1,
                                  "subtitle-lines", 1, NULL);
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_escape_text(subtitle, -1);
    g_object_set(row, "title", title_markup, "subtitle", subtitle_markup, NULL);
    adw_action_row_add_prefix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name(icon));
    g_object_set_data_full(G_OBJECT(row), "paths", g_strdupv(paths), (GDestroyNotify)g_strfreev);
    g_signal_connect_swapped(row, "activated", G_CALLBACK(open_row), page);
    gtk_list_box_append(GTK_LIST_BOX(page->content), row);
}

static void list_traces(Page *page)
{
    if (tl_document_get_paths(page->session->document))
        return;
    for (GtkWidget *row = NULL; (row = gtk_widget_get_first_child(page->content));)
        gtk_list_box_remove(GTK_LIST_BOX(page->content), row);
    const char *sample = tl_application_sample();
    g_autoptr(GPtrArray) recent = tl_settings_load_recent();
    for (guint i = 0; i < recent->len; i++) {
        char **paths = recent->pdata[i];
        g_autofree char *title = tl_trace_title((const char *const *)paths);
        g_autofree char *path = g_filename_display_name(paths[0]);
        if (paths[1] || !g_str_equal(paths[0], sample))
            add_trace_row(page, paths, "document-open-recent-symbolic", title, path);
    }
    add_trace_row(page, (char *[]){(char *)sample, NULL}, "media-playback-start-symbolic",
                  _("Sample Trace"), _("A real recording, with a race and a deadlock to find"));
}

GtkWidget *tl_start_page_new(TlSession *session)
{
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(list, "boxed-list");
    tl_widget_set_name(list, _("Recent traces"));
    page_new(session, list, list_traces);
    GtkWidget *page = status_page_new(
        TL_APPLICATION_ID, _("Open a Trace"),
        button_row_new(pill_new(_("Open _Folder…"), "win.open", TRUE),
                       pill_new(_("Open File or _Archive…"), "win.open-file", FALSE)),
        list);
    adw_status_page_set_description(
        ADW_STATUS_PAGE(page),
        _("Choose a recording of LTTng, perf or ftrace, or drop it on this window."));
    return page;
}

static void spin_while_loading(Page *page)
{
    gtk_spinner_set_spinning(GTK_SPINNER(page->content),
                             !tl_session_get_trace(page->session) &&
                                 tl_document_is_loading(page->session->document));
}

GtkWidget *tl_loading_page_new(TlSession *session)
{
    GtkWidget *spinner = g_object_new(GTK_TYPE_SPINNER, "height-request", 32, NULL);
    page_new(session, spinner, spin_while_loading);
    return status_page_new(NULL, _("Reading the Trace…"), spinner,
                           pill_new(_("_Cancel"), "win.close-trace", FALSE));
}

static void show_reason(Page *page)
{
    if (tl_document_get_error(page->session->document))
        gtk_label_set_text(GTK_LABEL(page->content),
                           tl_document_get_error(page->session->document));
}

GtkWidget *tl_error_page_new(TlSession *session)
{
    GtkWidget *reason = tl_paragraph_new(NULL, NULL);
    g_object_set(reason, "name", "reason", "selectable", TRUE, "focusable", FALSE, "xalign", 0.5F,
                 "justify", GTK_JUSTIFY_CENTER, NULL);
    page_new(session, reason, show_reason);
    return status_page_new("dialog-warning-symbolic", _("Cannot Open the Trace"), reason,
                           button_row_new(pill_new(_("Open _Another…"), "win.open", TRUE),
                                          pill_new(_("_Start Page"), "win.close-trace", FALSE)));
}
