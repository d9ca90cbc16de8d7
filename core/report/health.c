#include "report/advice.h"
#include "report/cells.h"

enum { KIND, SEVERITY, CPU, BEGIN, END, COUNT, MESSAGE, HOST };

static const TlColumn columns[] = {
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "severity", .title = N_("Severity"), .type = TL_COLUMN_TEXT},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "count", .title = N_("Count"), .type = TL_COLUMN_COUNT},
    {.name = "message", .title = N_("Message"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static void add_finding(const TlReportRun *run, const TlFinding *finding)
{
    const TlTrace *trace = run->trace;
    const TlFindingInfo *info = tl_finding_info(finding->kind);
    g_autofree char *message =
        g_strjoin(" ", finding->message, info->advice ? _(info->advice) : NULL, NULL);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    row->when = finding->when;
    cells[KIND].text = info->name;
    cells[SEVERITY].text = tl_severity_name(info->severity);
    cells[BEGIN].number = tl_cell_instant(trace, finding->when.begin);
    cells[END].number = tl_cell_instant(trace, finding->when.end);
    cells[COUNT].number = finding->count;
    cells[MESSAGE].text = tl_table_text(run->table, message);
    if ((guint32)finding->lane < trace->tracks->len) {
        row->lane = finding->lane;
        cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, finding->lane));
        cells[HOST].text = tl_cell_host(trace, trace->catalog->lanes[finding->lane].host);
    }
}

static void add_advice(const TlReportRun *run, TlFindingKind kind, const char *message)
{
    add_finding(run, &(TlFinding){.message = message,
                                  .when = {TL_UNKNOWN, TL_UNKNOWN},
                                  .count = TL_UNKNOWN,
                                  .lane = -1,
                                  .kind = kind});
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    TlRange range = run->query->range;
    g_autofree guint8 *lanes = tl_query_lanes(run->query, trace);
    g_autoptr(TlSymbols) symbols = tl_symbols_new(trace, run->query->symbols);
    tl_symbols_check_all(symbols);
    g_autoptr(GArray) findings = g_array_copy(trace->findings);
    g_array_append_vals(findings, tl_symbols_findings(symbols)->data,
                        tl_symbols_findings(symbols)->len);
    for (int severity = TL_SEVERITY_ERROR; severity >= TL_SEVERITY_INFO; severity--)
        TL_FOREACH (TlFinding, finding, findings)
            if ((int)tl_finding_info(finding->kind)->severity == severity &&
                ((guint32)finding->lane >= trace->tracks->len || lanes[finding->lane]) &&
                (finding->when.begin == TL_UNKNOWN ||
                 (finding->when.begin < range.end && finding->when.end >= range.begin)))
                add_finding(run, finding);
    g_autofree char *apart = tl_advice_on_clocks(trace);
    if (apart)
        add_advice(run, TL_FINDING_CLOCKS_APART, apart);
    /* Where events are missing because the files are, more event rules would not help. */
    if (trace->complete && !trace->n_events && trace->findings->len)
        return;
    g_autoptr(GPtrArray) missing = tl_advice_list(trace);
    for (guint i = 0; i < missing->len; i++)
        add_advice(run, TL_FINDING_MISSING_EVENTS, missing->pdata[i]);
}

const TlReport tl_report_health = {
    .name = "health",
    .summary = N_("Loss, damage and gaps, and what to do about them"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_CPU, .only_when_activated = TRUE},
    .ignores_range = TRUE,
    .lists_gaps = TRUE,
    .ignores = TL_CHOICE_FILTER | TL_CHOICE_IDS,
    .when_empty = N_("Nothing is wrong with this trace."),
};
