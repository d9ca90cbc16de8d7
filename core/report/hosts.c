/* How far each host's clock is from the first one's. */
#include "net/matching.h"
#include "report/cells.h"

#include <math.h>

enum { HOST, AHEAD, DRIFT, ERROR, MATCHED, IMPOSSIBLE, VIA, SYNCHRONIZED };

static const TlColumn columns[] = {
    {.name = "host", .title = N_("Host"), .type = TL_COLUMN_TEXT},
    {.name = "ahead_ns", .title = N_("Ahead"), .type = TL_COLUMN_DURATION},
    {.name = "drift_ppm", .title = N_("Drift in ppm"), .type = TL_COLUMN_REAL},
    {.name = "error_ns", .title = N_("Error at Most"), .type = TL_COLUMN_DURATION},
    {.name = "matched_packets", .title = N_("Matched Packets"), .type = TL_COLUMN_COUNT},
    {.name = "impossible_packets", .title = N_("Impossible Packets"), .type = TL_COLUMN_COUNT},
    {.name = "via", .title = N_("Compared With"), .type = TL_COLUMN_TEXT},
    {.name = "synchronized", .title = N_("Synchronized"), .type = TL_COLUMN_TEXT},
};

static void add_host(const TlReportRun *run, guint32 host)
{
    const TlTrace *trace = run->trace;
    const TlHostClock *clock = TL_AT(trace->clocks, TlHostClock, host);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    row->key = host + 1;
    cells[HOST].text = tl_cell_host(trace, host);
    cells[MATCHED].number = (gint64)clock->matched;
    cells[IMPOSSIBLE].number = (gint64)clock->impossible;
    cells[SYNCHRONIZED].text = clock->is_synchronized ? "yes" : "no";
    if (!clock->estimate.is_known) {
        tl_table_add_note(run->table, TRUE,
                          _("“%s” has no packets in common with “%s”, in both directions, so how "
                            "far its clock is ahead is unknown."),
                          tl_catalog_host(trace->catalog, host)->name,
                          tl_catalog_host(trace->catalog, 0)->name);
        return;
    }
    cells[AHEAD].number = clock->estimate.ahead;
    cells[DRIFT] = tl_cell_real(round(clock->estimate.drift * 1e9) / 1e3);
    cells[ERROR].number = clock->estimate.error;
    cells[VIA].text = host ? tl_cell_host(trace, clock->via) : NULL;
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    for (guint32 host = 0; host < trace->clocks->len; host++)
        if (tl_query_has_host(run->query, trace, host))
            add_host(run, host);
    if (trace->clocks->len > 1 && !tl_trace_may_have_packets(trace))
        tl_table_add_note(run->table, TRUE, "%s",
                          _(tl_finding_info(TL_FINDING_NOT_SYNCHRONIZED)->advice));
}

const TlReport tl_report_hosts = {
    .name = "hosts",
    .summary = N_("How far each host's clock is ahead, by the packets between them"),
    TL_COLUMNS(columns),
    .fill = fill,
    .ignores_range = TRUE,
    .ignores = TL_CHOICE_ALL,
};
