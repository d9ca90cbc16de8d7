#include "messages.h"

#include "toasts.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session;
    GtkWidget *toasts, *bar, *label;
} Messages;

static void on_changed(gpointer data, TlChanges changes)
{
    Messages *messages = data;
    const TlSession *session = messages->session;
    if (!(changes & TL_CHANGED_MESSAGE)) {
        if (!session->trace)
            gtk_widget_hide(messages->bar);
    } else if (session->message_stays) {
        gtk_label_set_text(GTK_LABEL(messages->label), session->message);
        gtk_widget_show(messages->bar);
    } else {
        tl_toasts_tell(messages->toasts, session->message);
    }
}

GtkWidget *tl_messages_new(TlSession *session, GtkWidget *toasts)
{
    Messages *messages = tl_session_new_part(session, sizeof *messages, NULL);
    GtkWidget *label = tl_paragraph_new(NULL, NULL);
    g_object_set(label, "name", "warning", "hexpand", TRUE, "yalign", 0.5F, NULL);
    GtkWidget *close = tl_icon_button_new("window-close-symbolic", _("Dismiss"), NULL);
    GtkWidget *bar =
        tl_box_new(GTK_ORIENTATION_HORIZONTAL, 8, "warning-bar",
                   gtk_image_new_from_icon_name("dialog-warning-symbolic"), label, close, NULL);
    gtk_widget_hide(bar);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(gtk_widget_hide), bar);
    *messages = (Messages){.session = session, .toasts = toasts, .bar = bar, .label = label};
    tl_session_watch(session, TL_CHANGED_MESSAGE | TL_CHANGED_TRACE, on_changed, messages);
    return bar;
}
