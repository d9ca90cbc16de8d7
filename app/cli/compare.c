#include "compare.h"

#include "base/error.h"
#include "compare/changes.h"
#include "compare/gate.h"
#include "compare/profiles.h"
#include "console.h"
#include "export/flame.h"
#include "export/output.h"
#include "report/command-line.h"
#include "report/list.h"

#include <glib/gi18n.h>

enum { MAX_NAMED_BREACHES = 20 };

typedef struct {
    const TlRequest *request;
    const TlSubjectKind *kind;
    GRegex *only;
    GArray *gates;
    gboolean draws;
    TlExportFormat format;
    TlOrder order;
    TlTrace *traces[TL_SIDES];
    TlQuery queries[TL_SIDES];
    TlRun runs[TL_SIDES];
} Job;

static void unload(Job *job)
{
    for (guint side = 0; side < TL_SIDES; side++) {
        tl_query_clear(&job->queries[side]);
        g_clear_pointer(&job->traces[side], tl_trace_unref);
    }
}

static void clear_job(Job *job)
{
    unload(job);
    g_clear_pointer(&job->only, g_regex_unref);
    g_array_unref(job->gates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static gboolean check_request(Job *job, GError **error)
{
    const TlRequest *request = job->request;
    if (g_strv_length((char **)request->traces) != TL_SIDES)
        return tl_fail(error, TL_ERROR_USAGE, _("compare needs two traces: BEFORE AFTER"));
    job->kind = tl_subject_kind_named(request->compared ?: "processes", error);
    if (!job->kind)
        return FALSE;
    g_autoptr(GError) fault = NULL;
    if (request->only && (!g_utf8_validate(request->only, -1, NULL) ||
                          !(job->only = g_regex_new(request->only, 0, 0, &fault))))
        return tl_fail(error, TL_ERROR_USAGE, "--only: %s",
                       fault ? fault->message : _("this is not UTF-8"));
    for (char **text = request->gates; text && *text; text++) {
        TlGate gate;
        if (!tl_gate_parse(&gate, *text, job->kind, error))
            return FALSE;
        g_array_append_val(job->gates, gate);
    }
    job->draws = tl_request_asks_for(request, "svg");
    TlChanges changes = tl_changes_of(NULL);
    return job->draws || (tl_request_format(request, &job->format, error) &&
                          tl_request_order(request, &changes.report, &job->order, error));
}

static gboolean load_both(Job *job, gboolean rebuild, GError **error)
{
    const TlRequest *request = job->request;
    for (guint side = 0; side < TL_SIDES; side++) {
        TlTrace *trace = job->traces[side] = tl_load_aloud(
            (const char *[]){request->traces[side], NULL}, &request->load, rebuild, error);
        TlQuery *query = &job->queries[side];
        if (!trace || !tl_options_to_query(&request->options, trace, query, error) ||
            !tl_command_line_check(query->arguments, tl_report_named(job->kind->report), trace,
                                   error))
            return FALSE;
        job->runs[side] = (TlRun){.trace = trace, .query = query};
    }
    return TRUE;
}

static gboolean write_flame_graph(const Job *job, FILE *out, GError **error)
{
    gboolean cpus_view;
    int width;
    g_autoptr(TlProfile) profile = tl_request_picture(job->request, &cpus_view, &width, error)
                                       ? tl_compare_profiles(job->runs, NULL, error)
                                       : NULL;
    if (profile)
        tl_export_flame_svg(out, profile, width);
    return profile != NULL;
}

static gboolean write_changes(const Job *job, const TlComparison *comparison, GError **error)
{
    const char *path = job->request->output;
    TlChanges changes = tl_changes_of(comparison);
    changes.only = job->only;
    changes.hides_equal = job->format == TL_EXPORT_TABLE;
    g_autoptr(TlOutput) output = tl_output_check(path, job->traces[TL_BEFORE], error)
                                     ? tl_output_open(path, job->traces[TL_AFTER], error)
                                     : NULL;
    if (!output)
        return FALSE;
    FILE *out = tl_output_stream(output);
    return (job->draws
                ? write_flame_graph(job, out, error)
                : tl_export_report(out, job->format, &changes.report, job->traces[TL_AFTER],
                                   &job->queries[TL_AFTER], job->order, NULL, NULL, error)) &&
           tl_output_commit(output, error);
}

static TlComparison *load_and_compare(Job *job, gboolean rebuild, GError **error)
{
    unload(job);
    return load_both(job, rebuild, error) ? tl_comparison_new(job->runs, job->kind, NULL, error)
                                          : NULL;
}

gboolean tl_run_compare(const TlRequest *request, gboolean *exceeded, GError **error)
{
    g_auto(Job) job = {.request = request, .gates = TL_ARRAY_NEW(TlGate)};
    if (!check_request(&job, error))
        return FALSE;
    g_autoptr(TlComparison) comparison = load_and_compare(&job, FALSE, error);
    /* Damage to a cached store shows only when that part of it is read. */
    if (g_error_matches(*error, TL_ERROR, TL_ERROR_STORE)) {
        g_clear_error(error);
        comparison = load_and_compare(&job, TRUE, error);
    }
    if (!comparison)
        return FALSE;
    g_autoptr(GPtrArray) breaches = g_ptr_array_new_with_free_func(g_free);
    TL_FOREACH (TlGate, gate, job.gates)
        if (!tl_gate_check(gate, comparison, job.only, breaches, error))
            return FALSE;
    if (!write_changes(&job, comparison, error))
        return FALSE;
    if (comparison->caveats->len)
        tl_complain(comparison->caveats->str);
    for (guint i = 0; i < MIN(breaches->len, MAX_NAMED_BREACHES); i++)
        tl_complain(breaches->pdata[i]);
    *exceeded = breaches->len > 0;
    return TRUE;
}
