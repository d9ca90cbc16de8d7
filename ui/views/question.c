#include "views/question.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

enum { LABEL_COLUMN, ENTRY_COLUMN };

typedef struct {
    TlSession *session;
    GtkGrid *entries;
    int n_entries;
} TlQuestionPrivate;

enum { PROP_SESSION = 1 };

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlQuestion, tl_question, ADW_TYPE_MESSAGE_DIALOG)

static TlQuestionPrivate *private_of(TlQuestion *self)
{
    return tl_question_get_instance_private(self);
}

TlSession *tl_question_get_session(TlQuestion *self)
{
    return private_of(self)->session;
}

static gboolean can_accept(TlQuestion *self)
{
    const TlQuestionClass *class = TL_QUESTION_GET_CLASS(self);
    return tl_document_is_complete(private_of(self)->session->document) &&
           (!class->is_valid || class->is_valid(self));
}

static void check_answer(TlQuestion *self)
{
    adw_message_dialog_set_response_enabled(ADW_MESSAGE_DIALOG(self), "accept", can_accept(self));
}

static void on_accept(TlQuestion *self)
{
    if (can_accept(self))
        TL_QUESTION_GET_CLASS(self)->accept(self);
}

void tl_question_add_entry(TlQuestion *self, const char *name, gboolean with_label,
                           const char *text)
{
    TlQuestionPrivate *priv = private_of(self);
    int row = priv->n_entries++;
    if (with_label) {
        GtkWidget *label = tl_label_new(name, NULL);
        g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_START, "width-chars", 10, NULL);
        gtk_grid_attach(priv->entries, label, LABEL_COLUMN, row, 1, 1);
    }
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, "hexpand", TRUE,
                     "placeholder-text", with_label ? "" : name, NULL);
    tl_widget_set_name(entry, name);
    gtk_grid_attach(priv->entries, entry, ENTRY_COLUMN, row, 1, 1);
    g_signal_connect_object(entry, "changed", G_CALLBACK(check_answer), self, G_CONNECT_SWAPPED);
}

static GtkWidget *entry_at(TlQuestion *self, guint row)
{
    return gtk_grid_get_child_at(private_of(self)->entries, ENTRY_COLUMN, (int)row);
}

char *tl_question_dup_answer(TlQuestion *self, guint row)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry_at(self, row)))));
}

void tl_question_ask(TlQuestion *self)
{
    GtkWidget *first = entry_at(self, 0);
    if (!first)
        adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(self), NULL);
    check_answer(self);
    gtk_window_present(GTK_WINDOW(self));
    if (first)
        gtk_widget_grab_focus(first);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    private_of(TL_QUESTION(object))->session = g_value_dup_object(value);
}

static void constructed(GObject *object)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(object);
    G_OBJECT_CLASS(tl_question_parent_class)->constructed(object);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "accept",
                                     _(TL_QUESTION_GET_CLASS(object)->verb), NULL);
    adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "accept");
}

static void finalize(GObject *object)
{
    g_object_unref(private_of(TL_QUESTION(object))->session);
    G_OBJECT_CLASS(tl_question_parent_class)->finalize(object);
}

static void tl_question_class_init(TlQuestionClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = set_property;
    object_class->constructed = constructed;
    object_class->finalize = finalize;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION,
                            G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("question"));
    gtk_widget_class_bind_template_callback(widget_class, on_accept);
    gtk_widget_class_bind_template_child_private(widget_class, TlQuestion, entries);
}

static void tl_question_init(TlQuestion *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

gpointer tl_question_new(GType type, TlSession *session, GtkWidget *parent, const char *heading,
                         const char *body)
{
    return g_object_new(type, "session", session, "transient-for", gtk_widget_get_root(parent),
                        "title", heading, "heading", heading, "body", body, NULL);
}
