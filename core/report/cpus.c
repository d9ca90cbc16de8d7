#include "report/cells.h"

enum { CPU, BUSY, IDLE, UNKNOWN, IRQ, SOFTIRQ, SWITCHES, HOST };

static const TlColumn columns[] = {
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "busy_ns", .title = N_("Busy"), .type = TL_COLUMN_DURATION},
    {.name = "idle_ns", .title = N_("Idle"), .type = TL_COLUMN_DURATION},
    {.name = "unknown_ns", .title = N_("Unknown"), .type = TL_COLUMN_DURATION},
    {.name = "irq_ns", .title = N_("Interrupts"), .type = TL_COLUMN_DURATION},
    {.name = "softirq_ns", .title = N_("Softirqs"), .type = TL_COLUMN_DURATION},
    {.name = "switches", .title = N_("Switches"), .type = TL_COLUMN_COUNT},
    TL_HOST_COLUMN,
};

static gint64 time_in_interrupts(const TlTotals *totals, TlCpuState first)
{
    return totals->ns[first] + totals->ns[first + TL_CPU_IDLE] + totals->ns[first + TL_CPU_BUSY];
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(GArray) lanes = tl_trace_sorted_lanes(trace);
    g_autofree guint8 *chosen = tl_query_lanes(run->query, trace);
    TL_FOREACH (guint32, lane, lanes) {
        if (!chosen[*lane] || tl_trace_cpu(trace, *lane) < 0)
            continue;
        const TlTrack *track = TL_AT(trace->tracks, TlTrack, *lane);
        TlTotals totals =
            tl_track_totals(track, trace->file, tl_trace_clip(trace, run->query->range));
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        row->key = row->lane = (gint32)*lane;
        cells[CPU].number = tl_trace_cpu(trace, *lane);
        cells[BUSY].number =
            tl_cell_given(trace, TL_SWITCH_ROLES, tl_totals_occupied(&totals, TL_CPU_BUSY));
        cells[IDLE].number =
            tl_cell_given(trace, TL_SWITCH_ROLES, tl_totals_occupied(&totals, TL_CPU_IDLE));
        cells[UNKNOWN].number = tl_totals_occupied(&totals, TL_CPU_UNKNOWN);
        cells[IRQ].number = tl_cell_given(trace, TL_ROLE_BIT(TL_ROLE_IRQ_EXIT),
                                          time_in_interrupts(&totals, TL_CPU_IRQ_UNKNOWN));
        cells[SOFTIRQ].number = tl_cell_given(trace, TL_ROLE_BIT(TL_ROLE_SOFTIRQ_EXIT),
                                              time_in_interrupts(&totals, TL_CPU_SOFTIRQ_UNKNOWN));
        totals = tl_track_totals(track, trace->file, run->query->range);
        cells[SWITCHES].number =
            tl_cell_given(trace, TL_SWITCH_ROLES, totals.counts[TL_COUNT_SWITCHES]);
        cells[HOST].text = tl_cell_host(trace, trace->catalog->lanes[*lane].host);
    }
}

const TlReport tl_report_cpus = {
    .name = "cpus",
    .summary = N_("Each CPU's busy, idle and interrupt time"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_CPU, .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES,
    .ignores = TL_CHOICE_FILTER | TL_CHOICE_IDS,
};
