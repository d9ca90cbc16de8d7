#include "opening.h"

#include "compat.h"
#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

static void ask_about_foreign_notes(gpointer data, TlImport *import)
{
    TlTraceView *view = data;
    tl_ask_about_foreign_notes(tl_trace_view_get_session(view), GTK_WIDGET(view), import);
}

static void open_paths(gpointer owner, const char *const *paths, gboolean option,
                       gconstpointer data)
{
    TlTraceView *view = owner;
    TlSession *session = tl_trace_view_get_session(view);
    gboolean complete = tl_document_is_complete(session->document);
    TlOpening what = GPOINTER_TO_INT(data);
    if (what == TL_OPEN_SYSROOT || what == TL_OPEN_KALLSYMS) {
        TlSymbolPaths symbols = tl_document_get_scope(session->document)->symbols;
        if (what == TL_OPEN_SYSROOT)
            symbols.sysroot = paths[0];
        else
            symbols.kallsyms = paths[0];
        if (complete)
            tl_document_set_symbols(session->document, symbols);
    } else if (complete && (what == TL_OPEN_ANOTHER || what == TL_OPEN_ANOTHER_FILE)) {
        tl_document_add_paths(session->document, paths);
    } else if (complete && !paths[1] && g_str_has_suffix(paths[0], ".lttng")) {
        tl_document_set_config(session->document, paths[0]);
        tl_tabs_show_report(tl_trace_view_get_tabs(view), "rules");
    } else if (complete && !paths[1] && g_str_has_suffix(paths[0], ".marks")) {
        tl_marks_import(session->marks, paths[0], ask_about_foreign_notes, view);
    } else {
        tl_document_open(session->document, paths, NULL);
    }
}

void tl_ask_to_open(TlTraceView *view, int what)
{
    const TlFileQuestion questions[] = {
        [TL_OPEN_FOLDER] = {.what = TL_CHOOSE_FOLDERS, .title = _("Open a Trace’s Folder")},
        [TL_OPEN_FILE] = {.what = TL_CHOOSE_FILES, .title = _("Open a Trace’s File or Archive")},
        [TL_OPEN_ANOTHER] = {.what = TL_CHOOSE_FOLDERS, .title = _("Add a Trace’s Folder")},
        [TL_OPEN_ANOTHER_FILE] = {.what = TL_CHOOSE_FILES,
                                  .title = _("Add a Trace’s File or Archive")},
        [TL_OPEN_CONFIG] = {.what = TL_CHOOSE_FILE,
                            .title = _("Load an LTTng Configuration"),
                            .pattern = "*.lttng"},
        [TL_OPEN_MARKS] = {.what = TL_CHOOSE_FILE, .title = _("Load Marks"), .pattern = "*.marks"},
        [TL_OPEN_SYSROOT] = {.what = TL_CHOOSE_FOLDERS,
                             .title = _("Choose the Folder with the Traced Machine’s Files")},
        [TL_OPEN_KALLSYMS] = {.what = TL_CHOOSE_FILE,
                              .title = _("Choose a Copy of the Traced Machine’s /proc/kallsyms")},
    };
    TlFileQuestion question = questions[what];
    question.chosen = open_paths;
    question.owner = view;
    question.data = GINT_TO_POINTER(what);
    tl_ask_for_files(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))), question);
}

static gboolean on_drop(TlTraceView *view, const GValue *value)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (GSList *file = g_value_get_boxed(value); file; file = file->next)
        if (g_file_peek_path(file->data))
            g_ptr_array_add(paths, (gpointer)g_file_peek_path(file->data));
    if (paths->len > 0)
        open_paths(view, (const char *const *)paths->pdata, FALSE, NULL);
    else
        tl_document_tell(tl_trace_view_get_session(view)->document,
                         _("Only local files can be opened."));
    return paths->len > 0;
}

void tl_accept_drops(GtkWidget *target, TlTraceView *view)
{
    tl_widget_listen(target, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY), "drop",
                     G_CALLBACK(on_drop), view);
}
