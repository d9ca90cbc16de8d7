/* Asks for a rule that makes the user's own spans. */
#include "notes/text-list.h"
#include "paint/span-overlay.h"
#include "report/span-choice.h"
#include "spans/bindings.h"
#include "spans/suggestion.h"
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

enum { NAME, BEGIN, END, LABEL, KEY, N_ENTRIES };
enum { DIALOG_WIDTH = 560 };

G_DECLARE_FINAL_TYPE(TlSpanDialog, tl_span_dialog, TL, SPAN_DIALOG, TlQuestion)

struct _TlSpanDialog {
    TlQuestion parent_instance;
};

G_DEFINE_FINAL_TYPE(TlSpanDialog, tl_span_dialog, TL_TYPE_QUESTION)

static const char *explanation(void)
{
    return _("A span lasts from an event that matches one filter to the next that matches the "
             "other. A field can name it. With a field that pairs the ends, it may end on another "
             "thread.");
}

static TlArguments *read_rule(TlQuestion *question)
{
    static const TlParameter *const parameters[] = {[BEGIN] = &tl_parameter_span_begin,
                                                    [END] = &tl_parameter_span_end,
                                                    [LABEL] = &tl_parameter_span_label,
                                                    [KEY] = &tl_parameter_span_key};
    TlArguments *arguments = NULL;
    for (guint entry = BEGIN; entry < N_ENTRIES; entry++) {
        g_autofree char *text = tl_question_dup_answer(question, entry);
        if (*text)
            tl_arguments_set(&arguments, parameters[entry], text);
    }
    return arguments;
}

static gboolean is_valid(TlQuestion *question)
{
    g_autofree char *name = tl_question_dup_answer(question, NAME);
    g_autoptr(TlArguments) rule = read_rule(question);
    g_autoptr(GError) error = NULL;
    gboolean is_whole = tl_arguments_has(rule, &tl_parameter_span_begin) &&
                        tl_arguments_has(rule, &tl_parameter_span_end);
    if (is_whole)
        tl_span_arguments_check(tl_session_get_trace(tl_question_get_session(question)), rule,
                                &error);
    adw_message_dialog_set_body(ADW_MESSAGE_DIALOG(question),
                                error ? error->message : explanation());
    return *name && is_whole && !error;
}

static void remember(gpointer data, GCancellable *cancellable)
{
    const TlSavedText *rule = data;
    tl_text_list_put(&tl_recent_rules, rule->name, rule->text, NULL);
}

static void clear_rule(gpointer data)
{
    g_free(((TlSavedText *)data)->name);
    g_free(((TlSavedText *)data)->text);
}

static void add_rule(TlQuestion *question)
{
    static const TlJobClass class = {
        .work = remember, .clear = clear_rule, .queue = TL_QUEUE_NOTES};
    g_autoptr(TlArguments) arguments = read_rule(question);
    TlSavedText *rule = g_new(TlSavedText, 1);
    *rule = (TlSavedText){.name = tl_question_dup_answer(question, NAME),
                          .text = tl_arguments_to_text(arguments)};
    tl_marks_put_rule(tl_question_get_session(question)->marks, rule->name, rule->text);
    gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(question))),
                               "win.report", "s", "spans");
    tl_job_run_detached(&class, rule);
}

static void tl_span_dialog_class_init(TlSpanDialogClass *class)
{
    TL_QUESTION_CLASS(class)->verb = N_("_Add");
    TL_QUESTION_CLASS(class)->is_valid = is_valid;
    TL_QUESTION_CLASS(class)->accept = add_rule;
}

static void tl_span_dialog_init(TlSpanDialog *self)
{
}

void tl_ask_for_span_rule(TlSession *session, GtkWidget *parent)
{
    TlSpanSuggestion guess = tl_suggest_spans(tl_session_get_trace(session),
                                              tl_selection_get_focus(session->selection).event);
    TlQuestion *question = tl_question_new(tl_span_dialog_get_type(), session, parent,
                                           _("Spans of Your Own"), explanation());
    tl_question_add_entry(question, _("Name"), TRUE, guess.name);
    tl_question_add_entry(question, _("Begins at"), TRUE, guess.begin);
    tl_question_add_entry(question, _("Ends at"), TRUE, guess.end);
    tl_question_add_entry(question, _("Named by"), TRUE, guess.label);
    tl_question_add_entry(question, _("Paired by"), TRUE, guess.key);
    gtk_widget_set_size_request(adw_message_dialog_get_extra_child(ADW_MESSAGE_DIALOG(question)),
                                DIALOG_WIDTH, -1);
    tl_question_ask(question);
}
