#include "query/usage.h"
#include "report/cells.h"
#include "report/processes.h"

enum { PID, BIRTH, NAME, SYSCALL, COUNT, ERRORS, TOTAL, MAX, HOST };

static const TlColumn columns[] = {
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "birth_ns", .title = N_("Birth"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "syscall", .title = N_("System Call"), .type = TL_COLUMN_TEXT},
    {.name = "count", .title = N_("Calls"), .type = TL_COLUMN_COUNT},
    {.name = "errors", .title = N_("Errors"), .type = TL_COLUMN_COUNT},
    {.name = "total_ns", .title = N_("Total"), .type = TL_COLUMN_DURATION},
    {.name = "max_ns", .title = N_("Longest"), .type = TL_COLUMN_DURATION},
    TL_HOST_COLUMN,
};

static void add_calls(const TlReportRun *run, const TlUsage *usage, guint32 index, guint32 program)
{
    const TlTrace *trace = run->trace;
    const TlProcess *process = tl_trace_process(trace, index);
    gint64 began = tl_trace_program(trace, program)->begin;
    guint64 exits = TL_ROLE_BIT(TL_ROLE_SYSCALL_EXIT);
    g_autoptr(GArray) sums = TL_ARRAY_NEW(TlNamedCount);
    tl_usage_sum_by_name(usage, trace, index, program, TRUE, sums);
    TL_FOREACH (TlNamedCount, call, sums) {
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        row->process = index;
        row->thread = process->leader;
        cells[PID].number = tl_cell_id(process->pid);
        cells[BIRTH].number = tl_cell_instant(trace, began == TL_UNKNOWN ? process->birth : began);
        cells[NAME].text = tl_cell_name(program ? tl_usage_program_name(trace, program)
                                                : tl_process_name(trace, process));
        cells[SYSCALL].text = call->name;
        cells[COUNT].number = (gint64)call->sum.events;
        cells[HOST].text = index ? tl_cell_host(trace, process->host) : NULL;
        if (index < TL_FIRST_TASK)
            continue;
        cells[ERRORS].number = tl_cell_given(trace, exits, (gint64)call->sum.errors);
        cells[TOTAL].number = tl_cell_given(trace, exits, call->sum.total_ns);
        cells[MAX].number = tl_cell_given(trace, exits, call->sum.max_ns);
    }
}

static void fill(const TlReportRun *run)
{
    g_autoptr(TlUsage) usage = tl_usage_new(run->query, run->trace, run->cancellable);
    g_autoptr(GArray) programs = TL_ARRAY_NEW(guint32);
    for (guint32 i = 0; i < usage->family->n_processes; i++) {
        guint32 index = usage->family->order[i];
        if (!tl_arguments_has(run->query->arguments, &tl_parameter_split_exec)) {
            add_calls(run, usage, index, 0);
            continue;
        }
        tl_usage_list_programs(run->trace, index, programs);
        TL_FOREACH (guint32, program, programs)
            add_calls(run, usage, index, *program);
    }
    /* Calls on a CPU whose thread is unknown still count, in rows with no process. */
    add_calls(run, usage, TL_NOBODY, 0);
    if (run->query->filter)
        tl_table_add_note(run->table, TRUE,
                          _("--filter chooses a call by its entry, which holds no result; see the "
                            "errors column."));
}

const TlReport tl_report_syscalls = {
    .name = "syscalls",
    .summary = N_("Each process's system calls"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_split_exec),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .needs = TL_SYSCALL_ROLES,
};
