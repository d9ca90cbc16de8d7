#include "views/dialogs.h"

#include "paint/ruler.h"
#include "session/navigate.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct Question Question;
struct Question {
    TlSession *session;
    /* Acts on the entries if @apply, and in any case says whether they are valid. */
    gboolean (*answer)(Question *question, gboolean apply);
    AdwMessageDialog *dialog;
    GtkGrid *grid;
    GPtrArray *entries;
    TlMark mark;
    TlImport *import;
};

static void free_question(gpointer data)
{
    Question *question = data;
    g_ptr_array_unref(question->entries);
    g_free(question->mark.id);
    g_clear_pointer(&question->import, tl_import_free);
    g_free(question);
}

static char *entry_text(const Question *question, guint index)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(question->entries->pdata[index])));
}

static gboolean is_valid(Question *question)
{
    return tl_document_is_complete(question->session->document) &&
           question->answer(question, FALSE);
}

static void check_answer(Question *question)
{
    adw_message_dialog_set_response_enabled(question->dialog, "accept", is_valid(question));
}

static void on_response(Question *question, const char *response)
{
    if (g_str_equal(response, "accept") && is_valid(question))
        question->answer(question, TRUE);
}

static Question *question_new(TlSession *session, GtkWidget *parent, const char *heading,
                              const char *body, const char *verb,
                              gboolean (*answer)(Question *, gboolean))
{
    Question *question = g_new(Question, 1);
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, body);
    *question =
        (Question){session, answer, ADW_MESSAGE_DIALOG(dialog),
                   g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL),
                   g_ptr_array_new()};
    g_object_set_data_full(G_OBJECT(dialog), "question", question, free_question);
    g_object_set(dialog, "title", heading, "destroy-with-parent", TRUE, "extra-child",
                 question->grid, NULL);
    adw_message_dialog_add_responses(question->dialog, "close", _("_Cancel"), "accept", verb, NULL);
    adw_message_dialog_set_response_appearance(question->dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(question->dialog, "accept");
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_response), question);
    return question;
}

static void add_entry(Question *question, const char *name, gboolean show_name, const char *text)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, "hexpand", TRUE,
                     "placeholder-text", show_name ? "" : name, NULL);
    tl_widget_set_name(entry, name);
    int row = (int)question->entries->len;
    if (show_name) {
        GtkWidget *label = tl_label_new(name, NULL);
        g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_START, "width-chars", 10, NULL);
        gtk_grid_attach(question->grid, label, 0, row, 1, 1);
    }
    gtk_grid_attach(question->grid, entry, show_name, row, 1, 1);
    g_ptr_array_add(question->entries, entry);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(check_answer), question);
}

static void ask(Question *question)
{
    check_answer(question);
    gtk_window_present(GTK_WINDOW(question->dialog));
    if (question->entries->len > 0)
        gtk_widget_grab_focus(question->entries->pdata[0]);
}

static gboolean answer_mark(Question *question, gboolean apply)
{
    g_autofree char *note = entry_text(question, 0);
    TlMark mark = question->mark;
    mark.note = note;
    if (apply)
        tl_marks_put(question->session->marks, &mark);
    return TRUE;
}

void tl_ask_for_mark(TlSession *session, GtkWidget *parent, const TlMark *mark)
{
    TlTimeText begin =
        tl_instant_text(tl_session_get_trace(session), tl_look_get_clock(session->look),
                        tl_session_get_trace(session)->start + mark->when.begin);
    gint64 length = tl_range_length(mark->when);
    g_autofree char *body =
        length > 0 ? g_strdup_printf(_("%s from %s"), tl_duration_text(length).text, begin.text)
                   : g_strdup_printf(_("At %s"), begin.text);
    Question *question = question_new(session, parent, mark->id ? _("Edit Mark") : _("Add Mark"),
                                      body, _("_Save"), answer_mark);
    question->mark =
        (TlMark){.id = g_strdup(mark->id), .when = mark->when, .recording = mark->recording};
    add_entry(question, _("Note"), FALSE, mark->note ? mark->note : "");
    ask(question);
}

