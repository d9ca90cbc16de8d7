#include "notes/text-list.h"

#include "base/error.h"
#include "notes/notes-file.h"

#include <glib/gi18n.h>

enum { VERSION = 1, MAX_RECENT = 30 };

const TlTextList tl_recent_rules = {
    .folder = "rules", .file = "recent.ini", .group = "Threadline Rules", .most = MAX_RECENT};
const TlTextList tl_query_history = {
    .folder = "queries", .file = "history.ini", .group = "Threadline Queries", .most = MAX_RECENT};
const TlTextList tl_saved_queries = {
    .folder = "queries", .file = "saved.ini", .group = "Threadline Queries"};

static void clear_text(gpointer data)
{
    g_free(((TlSavedText *)data)->name);
    g_free(((TlSavedText *)data)->text);
}

/* The file has two lists of equal length. Sets @is_whole if nothing in it was passed over. */
static GArray *read_texts(const TlTextList *list, const char *path, gboolean *is_whole)
{
    GArray *all = TL_ARRAY_NEW(TlSavedText);
    g_array_set_clear_func(all, clear_text);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    *is_whole = !g_file_test(path, G_FILE_TEST_EXISTS);
    if (!g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL))
        return all;
    gsize n_names = 0, n_texts = 0;
    g_auto(GStrv) names = g_key_file_get_string_list(keys, list->group, "names", &n_names, NULL);
    g_auto(GStrv) texts = g_key_file_get_string_list(keys, list->group, "texts", &n_texts, NULL);
    for (gsize i = 0; i < MIN(MIN(n_names, n_texts), list->most ?: G_MAXUINT); i++)
        TL_APPEND(all, TlSavedText, .name = g_strdup(names[i]), .text = g_strdup(texts[i]));
    *is_whole = names && texts && n_names == n_texts &&
                g_key_file_get_integer(keys, list->group, "version", NULL) == VERSION;
    return all;
}

GArray *tl_text_list_load(const TlTextList *list)
{
    g_autofree char *path = tl_notes_path(list->folder, list->file);
    return read_texts(list, path, &(gboolean){0});
}

gboolean tl_text_list_put(const TlTextList *list, const char *name, const char *text,
                          GError **error)
{
    g_autofree char *path = tl_notes_path(list->folder, list->file);
    gboolean is_whole;
    g_autoptr(GArray) earlier = read_texts(list, path, &is_whole);
    if (!is_whole && !list->most)
        return tl_fail(error, TL_ERROR_OUTPUT,
                       _("%s: this file is damaged or of a later version, and was left as it is"),
                       path);
    g_autofree const char **names = g_new(const char *, earlier->len + 1);
    g_autofree const char **texts = g_new(const char *, earlier->len + 1);
    names[0] = name;
    texts[0] = text;
    gsize count = text != NULL;
    TL_FOREACH (TlSavedText, each, earlier)
        if (!g_str_equal(each->name, name) && count < (list->most ?: G_MAXUINT)) {
            names[count] = each->name;
            texts[count++] = each->text;
        }
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_integer(keys, list->group, "version", VERSION);
    g_key_file_set_string_list(keys, list->group, "names", names, count);
    g_key_file_set_string_list(keys, list->group, "texts", texts, count);
    g_autofree char *content = g_key_file_to_data(keys, NULL, NULL);
    return tl_notes_write_text(path, content, error);
}

TlNotes *tl_recent_rules_load(void)
{
    g_autoptr(GArray) rules = tl_text_list_load(&tl_recent_rules);
    TlNotes *notes = tl_notes_new();
    TL_FOREACH (TlSavedText, rule, rules)
        tl_notes_put_text(notes, TL_SAVED_RULE, rule->name, rule->text);
    return notes;
}
