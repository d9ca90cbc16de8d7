/* Asks for an instant, and goes there. */
#include "paint/clock.h"
#include "session/navigate.h"
#include "views/dialogs.h"
#include "views/question.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlTimeDialog, tl_time_dialog, TL, TIME_DIALOG, TlQuestion)

struct _TlTimeDialog {
    TlQuestion parent_instance;
};

G_DEFINE_FINAL_TYPE(TlTimeDialog, tl_time_dialog, TL_TYPE_QUESTION)

static gboolean parse_pasted_time(const TlTrace *trace, char *text, gint64 *time)
{
    /* babeltrace2 prints instants in brackets, and perf and ftrace with a colon after them. */
    g_autofree char *bare = g_strdup(g_strstrip(g_strdelimit(text, "[]", ' ')));
    if (g_str_has_suffix(bare, ":"))
        bare[strlen(bare) - 1] = '\0';
    g_autofree char *on_clock = g_strconcat("@", bare, NULL);
    g_autofree char *in_seconds = g_strconcat(bare, "s", NULL);
    const char *const readings[] = {bare, on_clock, in_seconds};
    for (guint i = 0; i < G_N_ELEMENTS(readings); i++)
        if (tl_trace_parse_time(trace, readings[i], time, NULL) &&
            tl_range_contains(tl_trace_everything(trace), *time))
            return TRUE;
    return FALSE;
}

static gboolean read_time(TlQuestion *question, gint64 *time)
{
    g_autofree char *text = tl_question_dup_answer(question, 0);
    return parse_pasted_time(tl_session_get_trace(tl_question_get_session(question)), text, time);
}

static gboolean is_valid(TlQuestion *question)
{
    return read_time(question, &(gint64){0});
}

static void go_to_time(TlQuestion *question)
{
    TlSession *session = tl_question_get_session(question);
    gint64 time = 0;
    read_time(question, &time);
    tl_navigate_to(session, (TlRange){.begin = time, .end = time},
                   tl_selection_get_focus(session->selection).thread);
}

static void tl_time_dialog_class_init(TlTimeDialogClass *class)
{
    TL_QUESTION_CLASS(class)->verb = N_("_Go");
    TL_QUESTION_CLASS(class)->is_valid = is_valid;
    TL_QUESTION_CLASS(class)->accept = go_to_time;
}

static void tl_time_dialog_init(TlTimeDialog *self)
{
}

void tl_ask_for_time(TlSession *session, GtkWidget *parent)
{
    const TlTrace *trace = tl_session_get_trace(session);
    gint64 middle = trace->start + (trace->end - trace->start) / 2;
    g_autofree char *body = g_strdup_printf(_("An instant within the trace, such as %s, %s or %s."),
                                            tl_duration_text(middle - trace->start).text,
                                            tl_instant_text(trace, TL_CLOCK_TRACER, middle).text,
                                            tl_instant_text(trace, TL_CLOCK_DAY, middle).text);
    TlQuestion *question =
        tl_question_new(tl_time_dialog_get_type(), session, parent, _("Go to Time"), body);
    tl_question_add_entry(question, _("Time"), FALSE, "");
    tl_question_ask(question);
}
