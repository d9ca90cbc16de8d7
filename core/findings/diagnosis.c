#include "findings/diagnosis.h"

#include "base/error.h"
#include "base/text.h"
#include "findings/detector.h"
#include "report/cells.h"

static void (*const detectors[])(TlDetection *self) = {
    tl_detect_damage,
    tl_detect_lost_events,
    tl_detect_clocks_apart,
    tl_detect_deadlocks,
    tl_detect_contention,
    tl_detect_inversions,
    tl_detect_races_in_memory,
    tl_detect_races_on_files,
    tl_detect_outlying_spans,
    tl_detect_waits_for_cpu,
    tl_detect_slow_calls,
    tl_detect_slow_disks,
    tl_detect_dominant_function,
};

static void clear_finding(gpointer data)
{
    TlRankedFinding *finding = data;
    g_free(finding->message);
    tl_arguments_free(finding->evidence.arguments);
}

static int compare_findings(gconstpointer first, gconstpointer second)
{
    const TlRankedFinding *a = first, *b = second;
    return TL_COMPARE(b->severity, a->severity) ?: TL_COMPARE(b->weight, a->weight);
}

TlDiagnosis *tl_diagnose(const TlTrace *trace, const TlQuery *query, GCancellable *cancellable,
                         GError **error)
{
    g_autoptr(TlDiagnosis) diagnosis = g_new0(TlDiagnosis, 1);
    diagnosis->findings = TL_ARRAY_NEW(TlRankedFinding);
    g_array_set_clear_func(diagnosis->findings, clear_finding);
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    TlDetection detection = {.trace = trace,
                             .query = query,
                             .cancellable = cancellable,
                             .findings = diagnosis->findings,
                             .phrases = phrases};
    for (guint i = 0; i < G_N_ELEMENTS(detectors); i++) {
        detectors[i](&detection);
        g_autoptr(GError) fault = g_steal_pointer(&detection.error);
        if (g_error_matches(fault, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
            g_error_matches(fault, TL_ERROR, TL_ERROR_STORE)) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
        /* One analysis that is past its limits does not hide what the others found. */
        if (fault && !diagnosis->note)
            diagnosis->note = g_strdup_printf(_("The list may be incomplete: %s"), fault->message);
    }
    g_array_sort(diagnosis->findings, compare_findings);
    return g_steal_pointer(&diagnosis);
}

void tl_diagnosis_free(TlDiagnosis *diagnosis)
{
    g_array_unref(diagnosis->findings);
    g_free(diagnosis->note);
    g_free(diagnosis);
}

static void append_ids(GString *command, const char *option, const GArray *ids)
{
    for (guint i = 0; ids && i < ids->len; i++)
        g_string_append_printf(command, " %s %" G_GINT64_FORMAT, option, *TL_AT(ids, gint64, i));
}

char *tl_evidence_command(const TlEvidence *evidence, const TlTrace *trace, const TlQuery *query)
{
    GString *command = g_string_new("threadline-cli ");
    g_string_append_printf(command, "%s %s", evidence->report->name, query->input ?: "TRACE");
    TlRange range = query->range;
    const char *host = query->host;
    if (evidence->report->needs_thread) {
        range = evidence->row.when;
        host = trace->catalog->hosts->len > 1 ? tl_cell_thread_host(trace, evidence->row.thread)
                                              : NULL;
        g_string_append_printf(command, " --tid %d",
                               tl_trace_thread(trace, evidence->row.thread)->tid);
    } else {
        append_ids(command, "--pid", query->pids);
        append_ids(command, "--tid", query->tids);
        append_ids(command, "--cpu", query->cpus);
        g_string_append(command, query->descendants ? " --descendants" : "");
    }
    if (host)
        tl_append_shell_option(command, "host", host);
    if (range.begin > trace->start)
        g_string_append_printf(command, " --from %ss",
                               tl_seconds_text(range.begin - trace->start).text);
    if (range.end < trace->end)
        g_string_append_printf(command, " --to %ss",
                               tl_seconds_text(range.end - trace->start).text);
    for (const TlParameter *const *each = evidence->report->parameters; each && *each; each++)
        tl_arguments_append_option(command, evidence->arguments, *each);
    return g_string_free(command, FALSE);
}
