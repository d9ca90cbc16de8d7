#include "header.h"

#include "report/table.h"
#include "title.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlHeader {
    AdwBin parent_instance;
    TlSession *session;
    GSignalGroup *document_signals, *analysis_signals;
    GtkWidget *title, *history, *tools;
    GtkWidget *open_button, *analyse_button, *export_button, *main_button;
    GtkWidget *progress, *cancel_load, *stop_following, *cancel_analysis, *retry_analysis;
};

G_DEFINE_FINAL_TYPE(TlHeader, tl_header, ADW_TYPE_BIN)

enum { PROP_SESSION = 1 };

/* All windows share them, since GTK 4.8 never frees the items of a button's menu. */
static GtkBuilder *menus;

static char *summary_of(const TlTrace *trace)
{
    g_autoptr(GString) count = g_string_new(NULL);
    tl_append_cell(count, TL_COLUMN_COUNT, (TlCell){.number = (gint64)trace->n_events});
    if (trace->is_live)
        return g_strdup_printf(_("Live: %s events in %s"), count->str,
                               tl_duration_text(trace->end - trace->start).text);
    if (!trace->complete)
        return g_strdup_printf(_("Loading: %d%%, %s events so far"), (int)(trace->progress * 100),
                               count->str);
    /* A folder may hold more than the user meant to open. */
    guint n_hosts = trace->catalog->hosts->len;
    if (n_hosts > 1)
        return g_strdup_printf(_("%u recordings, %s events in %s"), n_hosts, count->str,
                               tl_duration_text(trace->end - trace->start).text);
    return g_strdup_printf(ngettext("%s event in %s", "%s events in %s", (gulong)trace->n_events),
                           count->str, tl_duration_text(trace->end - trace->start).text);
}

static char *analysis_text(TlAnalysisMonitor *analyses)
{
    const char *title = tl_analysis_monitor_get_title(analyses);
    if (tl_analysis_monitor_is_running(analyses))
        /* Translators: the name of an analysis, and how far it has come. */
        return g_strdup_printf(_("%s: %d%%"), title,
                               (int)(tl_analysis_monitor_get_fraction(analyses) * 100));
    /* Translators: the name of an analysis. */
    return title ? g_strdup_printf(_("%s: cancelled"), title) : NULL;
}

/* The bar lies over the header, and the buttons take spare room, so that nothing moves. */
static void show_progress(TlHeader *self)
{
    const TlTrace *trace = tl_session_get_trace(self->session);
    TlAnalysisMonitor *analyses = self->session->analyses;
    gboolean loading = trace && !trace->complete && !trace->is_live;
    gboolean analysing = tl_analysis_monitor_is_running(analyses);
    g_autofree char *text = analysis_text(analyses);
    if (!text && trace)
        text = summary_of(trace);
    adw_window_title_set_subtitle(ADW_WINDOW_TITLE(self->title), text ? text : "");
    gtk_widget_set_visible(self->cancel_load, loading);
    gtk_widget_set_visible(self->stop_following, trace && trace->is_live);
    gtk_widget_set_visible(self->cancel_analysis, analysing);
    gtk_widget_set_visible(self->retry_analysis, tl_analysis_monitor_is_cancelled(analyses));
    g_object_set(self->progress, "visible", loading || analysing, "fraction",
                 loading ? trace->progress : tl_analysis_monitor_get_fraction(analyses), NULL);
    tl_widget_set_name(self->progress,
                       analysing ? tl_analysis_monitor_get_title(analyses) : _("Loading"));
}

static void show_document(TlHeader *self)
{
    const TlTrace *trace = tl_session_get_trace(self->session);
    g_autofree char *name = tl_trace_title(tl_document_get_paths(self->session->document));
    adw_window_title_set_title(ADW_WINDOW_TITLE(self->title), name);
    gtk_widget_set_visible(self->history, trace != NULL);
    gtk_widget_set_visible(self->tools, trace != NULL);
    show_progress(self);
}

void tl_header_set_session(TlHeader *self, TlSession *session)
{
    g_return_if_fail(TL_IS_SESSION(session));
    if (!g_set_object(&self->session, session))
        return;
    g_signal_group_set_target(self->document_signals, session->document);
    g_signal_group_set_target(self->analysis_signals, session->analyses);
    show_document(self);
    g_object_notify(G_OBJECT(self), "session");
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        g_value_set_object(value, TL_HEADER(object)->session);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        tl_header_set_session(TL_HEADER(object), g_value_get_object(value));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void dispose(GObject *object)
{
    TlHeader *self = TL_HEADER(object);
    g_clear_object(&self->document_signals);
    g_clear_object(&self->analysis_signals);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(tl_header_parent_class)->dispose(object);
}

static void tl_header_class_init(TlHeaderClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION, TL_PARAM_READ_WRITE));
    menus = gtk_builder_new_from_resource("/org/threadline/Threadline/app/menus.ui");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/header.ui");
    gtk_widget_class_bind_template_child(widget_class, TlHeader, title);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, history);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, tools);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, open_button);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, analyse_button);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, export_button);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, main_button);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, progress);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, cancel_load);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, stop_following);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, cancel_analysis);
    gtk_widget_class_bind_template_child(widget_class, TlHeader, retry_analysis);
}

static void set_menu(GtkWidget *button, const char *id)
{
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(button),
                                   G_MENU_MODEL(gtk_builder_get_object(menus, id)));
    tl_menu_button_hide_tooltip_when_open(button);
}

static void tl_header_init(TlHeader *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    set_menu(self->open_button, "open_menu");
    set_menu(self->analyse_button, "analyse_menu");
    gtk_widget_add_css_class(GTK_WIDGET(self->analyse_button), "long-menu");
    set_menu(self->export_button, "export_menu");
    set_menu(self->main_button, "main_menu");
    self->document_signals = g_signal_group_new(TL_TYPE_DOCUMENT);
    g_signal_group_connect_swapped(self->document_signals, "notify::trace",
                                   G_CALLBACK(show_document), self);
    self->analysis_signals = g_signal_group_new(TL_TYPE_ANALYSIS_MONITOR);
    g_signal_group_connect_swapped(self->analysis_signals, "notify", G_CALLBACK(show_progress),
                                   self);
}
