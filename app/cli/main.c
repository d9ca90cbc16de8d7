/* threadline-cli: the reports, with no display. */
#include "base/error.h"
#include "base/language.h"
#include "base/scratch.h"
#include "base/startup.h"
#include "commands.h"
#include "compare.h"
#include "console.h"
#include "load/cache.h"
#include "record.h"
#include "record/keeper.h"
#include "report/command-line.h"
#include "symbols/read-ahead.h"

#include <glib/gi18n.h>
#include <signal.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_EXCEEDED };

static gboolean run_on(const TlCommand *command, const TlRequest *request, const TlTrace *trace,
                       GError **error)
{
    g_auto(TlQuery) query = {0};
    if (!tl_options_to_query(&request->options, trace, &query, error))
        return FALSE;
    query.input = tl_options_input_words(&request->options, (const char *const *)request->traces);
    return tl_command_line_check(query.arguments, request->report, trace, error) &&
           command->run(request, trace, &query, error);
}

static gboolean run_command(const TlCommand *command, const TlRequest *request, GError **error)
{
    TlSymbolPaths paths = {.sysroot = request->options.sysroot,
                           .kallsyms = request->options.kallsyms};
    g_autoptr(TlReadAhead) symbols = request->report && request->report->names_addresses
                                         ? tl_read_ahead_new(request->traces[0], paths)
                                         : NULL;
    g_autoptr(TlTrace) trace = tl_load_aloud(request->traces, &request->load, FALSE, error);
    g_autoptr(GError) fault = NULL;
    if (!trace || run_on(command, request, trace, &fault))
        return trace != NULL;
    /* Damage to a cached store shows only when that part of it is read. */
    gboolean cut_short = g_error_matches(fault, TL_ERROR, TL_ERROR_CUT_SHORT);
    if (cut_short || g_error_matches(fault, TL_ERROR, TL_ERROR_STORE)) {
        g_autoptr(TlTrace) rebuilt = tl_load_aloud(request->traces, &request->load, TRUE, error);
        if (!rebuilt)
            return FALSE;
        if (!cut_short || (request->output && !g_str_equal(request->output, "-")))
            return run_on(command, request, rebuilt, error);
        return tl_fail(error, TL_ERROR_CUT_SHORT,
                       _("the output is incomplete; run the command again: %s"), fault->message);
    }
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static gboolean run(const TlRequest *request, gboolean *exceeded, GError **error)
{
    if (request->version)
        return puts("threadline-cli " TL_VERSION_TEXT) >= 0;
    if (!request->command)
        return tl_fail(
            error, TL_ERROR_USAGE,
            _("usage: threadline-cli REPORT TRACE... [OPTION...]; --help lists the reports"));
    if (g_str_equal(request->command, "clear-cache"))
        return tl_cache_clear(error);
    if (g_str_equal(request->command, "compare"))
        return tl_run_compare(request, exceeded, error);
    if (request->gates)
        return tl_fail(error, TL_ERROR_USAGE, _("--fail-if is only for compare"));
    const TlCommand *command = tl_command_named(request->command);
    if (!command)
        return tl_fail(error, TL_ERROR_USAGE, _("there is no report “%s”; --help lists them"),
                       request->command);
    if (!*request->traces)
        return tl_fail(error, TL_ERROR_USAGE, _("%s needs a trace"), request->command);
    return command->run(request, NULL, NULL, error) && run_command(command, request, error);
}

int main(int argc, char **argv)
{
    tl_start_up();
    tl_scratch_clean_up_on_signals();
    tl_language_set_up(TL_LOCALE_FOLDER);
    /* Exceeding a file size limit then makes the write fail, instead of killing the program. */
    signal(SIGXFSZ, SIG_IGN);
    if (g_strcmp0(argv[1], TL_KEEPER_COMMAND) == 0)
        return tl_keeper_main(argv + 2);
    g_autofree char *summary = tl_commands_describe();
    g_auto(TlRequest) request = {0};
    g_autoptr(GError) error = NULL;
    gboolean exceeded = FALSE;
    if (g_strcmp0(argv[1], "record") == 0
            ? tl_run_record(argv + 1, &error)
            : tl_request_parse(&request, argc, argv, summary, &error) &&
                  run(&request, &exceeded, &error))
        return exceeded ? STATUS_EXCEEDED : STATUS_DONE;
    if (error)
        tl_complain(error->message);
    return g_error_matches(error, TL_ERROR, TL_ERROR_USAGE) ? STATUS_USAGE : STATUS_FAILED;
}
