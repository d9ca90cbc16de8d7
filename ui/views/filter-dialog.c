/* Asks for the name under which to save the search's filter. */
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlFilterDialog, tl_filter_dialog, TL, FILTER_DIALOG, TlQuestion)

struct _TlFilterDialog {
    TlQuestion parent_instance;
};

G_DEFINE_FINAL_TYPE(TlFilterDialog, tl_filter_dialog, TL_TYPE_QUESTION)

static gboolean is_valid(TlQuestion *question)
{
    g_autofree char *name = tl_question_dup_answer(question, 0);
    return *name != '\0' && tl_search_get_text(tl_question_get_session(question)->search);
}

static void save_filter(TlQuestion *question)
{
    const TlSession *session = tl_question_get_session(question);
    g_autofree char *name = tl_question_dup_answer(question, 0);
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_filter(changes, name, tl_search_get_text(session->search));
    tl_marks_change(session->marks, changes);
}

static void tl_filter_dialog_class_init(TlFilterDialogClass *class)
{
    TL_QUESTION_CLASS(class)->verb = N_("_Save");
    TL_QUESTION_CLASS(class)->is_valid = is_valid;
    TL_QUESTION_CLASS(class)->accept = save_filter;
}

static void tl_filter_dialog_init(TlFilterDialog *self)
{
}

void tl_ask_for_filter_name(TlSession *session, GtkWidget *parent)
{
    TlQuestion *question =
        tl_question_new(tl_filter_dialog_get_type(), session, parent, _("Save Filter"),
                        tl_search_get_text(session->search) ?: "");
    tl_question_add_entry(question, _("Name"), FALSE, "");
    tl_question_ask(question);
}
