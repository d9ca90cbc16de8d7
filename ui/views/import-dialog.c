/* Asks whether to load the marks that were made on another trace. */
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlImportDialog, tl_import_dialog, TL, IMPORT_DIALOG, TlQuestion)

struct _TlImportDialog {
    TlQuestion parent_instance;
    TlImport *import;
};

G_DEFINE_FINAL_TYPE(TlImportDialog, tl_import_dialog, TL_TYPE_QUESTION)

static void add_marks(TlQuestion *question)
{
    const TlImport *import = TL_IMPORT_DIALOG(question)->import;
    tl_marks_add_imported(tl_question_get_session(question)->marks, import->foreign,
                          import->foreign_outside);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&TL_IMPORT_DIALOG(object)->import, tl_import_free);
    G_OBJECT_CLASS(tl_import_dialog_parent_class)->finalize(object);
}

static void tl_import_dialog_class_init(TlImportDialogClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TL_QUESTION_CLASS(class)->verb = N_("_Load");
    TL_QUESTION_CLASS(class)->accept = add_marks;
}

static void tl_import_dialog_init(TlImportDialog *self)
{
}

void tl_ask_about_foreign_notes(TlSession *session, GtkWidget *parent, TlImport *import)
{
    guint count = import->foreign->marks->len + import->foreign_outside;
    g_autofree char *body = g_strdup_printf(
        ngettext("This file has %u mark that was made on a trace that is not open. %s",
                 "This file has %u marks that were made on a trace that is not open. %s", count),
        count,
        import->by_clock
            ? _("Marks keep their time on the tracer’s clock, and may miss their events.")
            : _("Marks keep their distance from the start, and may miss their events."));
    TlImportDialog *self = tl_question_new(tl_import_dialog_get_type(), session, parent,
                                           _("Load Marks of Another Trace?"), body);
    self->import = import;
    tl_question_ask(TL_QUESTION(self));
}
