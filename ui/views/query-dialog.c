/* Asks for the name under which to save a query, or to draw its result. */
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlQueryDialog, tl_query_dialog, TL, QUERY_DIALOG, TlQuestion)

struct _TlQueryDialog {
    TlQuestion parent_instance;
    GWeakRef owner;
    TlNameHandler named;
};

G_DEFINE_FINAL_TYPE(TlQueryDialog, tl_query_dialog, TL_TYPE_QUESTION)

static gboolean is_valid(TlQuestion *question)
{
    g_autofree char *name = tl_question_dup_answer(question, 0);
    return *name != '\0';
}

static void give_name(TlQuestion *question)
{
    g_autofree char *name = tl_question_dup_answer(question, 0);
    g_autoptr(GObject) owner = g_weak_ref_get(&TL_QUERY_DIALOG(question)->owner);
    if (owner)
        TL_QUERY_DIALOG(question)->named(owner, name);
}

static void finalize(GObject *object)
{
    g_weak_ref_clear(&TL_QUERY_DIALOG(object)->owner);
    G_OBJECT_CLASS(tl_query_dialog_parent_class)->finalize(object);
}

static void tl_query_dialog_class_init(TlQueryDialogClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TL_QUESTION_CLASS(class)->verb = N_("_Save");
    TL_QUESTION_CLASS(class)->is_valid = is_valid;
    TL_QUESTION_CLASS(class)->accept = give_name;
}

static void tl_query_dialog_init(TlQueryDialog *self)
{
}

void tl_ask_for_query_name(TlSession *session, GtkWidget *owner, const char *heading,
                           const char *body, TlNameHandler named)
{
    TlQueryDialog *self =
        tl_question_new(tl_query_dialog_get_type(), session, owner, heading, body);
    g_weak_ref_init(&self->owner, owner);
    self->named = named;
    tl_question_add_entry(TL_QUESTION(self), _("Name"), FALSE, "");
    tl_question_ask(TL_QUESTION(self));
}
