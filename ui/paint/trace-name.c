#include "paint/trace-name.h"

#include <glib/gi18n.h>

char *tl_name_of_path(const char *path)
{
    /* Names that every recording has say nothing; the folder above them does. */
    g_autoptr(GRegex) telling_part = g_regex_new(
        "([^/]+?(/perf\\.data|/trace\\.dat)?)"
        "(/(metadata|kernel|trace|archives|ust(/uid/\\d+(/\\d+-bit)?|/pid/[^/]+)?))*/?$",
        0, 0, NULL);
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(telling_part, shown, 0, &match) ? g_match_info_fetch(match, 1)
                                                         : g_steal_pointer(&shown);
}

/* Takes @name. */
static void add_new(GPtrArray *names, char *name)
{
    if (*name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, name);
    else
        g_free(name);
}

static char *join_first(const GPtrArray *names)
{
    enum { MOST_NAMES = 3 };
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_NAMES + 1); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               i < MOST_NAMES ? (const char *)names->pdata[i] : "…");
    return g_string_free(text, FALSE);
}

char *tl_trace_caption(const TlTrace *trace)
{
    g_autoptr(GPtrArray) recordings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    TL_FOREACH (TlRecording, recording, trace->catalog->recordings)
        add_new(recordings, tl_name_of_path(recording->path));
    TL_FOREACH (TlHost, host, trace->catalog->hosts)
        add_new(hosts, g_strdup(host->name));
    g_autofree char *what = join_first(recordings), *where = join_first(hosts);
    if (!*where || g_str_equal(what, where))
        return g_steal_pointer(&what);
    /* Translators: a trace's name and its host. */
    return g_strdup_printf(_("%s on %s"), what, where);
}
