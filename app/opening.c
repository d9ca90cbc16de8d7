#include "opening.h"

#include "compat.h"
#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

char *tl_trace_title(const char *const *paths)
{
    /* Names that every recording has say nothing; the folder above them does. */
    static const char *const common[] = {"metadata", "kernel", "ust", "trace", NULL};
    static const char *const usual_files[] = {"perf.data", "trace.dat", NULL};
    g_autofree char *path = g_canonicalize_filename(paths[0], NULL);
    for (char *slash = NULL;
         (slash = strrchr(path, '/')) > path && g_strv_contains(common, slash + 1);)
        *slash = '\0';
    g_autofree char *name = g_filename_display_basename(path);
    if (g_strv_contains(usual_files, name)) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *folder_name = g_filename_display_basename(folder), *file = name;
        name = g_build_filename(folder_name, file, NULL);
    }
    guint others = g_strv_length((char **)paths) - 1;
    return others
               ? g_strdup_printf(ngettext("%s and %u more", "%s and %u more", others), name, others)
               : g_steal_pointer(&name);
}

static void ask_about_foreign_notes(gpointer data, TlImport *import)
{
    TlWindow *window = data;
    tl_ask_about_foreign_notes(window->session, GTK_WIDGET(window->widget), import);
}

static void open_paths(gpointer owner, const char *const *paths, gboolean option,
                       gconstpointer data)
{
    TlWindow *window = owner;
    gboolean complete = tl_document_is_complete(window->session->document);
    TlOpening what = GPOINTER_TO_INT(data);
    if (what == TL_OPEN_SYSROOT || what == TL_OPEN_KALLSYMS) {
        TlSymbolPaths symbols = tl_document_get_scope(window->session->document)->symbols;
        *(what == TL_OPEN_SYSROOT ? &symbols.sysroot : &symbols.kallsyms) = paths[0];
        if (complete)
            tl_document_set_symbols(window->session->document, symbols);
    } else if (complete && (what == TL_OPEN_ANOTHER || what == TL_OPEN_ANOTHER_FILE)) {
        tl_document_add_paths(window->session->document, paths);
    } else if (complete && !paths[1] && g_str_has_suffix(paths[0], ".lttng")) {
        tl_document_set_config(window->session->document, paths[0]);
        tl_tabs_show_report(window->tabs, "rules");
    } else if (complete && !paths[1] && g_str_has_suffix(paths[0], ".marks")) {
        tl_marks_import(window->session->marks, paths[0], ask_about_foreign_notes, window);
    } else {
        tl_document_open(window->session->document, paths, NULL);
    }
}

void tl_ask_to_open(TlWindow *window, int what)
{
    const TlFileQuestion questions[] = {
        [TL_OPEN_FOLDER] = {TL_CHOOSE_FOLDERS, _("Open a Trace’s Folder")},
        [TL_OPEN_FILE] = {TL_CHOOSE_FILES, _("Open a Trace’s File or Archive")},
        [TL_OPEN_ANOTHER] = {TL_CHOOSE_FOLDERS, _("Add a Trace’s Folder")},
        [TL_OPEN_ANOTHER_FILE] = {TL_CHOOSE_FILES, _("Add a Trace’s File or Archive")},
        [TL_OPEN_CONFIG] = {TL_CHOOSE_FILE, _("Load an LTTng Configuration"), NULL, "*.lttng"},
        [TL_OPEN_MARKS] = {TL_CHOOSE_FILE, _("Load Marks"), NULL, "*.marks"},
        [TL_OPEN_SYSROOT] = {TL_CHOOSE_FOLDERS,
                             _("Choose the Folder with the Traced Machine’s Files")},
        [TL_OPEN_KALLSYMS] = {TL_CHOOSE_FILE,
                              _("Choose a Copy of the Traced Machine’s /proc/kallsyms")},
    };
    TlFileQuestion question = questions[what];
    question.chosen = open_paths;
    question.owner = window;
    question.data = GINT_TO_POINTER(what);
    tl_ask_for_files(window->widget, question);
}

static gboolean on_drop(TlWindow *window, const GValue *value)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (GSList *file = g_value_get_boxed(value); file; file = file->next)
        if (g_file_peek_path(file->data))
            g_ptr_array_add(paths, (gpointer)g_file_peek_path(file->data));
    if (paths->len > 0)
        open_paths(window, (const char *const *)paths->pdata, FALSE, NULL);
    else
        tl_document_tell(window->session->document, _("Only local files can be opened."));
    return paths->len > 0;
}

void tl_accept_drops(TlWindow *window)
{
    tl_widget_listen(window->toasts, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY),
                     "drop", G_CALLBACK(on_drop), window);
}
