#include "record.h"

#include "base/error.h"
#include "base/scratch.h"
#include "console.h"
#include "record/machine.h"
#include "record/recorder.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char *folder, *tracer, *topics, *duration;
    int pid, buffer_mb;
    gboolean no_kernel, dry_run;
    GStrv rest;
} Options;

static void clear_options(Options *options)
{
    g_free(options->folder);
    g_free(options->tracer);
    g_free(options->topics);
    g_free(options->duration);
    g_strfreev(options->rest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean parse_options(Options *options, char **argv, GError **error)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, text, &options->folder, N_("A new folder for the recording"), N_("DIR")},
        {"with", 0, 0, text, &options->tracer, N_("The tracer, if not the best that is installed"),
         "lttng|perf|ftrace"},
        {"for", 0, 0, text, &options->topics,
         N_("Any of threads, locks, files, calls, spans and network, with commas"), N_("LIST")},
        {"pid", 0, 0, G_OPTION_ARG_INT, &options->pid, N_("Record until this process ends"),
         N_("N")},
        {"duration", 0, 0, text, &options->duration, N_("Record for at most this long"),
         N_("TIME")},
        {"buffer", 0, 0, G_OPTION_ARG_INT, &options->buffer_mb,
         N_("The tracer's buffer for each CPU, 16 at first"), N_("MB")},
        {"no-kernel", 0, 0, flag, &options->no_kernel, N_("Only LTTng's user-space events"), NULL},
        {"dry-run", 0, 0, flag, &options->dry_run, N_("Print the commands, and run none"), NULL},
        {.long_name = NULL},
    };
    g_set_prgname("threadline-cli record");
    g_autoptr(GOptionContext) context =
        g_option_context_new(_("-o DIR [-- PROGRAM [ARGUMENT...]]"));
    g_option_context_set_summary(
        context, _("Records a program, or without one the whole system until Ctrl+C."));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    /* What follows the program's name is the program's. */
    g_option_context_set_strict_posix(context, TRUE);
    options->rest = g_strdupv(argv);
    g_autoptr(GError) fault = NULL;
    return g_option_context_parse_strv(context, &options->rest, &fault) ||
           tl_fail(error, TL_ERROR_USAGE, "%s", fault->message);
}

static gboolean find_name(const char *const *names, const char *name, const char *option,
                          guint *index, GError **error)
{
    for (*index = 0; names[*index]; ++*index)
        if (g_str_equal(names[*index], name))
            return TRUE;
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return tl_fail(error, TL_ERROR_USAGE, _("%s: “%s” is none of %s"), option, name, all);
}

static gboolean read_settings(const Options *options, TlRecordSettings *settings, GError **error)
{
    *settings = (TlRecordSettings){.buffer_mb = options->buffer_mb,
                                   .no_kernel = options->no_kernel,
                                   .folder = options->folder};
    if (!options->folder || !*options->folder)
        return tl_fail(error, TL_ERROR_USAGE, _("record needs -o DIR"));
    if (options->buffer_mb < 1 || options->buffer_mb > TL_MAX_BUFFER_MB)
        return tl_fail(error, TL_ERROR_USAGE, _("--buffer: %d is not between 1 and %d"),
                       options->buffer_mb, TL_MAX_BUFFER_MB);
    const char *usual = options->no_kernel ? "spans" : "threads";
    g_auto(GStrv) topics =
        g_strsplit(options->topics && *options->topics ? options->topics : usual, ",", -1);
    guint index = 0;
    for (char **topic = topics; *topic; topic++) {
        if (!find_name(tl_topic_names, *topic, "--for", &index, error))
            return FALSE;
        settings->topics |= 1U << index;
    }
    if (!options->tracer)
        tl_choose_tracer(settings);
    else if (find_name(tl_tracer_names, options->tracer, "--with", &index, error))
        settings->tracer = index;
    else
        return FALSE;
    const char *obstacle = tl_plan_obstacle(settings);
    return !obstacle || tl_fail(error, TL_ERROR_USAGE, "%s", obstacle);
}

static gboolean read_target(const Options *options, TlRecordTarget *target, GError **error)
{
    const char *const *program = (const char *const *)options->rest + 1;
    /* GLib keeps the separator if an argument after it begins with a dash. */
    program += g_strcmp0(*program, "--") == 0;
    *target = (TlRecordTarget){.program = *program ? program : NULL, .pid = options->pid};
    if (options->pid < 0 || (options->pid && *program))
        return tl_fail(error, TL_ERROR_USAGE,
                       _("--pid takes a process's id, in place of a program"));
    if (options->duration &&
        !(tl_duration_parse(options->duration, 1, &target->duration) && target->duration > 0))
        return tl_fail(error, TL_ERROR_USAGE, _("--duration: “%s” is not a time such as 10s"),
                       options->duration);
    return TRUE;
}

static void show_stage(TlRecordStage stage, gpointer target)
{
    if (stage == TL_RECORD_RUNNING && !((const TlRecordTarget *)target)->program)
        tl_complain(_("recording; Ctrl+C ends it"));
}

static void show_warning(const char *message, gpointer target)
{
    tl_complain(message);
}

gboolean tl_run_record(char **argv, GError **error)
{
    g_auto(Options) options = {.buffer_mb = TL_DEFAULT_BUFFER_MB};
    TlRecordSettings settings;
    TlRecordTarget target;
    if (!parse_options(&options, argv, error) || !read_settings(&options, &settings, error) ||
        !read_target(&options, &target, error))
        return FALSE;
    if (options.dry_run) {
        /* "lttng save" takes no relative path. */
        g_autofree char *folder = g_canonicalize_filename(options.folder, NULL);
        settings.folder = folder;
        g_autofree char *script = tl_plan_script(&settings, &target);
        return fputs(script, stdout) >= 0;
    }
    g_autoptr(GCancellable) stop = g_cancellable_new();
    TlRecordObserver observer = {
        .stop = stop, .on_stage = show_stage, .on_warning = show_warning, .data = &target};
    tl_scratch_divert_signal(stop);
    g_autoptr(TlTrace) trace = tl_record(&settings, &target, &observer, error);
    tl_scratch_divert_signal(NULL);
    if (!trace)
        return FALSE;
    g_autofree char *command =
        tl_command_text((const char *[]){"threadline", options.folder, NULL});
    g_autofree char *summary =
        g_strdup_printf(_("recorded %" PRIu64 " events with %s; “%s” opens them"), trace->n_events,
                        tl_tracer_names[settings.tracer], command);
    tl_complain(summary);
    return TRUE;
}
