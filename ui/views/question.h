/* The base of the small dialogs that ask one thing about a session, with Cancel and one other
 * button. That button is enabled only while the trace is complete and the answer is valid.
 *
 * Property: "session", given at construction. */
#pragma once

#include "session/session.h"

#include <adwaita.h>

#define TL_TYPE_QUESTION (tl_question_get_type())
G_DECLARE_DERIVABLE_TYPE(TlQuestion, tl_question, TL, QUESTION, AdwMessageDialog)

struct _TlQuestionClass {
    AdwMessageDialogClass parent_class;
    const char *verb; /* on the button, untranslated */
    /* If it is NULL, any answer is valid. */
    gboolean (*is_valid)(TlQuestion *self);
    void (*accept)(TlQuestion *self);
};

/* @parent is any widget of the window that asks. */
gpointer tl_question_new(GType type, TlSession *session, GtkWidget *parent, const char *heading,
                         const char *body);
TlSession *tl_question_get_session(TlQuestion *self);
/* Adds a row with an entry, which shows @name as a hint or else in a label beside it. */
void tl_question_add_entry(TlQuestion *self, const char *name, gboolean with_label,
                           const char *text);
/* The text of an entry, without spaces around it. */
char *tl_question_dup_answer(TlQuestion *self, guint row);
/* Shows the dialog, which closes itself. */
void tl_question_ask(TlQuestion *self);
