#include "toasts.h"

enum { MESSAGE_SECONDS = 3 };

struct _TlToasts {
    AdwBin parent_instance;
    GtkOverlay *overlay;
    GtkBox *column;
    GtkRevealer *revealer; /* of the message */
    GtkLabel *message;
    guint timer;
};

G_DEFINE_FINAL_TYPE(TlToasts, tl_toasts, ADW_TYPE_BIN)

enum { PROP_CONTENT = 1 };

static void hide_message(gpointer data)
{
    TlToasts *self = data;
    g_clear_handle_id(&self->timer, g_source_remove);
    gtk_revealer_set_reveal_child(self->revealer, FALSE);
}

void tl_toasts_tell(TlToasts *self, const char *text)
{
    gtk_label_set_text(self->message, text);
    gtk_revealer_set_reveal_child(self->revealer, TRUE);
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add_once(MESSAGE_SECONDS * 1000, hide_message, self);
}

GtkWidget *tl_toasts_add(TlToasts *self, const char *text, GtkWidget *button)
{
    GtkWidget *toast = g_object_new(GTK_TYPE_BOX, "spacing", 12, "halign", GTK_ALIGN_CENTER,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, "css-classes",
                                    (const char *[]){"osd", "toast", NULL}, NULL);
    gtk_widget_set_focus_on_click(button, FALSE);
    gtk_box_append(GTK_BOX(toast), g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize",
                                                PANGO_ELLIPSIZE_END, NULL));
    gtk_box_append(GTK_BOX(toast), button);
    gtk_box_prepend(self->column, toast);
    return toast;
}

void tl_toast_remove(GtkWidget *toast)
{
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(toast)), toast);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_CONTENT)
        g_value_set_object(value, gtk_overlay_get_child(TL_TOASTS(object)->overlay));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    if (id == PROP_CONTENT)
        gtk_overlay_set_child(TL_TOASTS(object)->overlay, g_value_get_object(value));
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&TL_TOASTS(object)->timer, g_source_remove);
    G_OBJECT_CLASS(tl_toasts_parent_class)->dispose(object);
}

static void tl_toasts_class_init(TlToastsClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    g_object_class_install_property(
        object_class, PROP_CONTENT,
        g_param_spec_object("content", NULL, NULL, GTK_TYPE_WIDGET,
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/toasts.ui");
    gtk_widget_class_bind_template_child(widget_class, TlToasts, overlay);
    gtk_widget_class_bind_template_child(widget_class, TlToasts, column);
    gtk_widget_class_bind_template_child(widget_class, TlToasts, revealer);
    gtk_widget_class_bind_template_child(widget_class, TlToasts, message);
    gtk_widget_class_bind_template_callback(widget_class, hide_message);
}

static void tl_toasts_init(TlToasts *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
