#include "document-view.h"

#include "opening.h"
#include "reader/live/address.h"
#include "settings.h"
#include "start-page.h"
#include "toasts.h"

#include <glib/gi18n.h>

struct _TlDocumentView {
    GtkBox parent_instance;
    TlSession *session;
    GtkWidget *warning_bar, *synchronize;
    GtkLabel *warning, *reason;
    TlToasts *toasts;
    GtkStack *pages;
    AdwStatusPage *loading;
    GtkSpinner *spinner;
    TlStartPage *start_page;
    TlTraceView *trace_view;
};

G_DEFINE_FINAL_TYPE(TlDocumentView, tl_document_view, GTK_TYPE_BOX)

enum { PROP_SESSION = 1 };

TlSession *tl_document_view_get_session(TlDocumentView *self)
{
    return self->session;
}

TlTraceView *tl_document_view_get_trace_view(TlDocumentView *self)
{
    return self->trace_view;
}

static void hide_warning(TlDocumentView *self)
{
    gtk_widget_set_visible(self->warning_bar, FALSE);
}

static void on_message(TlDocumentView *self, const char *text, gboolean stays)
{
    if (stays) {
        gtk_label_set_text(self->warning, text);
        gtk_widget_set_visible(self->synchronize, FALSE);
        gtk_widget_set_visible(self->warning_bar, TRUE);
    } else {
        tl_toasts_tell(self->toasts, text);
    }
}

static void warn_of_clocks(TlDocumentView *self)
{
    TlDocument *document = self->session->document;
    TL_FOREACH (TlFinding, finding, tl_document_get_trace(document)->findings) {
        if (finding->kind == TL_FINDING_NOT_SYNCHRONIZED)
            on_message(self, finding->message, TRUE);
        if (finding->kind != TL_FINDING_IMPOSSIBLE_PACKETS ||
            tl_document_get_options(document)->synchronize)
            continue;
        on_message(self, _("The hosts’ clocks differ: packets arrive before they left."), TRUE);
        gtk_widget_set_visible(self->synchronize, TRUE);
    }
}

static void on_trace_chosen(TlDocumentView *self, const char *const *paths)
{
    tl_document_open(self->session->document, paths, NULL);
}

static void show_page(TlDocumentView *self, const char *name)
{
    if (g_strcmp0(name, gtk_stack_get_visible_child_name(self->pages)) == 0)
        return;
    tl_trace_view_remember_dividers(self->trace_view);
    gtk_stack_set_visible_child_name(self->pages, name);
    if (tl_session_get_trace(self->session))
        gtk_widget_grab_focus(GTK_WIDGET(self->trace_view));
}

static void on_trace_changed(TlDocumentView *self)
{
    TlDocument *document = self->session->document;
    gboolean has_trace = tl_document_get_trace(document) != NULL;
    gtk_spinner_set_spinning(self->spinner, !has_trace && tl_document_is_loading(document));
    if (tl_document_is_complete(document) &&
        !tl_is_live_address(tl_document_get_paths(document)[0]))
        tl_settings_add_recent(tl_document_get_paths(document));
    if (has_trace) {
        show_page(self, "trace");
        return;
    }
    hide_warning(self);
    if (tl_document_get_paths(document))
        adw_status_page_set_title(self->loading,
                                  tl_is_live_address(tl_document_get_paths(document)[0])
                                      ? _("Waiting for the First Events…")
                                      : _("Reading the Trace…"));
    if (tl_document_get_error(document)) {
        gtk_label_set_text(self->reason, tl_document_get_error(document));
        show_page(self, "error");
    } else if (tl_document_get_paths(document)) {
        show_page(self, "loading");
    } else {
        tl_start_page_refresh(self->start_page);
        show_page(self, "start");
    }
}

static void constructed(GObject *object)
{
    TlDocumentView *self = TL_DOCUMENT_VIEW(object);
    G_OBJECT_CLASS(tl_document_view_parent_class)->constructed(object);
    TlDocument *document = self->session->document;
    self->trace_view = tl_trace_view_new(self->session);
    gtk_stack_add_named(self->pages, GTK_WIDGET(self->trace_view), "trace");
    tl_accept_drops(GTK_WIDGET(self->toasts), self->trace_view);
    g_signal_connect_object(document, "message", G_CALLBACK(on_message), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "notify::trace", G_CALLBACK(on_trace_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "loaded", G_CALLBACK(warn_of_clocks), self,
                            G_CONNECT_SWAPPED);
    /* Brings the new views up to date. */
    g_object_notify(G_OBJECT(document), "trace");
    g_signal_emit_by_name(document, "replaced");
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        g_value_set_object(value, TL_DOCUMENT_VIEW(object)->session);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        TL_DOCUMENT_VIEW(object)->session = g_value_dup_object(value);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void finalize(GObject *object)
{
    g_object_unref(TL_DOCUMENT_VIEW(object)->session);
    G_OBJECT_CLASS(tl_document_view_parent_class)->finalize(object);
}

static void tl_document_view_class_init(TlDocumentViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION, TL_PARAM_CONSTRUCT_ONLY));
    g_type_ensure(TL_TYPE_START_PAGE);
    g_type_ensure(TL_TYPE_TOASTS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/document-view.ui");
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, warning);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, synchronize);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, reason);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, toasts);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, pages);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, loading);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, spinner);
    gtk_widget_class_bind_template_child(widget_class, TlDocumentView, start_page);
    gtk_widget_class_bind_template_callback(widget_class, hide_warning);
    gtk_widget_class_bind_template_callback(widget_class, on_trace_chosen);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_grab_focus);
}

static void tl_document_view_init(TlDocumentView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TlDocumentView *tl_document_view_new(TlSession *session)
{
    return g_object_new(TL_TYPE_DOCUMENT_VIEW, "session", session, NULL);
}
