#include "report/report.h"

#include "report/advice.h"
#include "report/caveats.h"

const TlReport *const tl_reports[] = {
    &tl_report_info,         &tl_report_processes,  &tl_report_threads,     &tl_report_cpus,
    &tl_report_slices,       &tl_report_syscalls,   &tl_report_event_types, &tl_report_statistics,
    &tl_report_events,       &tl_report_channels,   &tl_report_rules,       &tl_report_health,
    &tl_report_functions,    &tl_report_calls,      &tl_report_locks,       &tl_report_latency,
    &tl_report_histogram,    &tl_report_inversions, &tl_report_holders,     &tl_report_wait_chain,
    &tl_report_wait_summary, &tl_report_deadlocks,  &tl_report_overlaps,    NULL,
};

const TlReport *tl_report_named(const char *name)
{
    const TlReport *const *report = tl_reports;
    while (*report && !g_str_equal((*report)->name, name))
        report++;
    return *report;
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
    tl_add_caveats(report, run);
    if (fault) {
        g_propagate_error(run->error, g_steal_pointer(&fault));
        return FALSE;
    }
    return !g_cancellable_set_error_if_cancelled(run->cancellable, run->error) &&
           tl_trace_check(run->trace, run->error) && tl_query_check(run->query, run->error);
}

TlTable *tl_report_run(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                       GCancellable *cancellable, GError **error)
{
    g_autoptr(TlTable) table = tl_report_new_table(report);
    return tl_report_fill(report, &(TlReportRun){trace, query, cancellable, table, error})
               ? g_steal_pointer(&table)
               : NULL;
}
