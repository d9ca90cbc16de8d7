#include "settings.h"

#include "paint/scene.h"

enum { MAX_RECENT = 6, MAX_SIZE = 16000 };

static const struct {
    const char *key;
    gsize offset;
    int usual, least, most;
} numbers[] = {
    {"width", offsetof(TlLayout, width), 1280, 640, MAX_SIZE},
    {"height", offsetof(TlLayout, height), 800, 400, MAX_SIZE},
    {"maximized", offsetof(TlLayout, maximized), FALSE, FALSE, TRUE},
    {"inspector-width", offsetof(TlLayout, inspector_width), 270, 1, MAX_SIZE},
    {"tabs-height", offsetof(TlLayout, tabs_height), 0, 0, MAX_SIZE},
    {"inspector-shown", offsetof(TlLayout, inspector_shown), TRUE, FALSE, TRUE},
    {"tabs-shown", offsetof(TlLayout, tabs_shown), TRUE, FALSE, TRUE},
    {"clock", offsetof(TlLayout, clock), TL_CLOCK_START, 0, TL_CLOCK_DAY},
    {"color-by-cpu", offsetof(TlLayout, color_by_cpu), FALSE, FALSE, TRUE},
    {"arrows", offsetof(TlLayout, arrows), TRUE, FALSE, TRUE},
    {"row-order", offsetof(TlLayout, row_order), TL_ROW_ORDER_BIRTH, 0, TL_ROW_ORDER_CPU_TIME},
    {"flat-rows", offsetof(TlLayout, flat_rows), FALSE, FALSE, TRUE},
};

static char *settings_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "threadline", "window.ini", NULL);
}

static GKeyFile *load(void)
{
    g_autofree char *path = settings_path();
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return file;
}

static void save(GKeyFile *file)
{
    g_autofree char *path = settings_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    g_mkdir_with_parents(folder, 0700);
    /* Neither atomic nor durable: either would make the window wait for the disk. */
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

TlLayout tl_settings_load_layout(void)
{
    g_autoptr(GKeyFile) file = load();
    TlLayout layout = {0};
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autoptr(GError) error = NULL;
        int value = g_key_file_get_integer(file, "Layout", numbers[i].key, &error);
        G_STRUCT_MEMBER(int, &layout, numbers[i].offset) =
            error || value < numbers[i].least || value > numbers[i].most ? numbers[i].usual : value;
    }
    return layout;
}

void tl_settings_save_layout(const TlLayout *layout)
{
    g_autoptr(GKeyFile) file = load();
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_key_file_set_integer(file, "Layout", numbers[i].key,
                               G_STRUCT_MEMBER(int, layout, numbers[i].offset));
    save(file);
}

char *tl_settings_load_style(void)
{
    g_autoptr(GKeyFile) file = load();
    char *style = g_key_file_get_string(file, "Layout", "style", NULL);
    return style ? style : g_strdup("system");
}

void tl_settings_save_style(const char *style)
{
    g_autoptr(GKeyFile) file = load();
    g_key_file_set_string(file, "Layout", "style", style);
    save(file);
}

/* An entry is its paths as URIs, which hold any bytes and no space, with spaces between. */
GPtrArray *tl_settings_load_recent(void)
{
    g_autoptr(GKeyFile) file = load();
    g_auto(GStrv) entries = g_key_file_get_string_list(file, "Recent", "traces", NULL, NULL);
    GPtrArray *recent = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **entry = entries; entry && *entry && recent->len < MAX_RECENT; entry++) {
        g_auto(GStrv) uris = g_strsplit(*entry, " ", -1);
        g_auto(GStrv) paths = g_new0(char *, g_strv_length(uris) + 1);
        guint count = 0;
        while (uris[count] && (paths[count] = g_filename_from_uri(uris[count], NULL, NULL)))
            count++;
        if (count > 0)
            g_ptr_array_add(recent, g_steal_pointer(&paths));
    }
    return recent;
}

void tl_settings_add_recent(const char *const *paths)
{
    g_autoptr(GString) newest = g_string_new(NULL);
    for (; *paths; paths++) {
        g_autofree char *absolute = g_canonicalize_filename(*paths, NULL);
        g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
        g_string_append_printf(newest, "%s%s", newest->len ? " " : "", uri);
    }
    g_autoptr(GKeyFile) file = load();
    g_auto(GStrv) earlier = g_key_file_get_string_list(file, "Recent", "traces", NULL, NULL);
    const char *entries[MAX_RECENT] = {newest->str};
    guint count = 1;
    for (char **entry = earlier; entry && *entry && count < MAX_RECENT; entry++)
        if (!g_str_equal(*entry, newest->str))
            entries[count++] = *entry;
    g_key_file_set_string_list(file, "Recent", "traces", entries, count);
    save(file);
}
