#include "findings/diagnosis.h"
#include "report/cells.h"

enum { KIND, SEVERITY, BEGIN, END, PID, TID, MESSAGE, COMMAND, HOST };

static const TlColumn columns[] = {
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "severity", .title = N_("Severity"), .type = TL_COLUMN_TEXT},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "message", .title = N_("Message"), .type = TL_COLUMN_TEXT, .is_prose = TRUE},
    {.name = "command", .title = N_("Command"), .type = TL_COLUMN_TEXT, .is_prose = TRUE},
    TL_HOST_COLUMN,
};

static void add_row(const TlReportRun *run, const TlRankedFinding *finding)
{
    const TlTrace *trace = run->trace;
    const TlRow *place = &finding->evidence.row;
    g_autofree char *command = tl_evidence_command(&finding->evidence, trace, run->query);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, place->thread, place->when);
    row->other_thread = place->other_thread;
    cells[KIND].text = finding->kind;
    cells[SEVERITY].text = tl_severity_name(finding->severity);
    cells[BEGIN].number = tl_cell_instant(trace, place->when.begin);
    cells[END].number = tl_cell_instant(trace, place->when.end);
    if (place->thread >= TL_FIRST_TASK) {
        cells[PID].number = tl_cell_pid(trace, place->thread);
        cells[TID].number = tl_cell_id(tl_trace_thread(trace, place->thread)->tid);
    }
    cells[MESSAGE].text = tl_table_text(run->table, finding->message);
    cells[COMMAND].text = tl_table_text(run->table, command);
    cells[HOST].text = tl_cell_thread_host(trace, place->thread);
}

static void fill(const TlReportRun *run)
{
    TlQuery query = *run->query;
    query.filter = NULL;
    g_autoptr(TlDiagnosis) diagnosis =
        tl_diagnose(run->trace, &query, run->cancellable, run->error);
    if (!diagnosis)
        return;
    TL_FOREACH (TlRankedFinding, finding, diagnosis->findings)
        add_row(run, finding);
    if (diagnosis->note)
        tl_table_add_note(run->table, TRUE, "%s", diagnosis->note);
    else if (!diagnosis->findings->len)
        tl_table_add_note(run->table, FALSE, "%s", _(run->report->when_empty));
}

const TlReport tl_report_findings = {
    .name = "findings",
    .summary = N_("What stands out, the weightiest first, and the command that shows it"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD},
    .lists_gaps = TRUE,
    .ignores = TL_CHOICE_FILTER,
    .when_empty = N_("Nothing stands out in the events that were recorded."),
};
