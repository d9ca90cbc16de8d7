#include "title.h"

#include "paint/trace-name.h"

#include <glib/gi18n.h>

char *tl_trace_title(const char *const *paths)
{
    if (!paths)
        return g_strdup("Threadline");
    g_autofree char *path = g_canonicalize_filename(paths[0], NULL);
    g_autofree char *name = tl_name_of_path(path);
    guint others = g_strv_length((char **)paths) - 1;
    return others
               ? g_strdup_printf(ngettext("%s and %u more", "%s and %u more", others), name, others)
               : g_steal_pointer(&name);
}
