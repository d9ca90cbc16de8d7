#include "messages.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

enum { TOAST_SECONDS = 3 };

typedef struct {
    TlSession *session;
    AdwToastOverlay *toasts;
    AdwToast *toast; /* the last, until it is dismissed */
    GtkWidget *bar, *label;
} Messages;

static void clear_messages(gpointer data)
{
    Messages *messages = data;
    if (messages->toast)
        g_signal_handlers_disconnect_by_data(messages->toast, messages);
    g_clear_object(&messages->toast);
}

static void show_toast(Messages *messages, const char *text)
{
    /* The newest replaces the last: a queue would report keys that were pressed long ago. */
    if (messages->toast)
        adw_toast_dismiss(messages->toast);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    messages->toast = g_object_new(ADW_TYPE_TOAST, "title", markup, "timeout", TOAST_SECONDS,
                                   "priority", ADW_TOAST_PRIORITY_HIGH, NULL);
    g_signal_connect_swapped(messages->toast, "dismissed", G_CALLBACK(clear_messages), messages);
    adw_toast_overlay_add_toast(messages->toasts, g_object_ref(messages->toast));
}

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
        show_toast(messages, session->message);
    }
}

GtkWidget *tl_messages_new(TlSession *session, AdwToastOverlay *toasts)
{
    Messages *messages = tl_session_new_part(session, sizeof *messages, clear_messages);
    GtkWidget *label = tl_paragraph_new(NULL, NULL);
    g_object_set(label, "name", "warning", "hexpand", TRUE, "yalign", 0.5F, NULL);
    GtkWidget *close = tl_icon_button_new("window-close-symbolic", _("Dismiss"), NULL);
    GtkWidget *bar =
        tl_box_new(GTK_ORIENTATION_HORIZONTAL, 8, "warning-bar",
                   gtk_image_new_from_icon_name("dialog-warning-symbolic"), label, close, NULL);
    gtk_widget_hide(bar);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(gtk_widget_hide), bar);
    *messages = (Messages){session, toasts, NULL, bar, label};
    tl_session_watch(session, TL_CHANGED_MESSAGE | TL_CHANGED_TRACE, on_changed, messages);
    return bar;
}
