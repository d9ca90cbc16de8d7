#include "report/advice.h"
#include "report/cells.h"

enum { KIND, SEVERITY, CPU, BEGIN, END, COUNT, MESSAGE, HOST };

static const TlColumn columns[] = {
    {"kind", N_("Kind"), TL_COLUMN_TEXT},       {"severity", N_("Severity"), TL_COLUMN_TEXT},
    {"cpu", N_("CPU"), TL_COLUMN_ID},           {"begin_ns", N_("Begin"), TL_COLUMN_INSTANT},
    {"end_ns", N_("End"), TL_COLUMN_INSTANT},   {"count", N_("Count"), TL_COLUMN_COUNT},
    {"message", N_("Message"), TL_COLUMN_TEXT}, TL_HOST_COLUMN,
};

static const char *const severities[] = {"info", "warning", "error"};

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
    cells[SEVERITY].text = severities[info->severity];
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
    add_finding(run, &(TlFinding){message, {TL_UNKNOWN, TL_UNKNOWN}, TL_UNKNOWN, -1, kind});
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
