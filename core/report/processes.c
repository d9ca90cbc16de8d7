#include "report/processes.h"

#include "query/usage.h"
#include "report/cells.h"

const TlParameter tl_parameter_split_exec = {
    .name = "split-exec",
    .type = TL_PARAMETER_FLAG,
    .help = N_("A row for each program that a process ran"),
};

enum {
    PID,
    PPID,
    NAME,
    NAMES,
    BIRTH,
    END,
    THREADS,
    EVENTS,
    SYSCALLS,
    CPU,
    INCLUSIVE,
    PROGRAM,
    HOST,
    RUNNABLE,
    BLOCKED,
    UNKNOWN
};

static const TlColumn columns[] = {
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "ppid", .title = N_("Parent"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "names", .title = N_("All Names"), .type = TL_COLUMN_TEXT},
    {.name = "birth_ns", .title = N_("Birth"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "threads", .title = N_("Threads"), .type = TL_COLUMN_COUNT},
    {.name = "events", .title = N_("Events"), .type = TL_COLUMN_COUNT},
    {.name = "syscalls", .title = N_("System Calls"), .type = TL_COLUMN_COUNT},
    {.name = "cpu_ns", .title = N_("CPU"), .type = TL_COLUMN_DURATION},
    {.name = "cpu_inclusive_ns", .title = N_("With Descendants"), .type = TL_COLUMN_DURATION},
    {.name = "program", .title = N_("Program"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    TL_HOST_COLUMN,
    {.name = "runnable_ns", .title = N_("Runnable"), .type = TL_COLUMN_DURATION},
    {.name = "blocked_ns", .title = N_("Blocked"), .type = TL_COLUMN_DURATION},
    {.name = "unknown_ns", .title = N_("Unknown"), .type = TL_COLUMN_DURATION, .minor = TRUE},
};

static void free_string(gpointer string)
{
    if (string)
        g_string_free(string, TRUE);
}

/* For each process, the names of whichever thread had its id, as a GString or NULL. */
static GPtrArray *collect_names(const TlTrace *trace)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(free_string);
    g_ptr_array_set_size(names, (int)trace->processes->len);
    g_autofree const char **last = g_new0(const char *, trace->processes->len);
    TL_FOREACH (TlActor, actor, trace->actors) {
        guint32 index = tl_trace_thread(trace, actor->thread)->process;
        const TlProcess *process = tl_trace_process(trace, index);
        gboolean leads = tl_trace_thread(trace, process->leader)->tid == actor->tid;
        if (!leads || !*actor->name || actor->name == last[index])
            continue;
        if (last[index])
            g_string_append_printf(names->pdata[index], " → %s", actor->name);
        else
            names->pdata[index] = g_string_new(actor->name);
        last[index] = actor->name;
    }
    return names;
}

static TlCell *add_row(const TlReportRun *run, const TlUsage *usage, guint32 index, guint32 program,
                       const TlUse *use, TlRange when)
{
    const TlTrace *trace = run->trace;
    const TlProcess *process = tl_trace_process(trace, index);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    *row = (TlRow){.thread = process->leader,
                   .process = index,
                   .lane = -1,
                   .when = tl_range_clip(when, tl_family_life(usage->family, trace, index)),
                   .key = program};
    gint64 end = when.end < TL_MAX_TIME ? when.end : tl_family_end(usage->family, trace, index);
    cells[PID].number = tl_cell_id(process->pid);
    cells[PPID].number = tl_cell_id(process->ppid);
    cells[NAME].text = cells[NAMES].text = tl_cell_name(tl_usage_program_name(trace, program));
    cells[BIRTH].number =
        tl_cell_instant(trace, when.begin > -TL_MAX_TIME ? when.begin : process->birth);
    cells[END].number = tl_cell_instant(trace, end);
    cells[THREADS].number = use->threads;
    cells[EVENTS].number = use->events;
    cells[SYSCALLS].number = tl_cell_given(trace, TL_SYSCALL_ROLES, (gint64)use->calls.events);
    cells[CPU].number = tl_cell_given(trace, TL_SWITCH_ROLES, use->cpu_ns);
    cells[INCLUSIVE].number =
        tl_cell_given(trace, TL_SWITCH_ROLES, use->cpu_ns + use->descendants_ns);
    cells[RUNNABLE].number = tl_cell_given(trace, TL_SWITCH_ROLES, use->runnable_ns);
    cells[BLOCKED].number = tl_cell_given(trace, TL_SWITCH_ROLES, use->blocked_ns);
    cells[UNKNOWN].number = use->unknown_ns;
    cells[PROGRAM].text = tl_cell_name(tl_trace_program(trace, program)->path);
    cells[HOST].text = tl_cell_host(trace, process->host);
    return cells;
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlUsage) usage = tl_usage_new(run->query, trace, run->cancellable);
    g_autoptr(GPtrArray) names = collect_names(trace);
    g_autoptr(GArray) programs = TL_ARRAY_NEW(guint32);
    for (guint32 i = 0; i < usage->family->n_processes; i++) {
        guint32 index = usage->family->order[i];
        if (!usage->processes[index].threads)
            continue;
        tl_usage_list_programs(trace, index, programs);
        if (!tl_arguments_has(run->query->arguments, &tl_parameter_split_exec) ||
            programs->len == 1) {
            TlCell *cells = add_row(run, usage, index, tl_trace_process(trace, index)->program,
                                    &usage->processes[index], (TlRange){-TL_MAX_TIME, TL_MAX_TIME});
            const GString *all = names->pdata[index];
            cells[NAMES].text = all ? tl_table_text(run->table, all->str) : NULL;
            continue;
        }
        for (guint k = 0; k < programs->len; k++) {
            guint32 program = *TL_AT(programs, guint32, k);
            if (usage->programs[program].threads || usage->programs[program].events)
                add_row(run, usage, index, program, &usage->programs[program],
                        tl_usage_program_time(trace, programs, k));
        }
    }
}

const TlReport tl_report_processes = {
    .name = "processes",
    .summary = N_("Each process's life, events and CPU time"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_split_exec),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};
