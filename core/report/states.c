#include "query/usage.h"
#include "report/cells.h"

enum { TID, PID, NAME, STATE, BEGIN, END, DURATION, CPU, DETAIL, WAKER, HOST };

static const TlColumn columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "state", .title = N_("State"), .type = TL_COLUMN_TEXT},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "detail", .title = N_("In"), .type = TL_COLUMN_TEXT},
    {.name = "waker_tid", .title = N_("Waker"), .type = TL_COLUMN_ID},
    TL_HOST_COLUMN,
};

static void add_state(const TlReportRun *run, guint32 index, const TlChange *change, TlRange when)
{
    const TlTrace *trace = run->trace;
    const TlThread *thread = tl_trace_thread(trace, index);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, index, when);
    cells[TID].number = tl_thread_actor_at(trace, thread, when.begin)->tid;
    cells[PID].number = tl_cell_pid(trace, index);
    cells[NAME].text = tl_cell_name(thread->name);
    cells[STATE].text = tl_thread_state_name(change->state);
    cells[BEGIN].number = tl_cell_instant(trace, when.begin);
    cells[END].number = tl_cell_instant(trace, when.end);
    cells[DURATION].number = tl_range_length(when);
    if (tl_state_is_on_cpu(change->state))
        cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, change->lane));
    cells[DETAIL].text = tl_change_detail(trace, change);
    guint32 waker = tl_change_waker(change);
    if (waker >= TL_FIRST_TASK)
        cells[WAKER].number =
            tl_thread_actor_at(trace, tl_trace_thread(trace, waker), change->time)->tid;
    cells[HOST].text = tl_cell_host(trace, thread->host);
}

static void add_thread(const TlReportRun *run, guint32 index)
{
    const TlThread *thread = tl_trace_thread(run->trace, index);
    TlRange range = tl_range_clip(run->query->range, tl_thread_life(run->trace, thread));
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &thread->track, run->trace->file, range.begin);
    do {
        TlRange when = tl_range_clip((TlRange){cursor.change.time, cursor.end}, range);
        if (tl_range_length(when) > 0)
            add_state(run, index, &cursor.change, when);
    } while (cursor.end < range.end && tl_query_wants_rows_from(run->query, cursor.end) &&
             tl_run_goes_on(run) && tl_track_cursor_next(&cursor));
}

static void fill(const TlReportRun *run)
{
    g_autofree guint8 *chosen = tl_usage_threads(run->query, run->trace, run->cancellable);
    for (guint32 i = TL_FIRST_TASK; i < run->trace->threads->len && tl_run_goes_on(run); i++)
        if (chosen[i])
            add_thread(run, i);
}

const TlReport tl_report_states = {
    .name = "states",
    .summary = N_("Each thread's states, one by one"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .narrows = {.time = "begin_ns", .clips = TRUE, .by_thread = TRUE},
};
