#include "notes/recent-rules.h"

#include "notes/notes-file.h"

enum { VERSION = 1, MAX_RULES = 30 };

#define GROUP "Threadline Rules"

/* Two lists of equal length, the newest first. */
typedef struct {
    char **names, **texts;
} Lists;

static char *file_path(void)
{
    return tl_notes_path("rules", "recent.ini");
}

static Lists read_lists(void)
{
    g_autofree char *path = file_path();
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL))
        return (Lists){0};
    return (Lists){.names = g_key_file_get_string_list(keys, GROUP, "names", NULL, NULL),
                   .texts = g_key_file_get_string_list(keys, GROUP, "texts", NULL, NULL)};
}

static gboolean has_rule(Lists lists, guint index)
{
    return lists.names && lists.texts && lists.names[index] && lists.texts[index];
}

TlNotes *tl_recent_rules_load(void)
{
    Lists lists = read_lists();
    TlNotes *notes = tl_notes_new();
    for (guint i = 0; has_rule(lists, i) && i < MAX_RULES; i++)
        tl_notes_put_text(notes, TL_SAVED_RULE, lists.names[i], lists.texts[i]);
    g_strfreev(lists.names);
    g_strfreev(lists.texts);
    return notes;
}

gboolean tl_recent_rules_add(const char *name, const char *text, GError **error)
{
    Lists earlier = read_lists();
    const char *names[MAX_RULES] = {name}, *texts[MAX_RULES] = {text};
    gsize count = 1;
    for (guint i = 0; has_rule(earlier, i) && count < MAX_RULES; i++)
        if (!g_str_equal(earlier.names[i], name)) {
            names[count] = earlier.names[i];
            texts[count++] = earlier.texts[i];
        }
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_integer(keys, GROUP, "version", VERSION);
    g_key_file_set_string_list(keys, GROUP, "names", names, count);
    g_key_file_set_string_list(keys, GROUP, "texts", texts, count);
    g_strfreev(earlier.names);
    g_strfreev(earlier.texts);
    g_autofree char *path = file_path();
    g_autofree char *content = g_key_file_to_data(keys, NULL, NULL);
    return tl_notes_write_text(path, content, error);
}
