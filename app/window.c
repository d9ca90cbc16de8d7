#include "window.h"

#include "commands.h"
#include "comparison-window.h"
#include "header.h"
#include "settings.h"
#include "title.h"
#include "window-basics.h"

struct _TlWindow {
    AdwApplicationWindow parent_instance;
    TlHeader *header;
    AdwBin *body;
    GBinding *title_binding; /* a reference */
};

G_DEFINE_FINAL_TYPE(TlWindow, tl_window, ADW_TYPE_APPLICATION_WINDOW)

enum { PROP_VIEW = 1 };

TlDocumentView *tl_window_get_view(TlWindow *self)
{
    return TL_DOCUMENT_VIEW(adw_bin_get_child(self->body));
}

static TlSession *session_of(TlWindow *self)
{
    return tl_document_view_get_session(tl_window_get_view(self));
}

static gboolean paths_to_title(GBinding *binding, const GValue *paths, GValue *title,
                               gpointer unused)
{
    g_value_take_string(title, tl_trace_title(g_value_get_boxed(paths)));
    return TRUE;
}

static void unbind_title(TlWindow *self)
{
    if (self->title_binding)
        g_binding_unbind(self->title_binding);
    g_clear_object(&self->title_binding);
}

void tl_window_set_view(TlWindow *self, TlDocumentView *view)
{
    g_return_if_fail(TL_IS_DOCUMENT_VIEW(view));
    if (view == tl_window_get_view(self))
        return;
    TlSession *session = tl_document_view_get_session(view);
    tl_commands_add(G_ACTION_MAP(self), tl_document_view_get_trace_view(view));
    tl_comparison_commands_add(G_ACTION_MAP(self), tl_document_view_get_trace_view(view));
    tl_header_set_session(self->header, session);
    unbind_title(self);
    self->title_binding = g_object_ref(
        g_object_bind_property_full(session->document, "paths", self, "title",
                                    G_BINDING_SYNC_CREATE, paths_to_title, NULL, NULL, NULL));
    adw_bin_set_child(self->body, GTK_WIDGET(view));
    if (tl_session_get_trace(session))
        gtk_widget_grab_focus(GTK_WIDGET(tl_document_view_get_trace_view(view)));
    g_object_notify(G_OBJECT(self), "view");
}

static void restore_size(TlWindow *self)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    g_object_set(self, "default-width", g_settings_get_int(settings, "width"), "default-height",
                 g_settings_get_int(settings, "height"), "maximized",
                 g_settings_get_boolean(settings, "maximized"), NULL);
}

static void save_settings(TlWindow *self)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    int width = 0, height = 0;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    g_settings_delay(settings);
    tl_settings_set_size(settings, "width", width);
    tl_settings_set_size(settings, "height", height);
    g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
    tl_trace_view_save_layout(tl_document_view_get_trace_view(tl_window_get_view(self)), settings);
    tl_settings_save_choices(settings, session_of(self));
    g_settings_apply(settings);
}

static gboolean close_request(GtkWindow *window)
{
    TlWindow *self = TL_WINDOW(window);
    save_settings(self);
    /* This also stores the last view. The widget may outlive the main loop, so it cannot wait. */
    tl_document_close(session_of(self)->document);
    return GTK_WINDOW_CLASS(tl_window_parent_class)->close_request(window);
}

static void on_active_changed(TlWindow *self)
{
    if (gtk_window_is_active(GTK_WINDOW(self)))
        tl_marks_reload(session_of(self)->marks);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_VIEW)
        g_value_set_object(value, tl_window_get_view(TL_WINDOW(object)));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    if (id == PROP_VIEW)
        tl_window_set_view(TL_WINDOW(object), g_value_get_object(value));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tl_window_parent_class)->constructed(object);
    /* Not earlier, since construction sets "maximized" to its default. */
    restore_size(TL_WINDOW(object));
}

static void dispose(GObject *object)
{
    unbind_title(TL_WINDOW(object));
    tl_window_drop_actions(GTK_APPLICATION_WINDOW(object));
    G_OBJECT_CLASS(tl_window_parent_class)->dispose(object);
}

static void tl_window_class_init(TlWindowClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    g_object_class_install_property(
        object_class, PROP_VIEW,
        g_param_spec_object("view", NULL, NULL, TL_TYPE_DOCUMENT_VIEW, TL_PARAM_READ_WRITE));
    g_type_ensure(TL_TYPE_HEADER);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/window.ui");
    gtk_widget_class_bind_template_child(widget_class, TlWindow, header);
    gtk_widget_class_bind_template_child(widget_class, TlWindow, body);
    gtk_widget_class_bind_template_callback(widget_class, on_active_changed);
}

static void tl_window_init(TlWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_window_add_basics(GTK_APPLICATION_WINDOW(self));
}

TlWindow *tl_window_new(GtkApplication *application, TlDocumentView *view)
{
    return g_object_new(TL_TYPE_WINDOW, "application", application, "view", view, NULL);
}
