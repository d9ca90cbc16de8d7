#include "commands.h"

#include "base/error.h"
#include "console.h"
#include "export/flame.h"
#include "export/output.h"
#include "export/trace-event.h"
#include "paint/query-picture.h"
#include "paint/stored-report.h"
#include "report/calls.h"
#include "report/list.h"
#include "sql/statement.h"

#include <glib/gi18n.h>

static gboolean write_report(const TlRequest *request, const TlReport *report, const TlTrace *trace,
                             const TlQuery *query, GError **error)
{
    TlExportFormat format;
    TlOrder order;
    if (!tl_request_format(request, &format, error) ||
        !tl_request_order(request, report, &order, error))
        return FALSE;
    if (!trace)
        return TRUE;
    g_autofree char *warning = NULL;
    g_autoptr(TlOutput) output = tl_output_open(request->output, trace, error);
    if (!output ||
        !tl_export_report(tl_output_stream(output), format, report, trace, query, order, &warning,
                          NULL, error) ||
        !tl_output_commit(output, error))
        return FALSE;
    if (warning)
        tl_complain(warning);
    return TRUE;
}

static gboolean run_report(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                           GError **error)
{
    return write_report(request, request->report, trace, query, error);
}

static gboolean run_sql(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                        GError **error)
{
    TlExportFormat format;
    if (!request->query == !request->query_file)
        return tl_fail(error, TL_ERROR_USAGE, _("sql needs either --query or --query-file"));
    if (!trace)
        return tl_request_format(request, &format, error);
    g_autofree char *text = request->query_file ? tl_sql_read_file(request->query_file, error)
                                                : g_strdup(request->query);
    g_autoptr(TlStatement) statement = text ? tl_statement_new(trace, text, NULL, error) : NULL;
    if (text && !statement)
        g_prefix_error(error, "%s: ", request->query_file ?: "--query");
    return statement && write_report(request, tl_statement_report(statement), trace, query, error);
}

static gboolean run_calls(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                          GError **error)
{
    gboolean folded = tl_request_asks_for(request, "folded"), cpus_view;
    int width;
    if (!folded && !tl_request_asks_for(request, "svg"))
        return run_report(request, trace, query, error);
    if (!tl_request_picture(request, &cpus_view, &width, error))
        return FALSE;
    if (!trace)
        return TRUE;
    g_autoptr(TlProfile) profile =
        tl_profile_for_query(trace, query, TL_PROFILE_NAMES, NULL, error);
    g_autoptr(TlOutput) output =
        profile && tl_trace_check(trace, error) && tl_query_check(query, error)
            ? tl_output_open(request->output, trace, error)
            : NULL;
    if (!output)
        return FALSE;
    g_autoptr(TlProfile) inverted = tl_arguments_has(query->arguments, &tl_parameter_inverted)
                                        ? tl_profile_invert(profile)
                                        : NULL;
    if (folded)
        tl_export_folded(tl_output_stream(output), trace, inverted ? inverted : profile);
    else
        tl_export_flame_svg(tl_output_stream(output), inverted ? inverted : profile, width);
    if (profile->note->len)
        tl_complain(g_strchomp(profile->note->str));
    return tl_output_commit(output, error);
}

static gboolean run_timeline(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                             GError **error)
{
    gboolean cpus_view;
    int width;
    if (!tl_request_picture(request, &cpus_view, &width, error))
        return FALSE;
    if (!request->output)
        return tl_fail(error, TL_ERROR_USAGE,
                       _("timeline needs -o FILE.png, FILE.svg or FILE.pdf"));
    return !trace || tl_picture_export(request->output, trace, query, cpus_view, width, error);
}

static gboolean run_html_report(const TlRequest *request, const TlTrace *trace,
                                const TlQuery *query, GError **error)
{
    return !trace ||
           tl_html_report_export(request->output, trace, query, request->options.filter, error);
}

static gboolean run_convert(const TlRequest *request, const TlTrace *trace, const TlQuery *query,
                            GError **error)
{
    if (request->format && !g_str_equal(request->format, "json"))
        return tl_fail(error, TL_ERROR_USAGE, _("--format: convert writes json, not “%s”"),
                       request->format);
    if (!trace)
        return TRUE;
    g_autoptr(TlOutput) output = tl_output_open(request->output, trace, error);
    return output && tl_export_trace_events(tl_output_stream(output), trace, query, NULL, error) &&
           tl_output_commit(output, error);
}

static const TlCommand commands[] = {
    {"sql", N_("The answer to --query, which can read every report as a table"), run_sql},
    /* It takes two traces apart, so main.c runs it. */
    {"compare", N_("What changed between two traces, the weightiest first"), NULL},
    {"timeline", N_("A picture: -o FILE.png, FILE.svg or FILE.pdf"), run_timeline},
    {"report", N_("One HTML page for a bug: findings, timeline and marks"), run_html_report},
    {"convert", N_("Trace Event JSON, which Perfetto opens"), run_convert},
};

const TlCommand *tl_command_named(const char *name)
{
    static const TlCommand any_report = {.run = run_report};
    static const TlCommand calls = {.run = run_calls};
    if (g_str_equal(name, "calls"))
        return &calls;
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].name, name))
            return &commands[i];
    return tl_report_named(name) ? &any_report : NULL;
}

char *tl_commands_describe(void)
{
    GString *text = g_string_new(_("Reads LTTng, perf and ftrace recordings."));
    g_string_append_printf(text, "\n\n%s", _("Reports:"));
    for (const TlReport *const *report = tl_reports; *report; report++)
        g_string_append_printf(text, "\n  %-16s%s", (*report)->name, _((*report)->summary));
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "\n  %-16s%s", commands[i].name, _(commands[i].summary));
    g_string_append_printf(
        text, "\n\n%s",
        _("“threadline-cli record --help” tells how to make a recording.\n"
          "“threadline-cli clear-cache” removes the stores of traces seen before."));
    return g_string_free(text, FALSE);
}