static gboolean answer_foreign_notes(Question *question, gboolean apply)
{
    if (apply)
        tl_marks_add_imported(question->session->marks, question->import->foreign,
                              question->import->foreign_outside);
    return TRUE;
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
    Question *question = question_new(session, parent, _("Load Marks of Another Trace?"), body,
                                      _("_Load"), answer_foreign_notes);
    question->import = import;
    adw_message_dialog_set_extra_child(question->dialog, NULL);
    ask(question);
}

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

static gboolean answer_time(Question *question, gboolean apply)
{
    TlSession *session = question->session;
    g_autofree char *text = entry_text(question, 0);
    gint64 time = 0;
    gboolean valid = parse_pasted_time(tl_session_get_trace(session), text, &time);
    if (apply)
        tl_navigate_to(session, (TlRange){time, time},
                       tl_selection_get_focus(session->selection).thread);
    return valid;
}

void tl_ask_for_time(TlSession *session, GtkWidget *parent)
{
    const TlTrace *trace = tl_session_get_trace(session);
    gint64 middle = trace->start + (trace->end - trace->start) / 2;
    g_autofree char *body = g_strdup_printf(_("An instant within the trace, such as %s, %s or %s."),
                                            tl_duration_text(middle - trace->start).text,
                                            tl_instant_text(trace, TL_CLOCK_TRACER, middle).text,
                                            tl_instant_text(trace, TL_CLOCK_DAY, middle).text);
    Question *question =
        question_new(session, parent, _("Go to Time"), body, _("_Go"), answer_time);
    add_entry(question, _("Time"), FALSE, "");
    ask(question);
}

static gboolean answer_filter_name(Question *question, gboolean apply)
{
    g_autofree char *name = entry_text(question, 0);
    if (apply) {
        g_autoptr(TlNotes) changes = tl_notes_new();
        tl_notes_put_filter(changes, name, tl_search_get_text(question->session->search));
        tl_marks_change(question->session->marks, changes);
    }
    return *name != '\0' && tl_search_get_text(question->session->search);
}

void tl_ask_for_filter_name(TlSession *session, GtkWidget *parent)
{
    Question *question =
        question_new(session, parent, _("Save Filter"), tl_search_get_text(session->search),
                     _("_Save"), answer_filter_name);
    add_entry(question, _("Name"), FALSE, "");
    ask(question);
}

/* What --offset calls a host: its name, or else the path of its first recording. */
static const char *offset_name(const TlCatalog *catalog, guint host)
{
    const char *name = tl_catalog_host(catalog, host)->name;
    gboolean unique = *name != '\0';
    for (guint other = 0; other < catalog->hosts->len; other++)
        unique &= other == host || !g_str_equal(tl_catalog_host(catalog, other)->name, name);
    TL_FOREACH (TlRecording, recording, catalog->recordings)
        if (!unique && recording->host == host)
            return recording->path;
    return name;
}

static gboolean answer_offsets(Question *question, gboolean apply)
{
    g_autoptr(GPtrArray) offsets = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint host = 0; host < question->entries->len; host++) {
        g_autofree char *text = entry_text(question, host);
        gint64 ns = 0;
        if (*text && !tl_duration_parse(text, 1, &ns))
            return FALSE;
        if (ns != 0)
            g_ptr_array_add(
                offsets,
                g_strconcat(offset_name(tl_session_get_trace(question->session)->catalog, host),
                            "=", text, NULL));
    }
    if (apply)
        tl_document_set_offsets(question->session->document, (const char *const *)offsets->pdata);
    return TRUE;
}

void tl_ask_for_offsets(TlSession *session, GtkWidget *parent)
{
    const TlCatalog *catalog = tl_session_get_trace(session)->catalog;
    Question *question =
        question_new(session, parent, _("Time Offsets"),
                     _("Move each host’s events by a duration such as 1.5ms or -200us."),
                     _("_Apply"), answer_offsets);
    for (guint host = 0; host < catalog->hosts->len; host++) {
        g_autofree char *prefix = g_strconcat(offset_name(catalog, host), "=", NULL);
        g_autofree char *name = g_utf8_make_valid(offset_name(catalog, host), -1);
        const char *present = "0";
        for (char *const *offset = tl_document_get_options(session->document)->offsets;
             offset && *offset; offset++)
            if (g_str_has_prefix(*offset, prefix))
                present = *offset + strlen(prefix);
        add_entry(question, name, TRUE, present);
    }
    ask(question);
}
