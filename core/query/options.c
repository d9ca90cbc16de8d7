#include "query/options.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/dialect.h"

#include <glib/gi18n.h>

void tl_options_clear(TlOptions *options)
{
    char *texts[] = {options->from,         options->to,      options->filter,
                     options->reader,       options->sysroot, options->kallsyms,
                     options->architecture, options->host,    options->duration};
    char **lists[] = {options->pids, options->tids, options->cpus, options->offsets};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    tl_arguments_free(options->arguments);
    *options = (TlOptions){0};
}

void tl_options_add_to(TlOptions *options, GOptionContext *context)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"from", 0, 0, text, &options->from,
         N_("Start of the range: 1.5s or 200ms into the trace, or @205.868 on its clock"),
         N_("TIME")},
        {"to", 0, 0, text, &options->to, N_("End of the range, which is not part of it"),
         N_("TIME")},
        {"pid", 0, 0, list, &options->pids, N_("Only this process (repeatable)"), N_("N")},
        {.long_name = "descendants",
         .short_name = 0,
         .flags = 0,
         .arg = G_OPTION_ARG_NONE,
         .arg_data = &options->descendants,
         .description = N_("Add everything that --pid forked")},
        {"tid", 0, 0, list, &options->tids, N_("Only this thread (repeatable)"), N_("N")},
        {"cpu", 0, 0, list, &options->cpus, N_("Only this CPU (repeatable)"), N_("N")},
        {"host", 0, 0, text, &options->host, N_("Only this host"), N_("NAME")},
        {"filter", 0, 0, text, &options->filter, N_("Only events that match"), N_("EXPR")},
        {"offset", 0, 0, list, &options->offsets,
         N_("Move a host's or a path's traces in time (repeatable)"), N_("NAME=TIME")},
        {.long_name = "sync",
         .arg = G_OPTION_ARG_NONE,
         .arg_data = &options->synchronize,
         .description = N_("Put the hosts on the first one's clock, by their packets")},
        {"duration", 0, 0, text, &options->duration,
         N_("Follow a live session, or record, for this long"), N_("TIME")},
        {"sysroot", 0, 0, text, &options->sysroot, N_("The traced machine's binaries"), N_("DIR")},
        {"kallsyms", 0, 0, text, &options->kallsyms, N_("The traced kernel's symbols"), N_("FILE")},
        {"arch", 0, 0, text, &options->architecture,
         N_("The traced machine's architecture, if the trace does not say"), N_("NAME")},
        {"reader", 0, 0, text, &options->reader, N_("What reads CTF"), "auto|babeltrace"},
        {.long_name = "no-cache",
         .short_name = 0,
         .flags = 0,
         .arg = G_OPTION_ARG_NONE,
         .arg_data = &options->no_cache,
         .description = N_("Neither use nor fill the cache")},
        {.long_name = NULL},
    };
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

static gboolean parse_ids(char **texts, const char *option, GArray **ids, GError **error)
{
    *ids = texts && *texts ? TL_ARRAY_NEW(gint64) : NULL;
    for (; texts && *texts; texts++) {
        gint64 id;
        if (!g_ascii_string_to_signed(*texts, 10, 0, G_MAXINT32, &id, NULL))
            return tl_fail(error, TL_ERROR_USAGE, _("%s: “%s” is not a whole number"), option,
                           *texts);
        g_array_append_val(*ids, id);
    }
    return TRUE;
}

static gboolean parse_all_ids(const TlOptions *options, TlQuery *query, GError **error)
{
    return parse_ids(options->pids, "--pid", &query->pids, error) &&
           parse_ids(options->tids, "--tid", &query->tids, error) &&
           parse_ids(options->cpus, "--cpu", &query->cpus, error);
}

static gboolean check_symbol_paths(const TlOptions *options, GError **error)
{
    if (options->sysroot && !g_file_test(options->sysroot, G_FILE_TEST_IS_DIR))
        return tl_fail(error, TL_ERROR_INPUT, _("--sysroot: %s is not a folder"), options->sysroot);
    if (options->kallsyms && !g_file_test(options->kallsyms, G_FILE_TEST_IS_REGULAR))
        return tl_fail(error, TL_ERROR_INPUT, _("--kallsyms: %s is not a file"), options->kallsyms);
    return TRUE;
}

