#include "toasts.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MESSAGE_SECONDS = 3 };

typedef struct {
    GtkBox *column;
    GtkRevealer *revealer; /* of the message */
    GtkLabel *message;
    guint timer;
} Toasts;

static Toasts *toasts_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "toasts");
}

static GtkWidget *toast_label_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
}

static GtkWidget *toast_new(GtkWidget *label, GtkWidget *button)
{
    GtkWidget *toast = g_object_new(GTK_TYPE_BOX, "spacing", 12, "halign", GTK_ALIGN_CENTER,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, "css-classes",
                                    (const char *[]){"osd", "toast", NULL}, NULL);
    gtk_widget_set_focus_on_click(button, FALSE);
    gtk_box_append(GTK_BOX(toast), label);
    gtk_box_append(GTK_BOX(toast), button);
    return toast;
}

static void stop_timer(Toasts *toasts)
{
    g_clear_handle_id(&toasts->timer, g_source_remove);
}

static gboolean hide_message(gpointer data)
{
    Toasts *toasts = data;
    stop_timer(toasts);
    gtk_revealer_set_reveal_child(toasts->revealer, FALSE);
    return G_SOURCE_REMOVE;
}

GtkWidget *tl_toasts_new(GtkWidget *content)
{
    GtkWidget *message = toast_label_new("");
    GtkWidget *close = tl_icon_button_new("window-close-symbolic", _("Close"), NULL);
    gtk_widget_add_css_class(close, "circular");
    GtkWidget *revealer =
        g_object_new(GTK_TYPE_REVEALER, "transition-type", GTK_REVEALER_TRANSITION_TYPE_SLIDE_UP,
                     "child", toast_new(message, close), NULL);
    GtkWidget *column = tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, revealer, NULL);
    g_object_set(column, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_END, NULL);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", content, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), column);

    Toasts *toasts = g_new(Toasts, 1);
    *toasts = (Toasts){.column = GTK_BOX(column),
                       .revealer = GTK_REVEALER(revealer),
                       .message = GTK_LABEL(message)};
    g_object_set_data_full(G_OBJECT(overlay), "toasts", toasts, g_free);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(hide_message), toasts);
    g_signal_connect_swapped(overlay, "destroy", G_CALLBACK(stop_timer), toasts);
    return overlay;
}

void tl_toasts_tell(GtkWidget *toasts, const char *text)
{
    Toasts *self = toasts_of(toasts);
    gtk_label_set_text(self->message, text);
    gtk_revealer_set_reveal_child(self->revealer, TRUE);
    stop_timer(self);
    self->timer = g_timeout_add_seconds(MESSAGE_SECONDS, hide_message, self);
}

GtkWidget *tl_toasts_add(GtkWidget *toasts, const char *text, GtkWidget *button)
{
    GtkWidget *toast = toast_new(toast_label_new(text), button);
    gtk_box_prepend(toasts_of(toasts)->column, toast);
    return toast;
}

void tl_toast_remove(GtkWidget *toast)
{
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(toast)), toast);
}
