#include "query/slices.h"
#include "query/usage.h"
#include "report/cells.h"

enum { CPU, BEGIN, END, TID, PID, NAME, DURATION, HOST };

static const TlColumn columns[] = {
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    TL_HOST_COLUMN,
};

static gboolean add_slice(const TlSlice *slice, gpointer data)
{
    const TlReportRun *run = data;
    const TlTrace *trace = run->trace;
    if (!tl_query_wants_rows_from(run->query, slice->when.begin))
        return FALSE;
    const TlThread *thread = tl_trace_thread(trace, slice->thread);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    *row = (TlRow){.thread = slice->thread,
                   .process = thread->process,
                   .lane = (gint32)slice->lane,
                   .when = slice->when,
                   .key = row->key};
    cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, slice->lane));
    cells[BEGIN].number = tl_cell_instant(trace, slice->when.begin);
    cells[END].number = tl_cell_instant(trace, slice->when.end);
    cells[TID].number = tl_thread_actor_at(trace, thread, slice->when.begin)->tid;
    cells[PID].number = tl_cell_pid(trace, slice->thread);
    cells[NAME].text = tl_cell_name(tl_thread_actor_at(trace, thread, slice->when.end)->name);
    cells[DURATION].number = tl_range_length(slice->when);
    cells[HOST].text = tl_cell_host(trace, thread->host);
    return tl_run_goes_on(run);
}

static void fill(const TlReportRun *run)
{
    g_autofree guint8 *threads = tl_usage_threads(run->query, run->trace, run->cancellable);
    g_autofree guint8 *lanes = tl_query_lanes(run->query, run->trace);
    tl_slices_visit(run->trace, run->query->range, threads, lanes, add_slice, (gpointer)run);
}

const TlReport tl_report_slices = {
    .name = "slices",
    .summary = N_("Each stay of a thread on a CPU"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_CPU},
    .narrows = {.time = "begin_ns", .clips = TRUE, .by_thread = TRUE, .by_cpu = TRUE},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER,
};
