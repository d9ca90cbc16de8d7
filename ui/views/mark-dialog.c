/* Asks for the note of a new or an existing mark. */
#include "paint/clock.h"
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlMarkDialog, tl_mark_dialog, TL, MARK_DIALOG, TlQuestion)

struct _TlMarkDialog {
    TlQuestion parent_instance;
    TlMark mark; /* it owns the id, and has no note */
};

G_DEFINE_FINAL_TYPE(TlMarkDialog, tl_mark_dialog, TL_TYPE_QUESTION)

static void put_mark(TlQuestion *question)
{
    g_autofree char *note = tl_question_dup_answer(question, 0);
    TlMark mark = TL_MARK_DIALOG(question)->mark;
    mark.note = note;
    tl_marks_put(tl_question_get_session(question)->marks, &mark);
}

static void finalize(GObject *object)
{
    g_free(TL_MARK_DIALOG(object)->mark.id);
    G_OBJECT_CLASS(tl_mark_dialog_parent_class)->finalize(object);
}

static void tl_mark_dialog_class_init(TlMarkDialogClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TL_QUESTION_CLASS(class)->verb = N_("_Save");
    TL_QUESTION_CLASS(class)->accept = put_mark;
}

static void tl_mark_dialog_init(TlMarkDialog *self)
{
}

void tl_ask_for_mark(TlSession *session, GtkWidget *parent, const TlMark *mark)
{
    const TlTrace *trace = tl_session_get_trace(session);
    TlTimeText begin =
        tl_instant_text(trace, tl_look_get_clock(session->look), trace->start + mark->when.begin);
    gint64 length = tl_range_length(mark->when);
    g_autofree char *body =
        length > 0 ? g_strdup_printf(_("%s from %s"), tl_duration_text(length).text, begin.text)
                   : g_strdup_printf(_("At %s"), begin.text);
    TlMarkDialog *self = tl_question_new(tl_mark_dialog_get_type(), session, parent,
                                         mark->id ? _("Edit Mark") : _("Add Mark"), body);
    self->mark =
        (TlMark){.id = g_strdup(mark->id), .when = mark->when, .recording = mark->recording};
    tl_question_add_entry(TL_QUESTION(self), _("Note"), FALSE, mark->note ? mark->note : "");
    tl_question_ask(TL_QUESTION(self));
}
