#include "report/caveats.h"

#include "report/advice.h"

#include <glib/gi18n.h>

static void note_gaps(const TlReportRun *run, TlRange range)
{
    const TlFinding *damage = NULL;
    unsigned long long lost = 0;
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
                          ngettext("The tracer lost %llu event; see health.",
                                   "The tracer lost %llu events; see health.", lost),
                          lost);
    else if (gaps)
        tl_table_add_note(run->table, TRUE,
                          ngettext("Events are missing in %u place; see health.",
                                   "Events are missing in %u places; see health.", gaps),
                          gaps);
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
                          unknown < all / 1000
                              ? _("Under %.1f %% of the CPUs’ time in this range is unknown.")
                              : _("%.1f %% of the CPUs’ time in this range is unknown."),
                          MAX(100 * unknown / all, 0.1));
}

static void note_options(const TlReport *report, const TlReportRun *run)
{
    const TlQuery *query = run->query;
    guint given = (query->filter ? TL_CHOICE_FILTER : 0) | (query->cpus ? TL_CHOICE_CPU : 0) |
                  (query->pids || query->tids ? TL_CHOICE_IDS : 0);
    guint ignored = given & report->ignores, choosing = given & report->chooses_threads;
    TlTable *table = run->table;
    if (ignored & TL_CHOICE_FILTER)
        tl_table_add_note(table, TRUE, _("--filter does not narrow “%s”."), report->name);
    if (choosing & TL_CHOICE_FILTER)
        tl_table_add_note(
            table, TRUE,
            _("--filter chooses the threads that had a matching event; all their time counts."));
    if (ignored & TL_CHOICE_CPU)
        tl_table_add_note(table, TRUE, _("--cpu does not narrow “%s”."), report->name);
    if (choosing & TL_CHOICE_CPU)
        tl_table_add_note(
            table, TRUE,
            _("--cpu chooses the threads that were on that CPU; all their time counts."));
    if (ignored & TL_CHOICE_IDS)
        tl_table_add_note(table, TRUE, _("--pid or --tid does not narrow “%s”."), report->name);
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
        tl_table_add_note(run->table, TRUE, _("No thread of the trace has these ids."));
    if (query->cpus && !any_chosen(tl_query_lanes(query, trace), 0, trace->tracks->len))
        tl_table_add_note(run->table, TRUE, _("The trace has no such CPU."));
    if (query->range.begin > trace->end || query->range.end <= trace->start)
        tl_table_add_note(run->table, TRUE, _("The range lies outside the trace."));
    if (query->descendants && !knows_parents(trace))
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no fork events, so descendants are unknown."));
}

static void note_clocks(const TlReportRun *run)
{
    TL_FOREACH (TlFinding, finding, run->trace->findings)
        if (finding->kind == TL_FINDING_IMPOSSIBLE_PACKETS ||
            finding->kind == TL_FINDING_NOT_SYNCHRONIZED)
            tl_table_add_note(run->table, TRUE, "%s", finding->message);
    g_autofree char *apart = tl_advice_on_clocks(run->trace);
    if (apart)
        tl_table_add_note(run->table, TRUE, "%s", apart);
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
    note_clocks(run);
    note_unknown_time(run);
}
