#include "live-dialog.h"

#include "reader/live/follower.h"

#include <adwaita.h>
#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlLiveDialog, tl_live_dialog, TL, LIVE_DIALOG, AdwWindow)

struct _TlLiveDialog {
    AdwWindow parent_instance;
    TlTraceView *view; /* of the window that this is destroyed with */
    GtkEditable *relay;
    GtkWidget *list;
    GtkLabel *status;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlLiveDialog, tl_live_dialog, ADW_TYPE_WINDOW)

typedef struct {
    char *relay;
    GStrv addresses;
    GError *error;
} Listing;

static void list(gpointer data, GCancellable *cancellable)
{
    Listing *listing = data;
    listing->addresses = tl_live_sessions(listing->relay, cancellable, &listing->error);
}

static void add_session(const TlLiveDialog *self, const char *text)
{
    g_auto(TlLiveAddress) address = {0};
    if (!tl_live_address_parse(text, &address, NULL))
        return;
    g_autofree char *title = g_markup_escape_text(address.session, -1);
    g_autofree char *host = g_markup_escape_text(address.host, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable", TRUE, "title", title,
                                  "subtitle", host, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    g_object_set_data_full(G_OBJECT(row), "address", g_strdup(text), g_free);
    gtk_list_box_append(GTK_LIST_BOX(self->list), row);
    gtk_widget_set_visible(self->list, TRUE);
}

static void show_listing(gpointer owner, gpointer data)
{
    const TlLiveDialog *self = owner;
    const Listing *listing = data;
    for (char **address = listing->addresses; address && *address; address++)
        add_session(self, *address);
    g_autofree char *status =
        gtk_widget_get_visible(self->list)
            ? g_strdup(_("Choose a session to follow."))
            : g_strdup_printf(_("%s.\nBegin one with “lttng create --live”, enable its events, and "
                                "look again."),
                              listing->error ? listing->error->message
                                             : _("The relay has no live session"));
    gtk_label_set_text(self->status, status);
}

static void clear_listing(gpointer data)
{
    Listing *listing = data;
    g_free(listing->relay);
    g_strfreev(listing->addresses);
    g_clear_error(&listing->error);
}

static void look(TlLiveDialog *self)
{
    static const TlJobClass class = {
        .work = list, .done = show_listing, .clear = clear_listing, .queue = TL_QUEUE_WAITING};
    for (GtkWidget *row = NULL; (row = gtk_widget_get_first_child(self->list));)
        gtk_list_box_remove(GTK_LIST_BOX(self->list), row);
    gtk_widget_set_visible(self->list, FALSE);
    gtk_label_set_text(self->status, _("Looking…"));
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){.relay = g_strstrip(g_strdup(gtk_editable_get_text(self->relay)))};
    tl_job_start(&self->job, &class, self, listing);
}

static void follow(TlLiveDialog *self, GObject *row)
{
    tl_document_open(tl_trace_view_get_session(self->view)->document,
                     (const char *[]){g_object_get_data(row, "address"), NULL}, NULL);
    gtk_window_close(GTK_WINDOW(self));
}

static void unmap(GtkWidget *widget)
{
    tl_job_cancel(&TL_LIVE_DIALOG(widget)->job);
    GTK_WIDGET_CLASS(tl_live_dialog_parent_class)->unmap(widget);
}

static void tl_live_dialog_class_init(TlLiveDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->unmap = unmap;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/live-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TlLiveDialog, relay);
    gtk_widget_class_bind_template_child(widget_class, TlLiveDialog, list);
    gtk_widget_class_bind_template_child(widget_class, TlLiveDialog, status);
    gtk_widget_class_bind_template_callback(widget_class, look);
    gtk_widget_class_bind_template_callback(widget_class, follow);
}

static void tl_live_dialog_init(TlLiveDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tl_ask_for_live_session(TlTraceView *view, int unused)
{
    TlLiveDialog *self = g_object_new(tl_live_dialog_get_type(), "transient-for",
                                      gtk_widget_get_root(GTK_WIDGET(view)), NULL);
    self->view = view;
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->relay));
}
