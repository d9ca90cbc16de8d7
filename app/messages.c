#include "messages.h"

#include "toasts.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session;
    GtkWidget *toasts, *bar, *label;
} Messages;

static void on_trace_changed(Messages *messages)
{
    if (!tl_session_get_trace(messages->session))
        gtk_widget_hide(messages->bar);
}

static void on_message(Messages *messages, const char *text, gboolean stays)
{
    if (stays) {
        gtk_label_set_text(GTK_LABEL(messages->label), text);
        gtk_widget_show(messages->bar);
    } else {
        tl_toasts_tell(messages->toasts, text);
    }
}

GtkWidget *tl_messages_new(TlSession *session, GtkWidget *toasts)
{
    Messages *messages = g_malloc0(sizeof *messages);
    GtkWidget *label = tl_paragraph_new(NULL, NULL);
    g_object_set(label, "name", "warning", "hexpand", TRUE, "yalign", 0.5F, NULL);
    GtkWidget *close = tl_icon_button_new("window-close-symbolic", _("Dismiss"), NULL);
    GtkWidget *bar =
        tl_box_new(GTK_ORIENTATION_HORIZONTAL, 8, "warning-bar",
                   gtk_image_new_from_icon_name("dialog-warning-symbolic"), label, close, NULL);
    gtk_widget_hide(bar);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(gtk_widget_hide), bar);
    *messages = (Messages){.session = session, .toasts = toasts, .bar = bar, .label = label};
    tl_widget_own(bar, session, messages, NULL);
    tl_widget_follow(bar, session->document, "notify::trace", G_CALLBACK(on_trace_changed),
                     messages);
    tl_widget_follow(bar, session->document, "message", G_CALLBACK(on_message), messages);
    return bar;
}
