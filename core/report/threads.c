#include "query/usage.h"
#include "report/cells.h"

enum {
    TID,
    PID,
    NAME,
    BIRTH,
    END,
    CPU,
    USER,
    SYSCALL,
    IRQ,
    RUNNABLE,
    BLOCKED,
    UNKNOWN,
    SLICES,
    PREEMPTIONS,
    MIGRATIONS,
    CPUS,
    FIRST_TID,
    HOST
};

static const TlColumn columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "birth_ns", .title = N_("Birth"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "cpu_ns", .title = N_("CPU"), .type = TL_COLUMN_DURATION},
    {.name = "user_ns", .title = N_("User"), .type = TL_COLUMN_DURATION},
    {.name = "syscall_ns", .title = N_("System Call"), .type = TL_COLUMN_DURATION},
    {.name = "irq_ns", .title = N_("Interrupted"), .type = TL_COLUMN_DURATION},
    {.name = "runnable_ns", .title = N_("Runnable"), .type = TL_COLUMN_DURATION},
    {.name = "blocked_ns", .title = N_("Blocked"), .type = TL_COLUMN_DURATION},
    {.name = "unknown_ns", .title = N_("Unknown"), .type = TL_COLUMN_DURATION},
    {.name = "slices", .title = N_("Slices"), .type = TL_COLUMN_COUNT},
    {.name = "preemptions", .title = N_("Preemptions"), .type = TL_COLUMN_COUNT},
    {.name = "migrations", .title = N_("Migrations"), .type = TL_COLUMN_COUNT},
    {.name = "cpus", .title = N_("CPUs"), .type = TL_COLUMN_TEXT, .is_list = TRUE},
    {.name = "first_tid", .title = N_("First TID"), .type = TL_COLUMN_ID, .minor = TRUE},
    TL_HOST_COLUMN,
};

/* Whether a stay on a CPU that began before @time goes on after it. */
static gboolean runs_across(const TlTrace *trace, const TlThread *thread, gint64 time)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &thread->track, trace->file, time - 1);
    gboolean running = tl_state_is_on_cpu(cursor.change.state);
    while (running && cursor.end == time && tl_track_cursor_next(&cursor))
        running = tl_state_is_on_cpu(cursor.change.state);
    return running;
}

static const char *list_cpus(const TlReportRun *run, const TlThread *thread, TlRange range,
                             const GArray *lanes)
{
    g_autofree guint8 *used = g_new0(guint8, lanes->len + 1);
    g_autoptr(GString) list = g_string_new(NULL);
    tl_track_mark_lanes(&thread->track, run->trace->file, range, used, lanes->len);
    TL_FOREACH (guint32, lane, lanes)
        if (used[*lane] && tl_trace_cpu(run->trace, *lane) >= 0)
            g_string_append_printf(list, "%s%d", list->len ? " " : "",
                                   tl_trace_cpu(run->trace, *lane));
    return list->len ? tl_table_text(run->table, list->str) : NULL;
}

static void fill_states(const TlReportRun *run, const TlThread *thread, const GArray *lanes,
                        TlCell *cells)
{
    const TlTrace *trace = run->trace;
    TlRange range = tl_range_clip(run->query->range, tl_thread_life(trace, thread));
    cells[UNKNOWN].number = tl_range_length(range);
    if (!(trace->roles & TL_SWITCH_ROLES))
        return;
    TlTotals totals = tl_track_totals(&thread->track, trace->file, range);
    const gint64 *ns = totals.ns;
    cells[CPU].number = tl_totals_on_cpu(&totals);
    cells[USER].number = tl_cell_given(trace, TL_SYSCALL_ROLES, ns[TL_THREAD_USER]);
    cells[SYSCALL].number = tl_cell_given(trace, TL_SYSCALL_ROLES, ns[TL_THREAD_SYSCALL]);
    cells[IRQ].number = tl_cell_given(trace, TL_INTERRUPT_ROLES, ns[TL_THREAD_INTERRUPTED]);
    cells[RUNNABLE].number = tl_totals_runnable(&totals);
    cells[BLOCKED].number = tl_totals_blocked(&totals);
    cells[UNKNOWN].number = ns[TL_THREAD_UNKNOWN];
    cells[SLICES].number = totals.counts[TL_COUNT_SWITCHES] +
                           (tl_range_length(range) && runs_across(trace, thread, range.begin));
    cells[MIGRATIONS].number = totals.counts[TL_COUNT_MIGRATIONS];
    cells[CPUS].text = list_cpus(run, thread, range, lanes);
    /* The trace's last event may be a preemption, though no time passes after it. */
    cells[PREEMPTIONS].number = tl_track_totals(&thread->track, trace->file, run->query->range)
                                    .counts[TL_COUNT_PREEMPTIONS];
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlFamily) family = tl_family_new(trace);
    g_autoptr(GArray) lanes = tl_trace_sorted_lanes(trace);
    g_autofree guint8 *chosen = tl_usage_threads(run->query, trace, run->cancellable);
    for (guint32 i = 0; i < family->n_processes && tl_run_goes_on(run); i++)
        for (guint32 index = family->first_thread[family->order[i]]; index;
             index = family->next_thread[index]) {
            if (!chosen[index])
                continue;
            const TlThread *thread = tl_trace_thread(trace, index);
            TlRow *row;
            TlCell *cells = tl_table_add(run->table, &row);
            *row = (TlRow){.thread = index,
                           .process = thread->process,
                           .lane = -1,
                           .when = tl_thread_life(trace, thread),
                           .key = index};
            cells[TID].number = thread->tid;
            cells[PID].number = tl_cell_pid(trace, index);
            cells[NAME].text = tl_cell_name(thread->name);
            cells[BIRTH].number = tl_cell_instant(trace, thread->birth);
            cells[END].number = tl_cell_instant(trace, thread->end);
            cells[FIRST_TID].number =
                thread->first_tid != thread->tid ? thread->first_tid : TL_UNKNOWN;
            cells[HOST].text = tl_cell_host(trace, thread->host);
            fill_states(run, thread, lanes, cells);
        }
}

const TlReport tl_report_threads = {
    .name = "threads",
    .summary = N_("Each thread's time in each state"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};
