#include "title.h"

#include <glib/gi18n.h>

char *tl_trace_title(const char *const *paths)
{
    if (!paths)
        return g_strdup("Threadline");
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
