#include "report/report.h"

#include "report/advice.h"
#include "report/caveats.h"

gboolean tl_report_takes(const TlReport *report, const TlParameter *parameter)
{
    for (const TlParameter *const *each = report->parameters; each && *each; each++)
        if (*each == parameter)
            return TRUE;
    return FALSE;
}

TlTable *tl_report_new_table(const TlReport *report)
{
    return tl_table_new(report->columns, report->n_columns, report->is_tree);
}

gboolean tl_report_fill(const TlReport *report, const TlReportRun *run)
{
    for (const TlParameter *const *each = report->parameters; each && *each; each++)
        if (!tl_arguments_check(run->query->arguments, *each, NULL, run->error))
            return FALSE;
    run->table->has_several_hosts = run->trace->catalog->hosts->len > 1;
    g_autoptr(GError) fault = NULL;
    TlReportRun guarded = *run;
    guarded.report = report;
    guarded.error = &fault;
    g_autofree char *advice = tl_advice_for_missing(run->trace, report->needs);
    if (advice)
        tl_table_add_note(run->table, TRUE, "%s", advice);
    report->fill(&guarded);
    if (!report->has_own_caveats)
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
    return tl_report_fill(report, &(TlReportRun){.trace = trace,
                                                 .query = query,
                                                 .cancellable = cancellable,
                                                 .table = table,
                                                 .error = error})
               ? g_steal_pointer(&table)
               : NULL;
}
