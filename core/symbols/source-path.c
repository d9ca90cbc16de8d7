#include "symbols/source-path.h"

#include "base/text.h"

/* libdw has already put the folder before the files that lie directly in it. */
static gboolean needs_folder(const char *folder, const char *file)
{
    return folder && *folder && *file != '/' &&
           !(g_str_has_prefix(file, folder) && file[strlen(folder)] == '/');
}

const char *tl_source_path(const char *folder, const char *file)
{
    g_autofree char *path =
        needs_folder(folder, file) ? g_build_filename(folder, file, NULL) : g_strdup(file);
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **part = parts; *part; part++) {
        if (g_str_equal(*part, "..") && kept->len && !g_str_equal(kept->pdata[kept->len - 1], ".."))
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**part && !g_str_equal(*part, "."))
            g_ptr_array_add(kept, *part);
    }
    if (*path == '/')
        g_ptr_array_insert(kept, 0, "");
    g_autofree char *joined = g_strjoinv("/", (char **)kept->pdata);
    return tl_intern(joined, -1);
}