gboolean tl_options_to_load(const TlOptions *options, TlLoadOptions *load, GError **error)
{
    g_auto(TlQuery) unused = {0};
    load->no_cache = options->no_cache;
    load->synchronize = options->synchronize;
    load->read = (TlReadOptions){.force_babeltrace = g_strcmp0(options->reader, "babeltrace") == 0,
                                 .architecture = tl_architecture_named(options->architecture),
                                 .offsets = tl_offsets_new()};
    if (options->architecture && !load->read.architecture)
        return tl_fail(
            error, TL_ERROR_USAGE,
            _("--arch: “%s” is not x86_64, i386, aarch64, arm, riscv64, ppc64, ppc or s390x"),
            options->architecture);
    if (options->reader && !load->read.force_babeltrace && !g_str_equal(options->reader, "auto"))
        return tl_fail(error, TL_ERROR_USAGE, _("--reader: “%s” is neither auto nor babeltrace"),
                       options->reader);
    if (options->duration &&
        !(tl_duration_parse(options->duration, 1, &load->duration) && load->duration > 0))
        return tl_fail(error, TL_ERROR_USAGE, _("--duration: “%s” is not a time such as 10s"),
                       options->duration);
    if (options->descendants && !options->pids)
        return tl_fail(error, TL_ERROR_USAGE, _("--descendants needs --pid"));
    for (char **offset = options->offsets; offset && *offset; offset++)
        if (!tl_offsets_add(load->read.offsets, *offset, error))
            return FALSE;
    return parse_all_ids(options, &unused, error) && check_symbol_paths(options, error);
}

static gboolean parse_time(const TlTrace *trace, const char *text, const char *option, gint64 *time,
                           GError **error)
{
    if (!text || tl_trace_parse_time(trace, text, time, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

static gboolean parse_filter(const TlTrace *trace, const char *text, const char *option,
                             TlFilter **filter, GError **error)
{
    if (!text || (*filter = tl_filter_new(trace, text, NULL, error)))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

static gboolean find_host(const TlTrace *trace, const char *name, const char **found,
                          GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    TL_FOREACH (TlHost, host, trace->catalog->hosts) {
        if (g_strcmp0(host->name, name) == 0)
            *found = host->name;
        g_string_append_printf(names, "%s“%s”", names->len ? ", " : "", host->name);
    }
    return !name || *found ||
           tl_fail(error, TL_ERROR_USAGE, _("--host: there is no host “%s”, only %s"), name,
                   names->str);
}

gboolean tl_options_to_query(const TlOptions *options, const TlTrace *trace, TlQuery *query,
                             GError **error)
{
    *query = (TlQuery){
        .range = tl_trace_everything(trace),
        .descendants = options->descendants,
        .symbols = {.sysroot = options->sysroot, .kallsyms = options->kallsyms},
        .arguments = tl_arguments_copy(options->arguments),
    };
    TlRange *range = &query->range;
    if (!parse_all_ids(options, query, error) ||
        !find_host(trace, options->host, &query->host, error) ||
        !parse_time(trace, options->from, "--from", &range->begin, error) ||
        !parse_time(trace, options->to, "--to", &range->end, error))
        return FALSE;
    if (options->from && options->to && range->begin > range->end)
        return tl_fail(error, TL_ERROR_USAGE, _("--from %s is after --to %s"), options->from,
                       options->to);
    *range = tl_range_clip(*range, tl_trace_everything(trace));
    range->end = MAX(range->begin, range->end);
    return parse_filter(trace, options->filter, "--filter", &query->filter, error);
}

const char *tl_options_input_words(const TlOptions *options, const char *const *paths)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (; *paths; paths++) {
        gboolean looks_like_option = **paths == '-' && (*paths)[1];
        g_autofree char *path = g_strconcat(looks_like_option ? "./" : "", *paths, NULL);
        tl_append_shell_word(words, path);
    }
    if (options->synchronize)
        tl_append_shell_word(words, "--sync");
    for (char **offset = options->offsets; offset && *offset; offset++)
        tl_append_shell_option(words, "offset", *offset);
    tl_append_shell_option(words, "arch", options->architecture);
    tl_append_shell_option(words, "sysroot", options->sysroot);
    tl_append_shell_option(words, "kallsyms", options->kallsyms);
    return tl_intern(g_strchug(words->str), -1);
}
