#include "report/caveats.h"

#include "report/advice.h"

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
        tl_table_add_note(run->table, unknown > all / 2,
                          "%s%.1f %% of the CPUs’ time in this range is unknown.",
                          unknown < all / 1000 ? "Under " : "", MAX(100 * unknown / all, 0.1));
}

static void note_options(const TlReport *report, const TlReportRun *run)
{
    const TlQuery *query = run->query;
    const struct {
        TlChoice choice;
        gboolean given;
        const char *name, *threads;
    } options[] = {
        {TL_CHOICE_FILTER, query->filter != NULL, "--filter", "had a matching event"},
        {TL_CHOICE_CPU, query->cpus != NULL, "--cpu", "were on that CPU"},
        {TL_CHOICE_IDS, query->pids || query->tids, "--pid or --tid"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i].given && report->ignores & options[i].choice)
            tl_table_add_note(run->table, TRUE, "%s does not narrow “%s”.", options[i].name,
                              report->name);
        else if (options[i].given && report->chooses_threads & options[i].choice)
            tl_table_add_note(run->table, TRUE,
                              "%s chooses the threads that %s; all their time counts.",
                              options[i].name, options[i].threads);
}

static gboolean any_chosen(guint8 *chosen, guint first, guint count)
{
    gboolean any = count > first && memchr(chosen + first, TRUE, count - first);
    g_free(chosen);
    return any;
}

static gboolean knows_parents(const TlTrace *trace)
{
    TL_FOREACH (TlProcess, process, trace->processes)
        if (process->parent)
            return TRUE;
    return FALSE;
}

static void note_empty_choices(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    const TlQuery *query = run->query;
    if ((query->pids || query->tids) &&
        !any_chosen(tl_query_threads(query, trace), TL_IDLE, trace->threads->len))
        tl_table_add_note(run->table, TRUE, "No thread of the trace has these ids.");
    if (query->cpus && !any_chosen(tl_query_lanes(query, trace), 0, trace->tracks->len))
        tl_table_add_note(run->table, TRUE, "The trace has no such CPU.");
    if (query->range.begin > trace->end || query->range.end <= trace->start)
        tl_table_add_note(run->table, TRUE, "The range lies outside the trace.");
    if (query->descendants && !knows_parents(trace))
        tl_table_add_note(run->table, TRUE,
                          "The trace has no fork events, so descendants are unknown.");
}

void tl_add_caveats(const TlReport *report, const TlReportRun *run)
{
    note_options(report, run);
    if (run->trace->complete && run->trace->n_events)
        note_empty_choices(run);
    if (report->lists_gaps)
        return;
    note_gaps(run, report->ignores_range ? tl_trace_everything(run->trace) : run->query->range);
    if (report->ignores_range)
        return;
    g_autofree char *apart = tl_advice_on_clocks(run->trace);
    if (apart)
        tl_table_add_note(run->table, TRUE, "%s", apart);
    note_unknown_time(run);
}
