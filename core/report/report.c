#include "report/report.h"

#include "report/advice.h"

const TlReport *const tl_reports[] = {
    &tl_report_info,
    &tl_report_processes,
    &tl_report_threads,
    &tl_report_cpus,
    &tl_report_slices,
    &tl_report_syscalls,
    &tl_report_event_types,
    &tl_report_statistics,
    &tl_report_events,
    &tl_report_channels,
    &tl_report_rules,
    &tl_report_health,
    &tl_report_functions,
    &tl_report_calls,
    &tl_report_locks,
    &tl_report_latency,
    &tl_report_histogram,
    &tl_report_inversions,
    &tl_report_wait_chain,
    &tl_report_wait_summary,
    &tl_report_deadlocks,
    &tl_report_overlaps,
    NULL,
};

const TlReport *tl_report_named(const char *name)
{
    const TlReport *const *report = tl_reports;
    while (*report && !g_str_equal((*report)->name, name))
        report++;
    return *report;
}

static void note_gaps(const TlReportRun *run, TlRange range)
{
    const TlFinding *damage = NULL;
    guint64 lost = 0;
    guint gaps = 0;
    TL_FOREACH (TlFinding, finding, run->trace->findings) {
        TlRange when = finding->when;
        if (!tl_finding_info(finding->kind)->hides_events ||
            (when.begin != TL_UNKNOWN && (when.begin >= range.end || when.end < range.begin)))
            continue;
        gaps++;
        if (finding->kind == TL_FINDING_LOST_EVENTS)
            lost += MAX(finding->count, 0);
        if (finding->kind == TL_FINDING_DAMAGE && !damage)
            damage = finding;
    }
    if (damage)
        tl_table_add_note(run->table, TRUE, "%s", damage->message);
    if (lost)
        tl_table_add_note(run->table, TRUE,
                          "The tracer lost %" G_GUINT64_FORMAT " events; see health.", lost);
    else if (gaps)
        tl_table_add_note(run->table, TRUE, "Events are missing in %u place%s; see health.", gaps,
                          gaps > 1 ? "s" : "");
}

static void note_unknown_time(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    TlRange range = tl_trace_clip(trace, run->query->range);
    g_autofree guint8 *chosen = tl_query_lanes(run->query, trace);
    double unknown = 0, all = 0;
    for (guint32 lane = 0; trace->roles & TL_SWITCH_ROLES && lane < trace->tracks->len; lane++)
        if (chosen[lane] && tl_trace_cpu(trace, lane) >= 0) {
            TlTotals totals =
                tl_track_totals(TL_AT(trace->tracks, TlTrack, lane), trace->file, range);
            unknown += (double)tl_totals_occupied(&totals, TL_CPU_UNKNOWN);
            all += (double)tl_range_length(range);
        }
    if (unknown > 0)
        tl_table_add_note(run->table, FALSE,
                          "%s%.1f %% of the CPUs’ time in this range is unknown.",
                          unknown < all / 1000 ? "Under " : "", MAX(100 * unknown / all, 0.1));
}

TlTable *tl_report_new_table(const TlReport *report)
{
    return tl_table_new(report->columns, report->n_columns, report->is_tree);
}

gboolean tl_report_fill(const TlReport *report, const TlReportRun *run)
{
    g_autoptr(GError) fault = NULL;
    TlReportRun guarded = *run;
    guarded.error = &fault;
    g_autofree char *advice = tl_advice_for_missing(run->trace, report->needs);
    if (advice)
        tl_table_add_note(run->table, TRUE, "%s", advice);
    report->fill(&guarded);
    if (report != &tl_report_health)
        note_gaps(run, report->ignores_range ? tl_trace_everything(run->trace) : run->query->range);
    if (!report->ignores_range)
        note_unknown_time(run);
    if (fault) {
        g_propagate_error(run->error, g_steal_pointer(&fault));
        return FALSE;
    }
    return !g_cancellable_set_error_if_cancelled(run->cancellable, run->error) &&
           tl_trace_check(run->trace, run->error);
}

TlTable *tl_report_run(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(TlTable) table = tl_report_new_table(report);
    return tl_report_fill(report, &(TlReportRun){trace, query, cancellable, table, error})
               ? g_steal_pointer(&table)
               : NULL;
}
