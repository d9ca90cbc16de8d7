/* A tree with a root for each process. Under it are its programs, if it ran several, and the groups
 * Threads, System calls, Event types and Files. */
#include "io/file-totals.h"
#include "query/usage.h"
#include "report/cells.h"

enum {
    NAME,
    PID,
    TID,
    CPU,
    INCLUSIVE,
    EVENTS,
    SYSCALLS,
    ERRORS,
    TOTAL,
    MAX,
    KIND,
    HOST,
    READ_BYTES,
    WRITTEN_BYTES
};

static const TlColumn columns[] = {
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "cpu_ns", .title = N_("CPU"), .type = TL_COLUMN_DURATION},
    {.name = "cpu_inclusive_ns", .title = N_("With Descendants"), .type = TL_COLUMN_DURATION},
    {.name = "events", .title = N_("Events"), .type = TL_COLUMN_COUNT},
    {.name = "syscalls", .title = N_("System Calls"), .type = TL_COLUMN_COUNT},
    {.name = "errors", .title = N_("Errors"), .type = TL_COLUMN_COUNT},
    {.name = "total_ns", .title = N_("In Calls"), .type = TL_COLUMN_DURATION},
    {.name = "max_ns", .title = N_("Longest Call"), .type = TL_COLUMN_DURATION},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    TL_HOST_COLUMN,
    {.name = "read_bytes", .title = N_("Bytes Read"), .type = TL_COLUMN_COUNT},
    {.name = "written_bytes", .title = N_("Bytes Written"), .type = TL_COLUMN_COUNT},
};

typedef struct {
    const TlReportRun *run;
    const TlUsage *usage;
    GArray *sums;
    guint32 process;
    guint64 keys[4]; /* of the last row at each depth */
    TlRow *row;      /* the last */
} Tree;

/* @identity tells the row from its siblings of the same kind. */
static TlCell *add_row(Tree *tree, guint32 depth, const char *kind, const char *name,
                       guint64 identity)
{
    const TlTrace *trace = tree->run->trace;
    const TlProcess *process = tl_trace_process(trace, tree->process);
    TlCell *cells = tl_table_add(tree->run->table, &tree->row);
    guint64 key = (depth ? tree->keys[depth - 1] : 0) + identity * 31 + g_str_hash(kind);
    tree->row->key = tree->keys[depth] = (key ^ key >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    tree->row->depth = depth;
    tree->row->process = tree->process;
    tree->row->thread = process->leader;
    cells[NAME].text = tl_cell_name(name);
    cells[KIND].text = kind;
    cells[PID].number = tl_cell_id(process->pid);
    cells[HOST].text = tl_cell_host(trace, process->host);
    return cells;
}

static void fill_calls(const TlTrace *trace, TlCell *cells, const TlCount *calls)
{
    guint64 exits = TL_ROLE_BIT(TL_ROLE_SYSCALL_EXIT);
    cells[ERRORS].number = tl_cell_given(trace, exits, (gint64)calls->errors);
    cells[TOTAL].number = tl_cell_given(trace, exits, calls->total_ns);
    cells[MAX].number = tl_cell_given(trace, exits, calls->max_ns);
}

static void fill_use(const TlTrace *trace, TlCell *cells, const TlUse *use, gboolean inclusive)
{
    cells[CPU].number = tl_cell_given(trace, TL_SWITCH_ROLES, use->cpu_ns);
    cells[EVENTS].number = use->events;
    cells[SYSCALLS].number = tl_cell_given(trace, TL_SYSCALL_ROLES, (gint64)use->calls.events);
    fill_calls(trace, cells, &use->calls);
    if (inclusive)
        cells[INCLUSIVE].number =
            tl_cell_given(trace, TL_SWITCH_ROLES, use->cpu_ns + use->descendants_ns);
}

static void fill_count(const TlTrace *trace, TlCell *cells, const TlCount *count, gboolean syscalls)
{
    cells[syscalls ? SYSCALLS : EVENTS].number = (gint64)count->events;
    if (syscalls)
        fill_calls(trace, cells, count);
}

static void add_counts(Tree *tree, guint32 depth, guint32 program, gboolean syscalls)
{
    const TlTrace *trace = tree->run->trace;
    tl_usage_sum_by_name(tree->usage, trace, tree->process, program, syscalls, tree->sums);
    if (!tree->sums->len)
        return;
    TlCount all = {0};
    TL_FOREACH (TlNamedCount, named, tree->sums)
        tl_count_add(&all, &named->sum);
    fill_count(trace,
               add_row(tree, depth, "group", syscalls ? "System calls" : "Event types", syscalls),
               &all, syscalls);
    TL_FOREACH (TlNamedCount, named, tree->sums)
        fill_count(trace,
                   add_row(tree, depth + 1, syscalls ? "syscall" : "event", named->name,
                           GPOINTER_TO_SIZE(named->name)),
                   &named->sum, syscalls);
}

static void add_programs(Tree *tree, TlRange life)
{
    const TlTrace *trace = tree->run->trace;
    g_autoptr(GArray) programs = TL_ARRAY_NEW(guint32);
    tl_usage_list_programs(trace, tree->process, programs);
    for (guint i = 0; programs->len > 1 && i < programs->len; i++) {
        guint32 program = *TL_AT(programs, guint32, i);
        const TlUse *use = &tree->usage->programs[program];
        if (!use->threads && !use->events)
            continue;
        fill_use(trace, add_row(tree, 1, "program", tl_usage_program_name(trace, program), program),
                 use, TRUE);
        tree->row->when = tl_range_clip(tl_usage_program_time(trace, programs, i), life);
        add_counts(tree, 2, program, TRUE);
    }
}

static void add_threads(Tree *tree)
{
    const TlTrace *trace = tree->run->trace;
    const TlUsage *usage = tree->usage;
    fill_use(trace, add_row(tree, 1, "group", "Threads", 2), &usage->processes[tree->process],
             FALSE);
    for (guint32 index = usage->family->first_thread[tree->process]; index;
         index = usage->family->next_thread[index]) {
        const TlThread *thread = tl_trace_thread(trace, index);
        if (!usage->threads[index].threads)
            continue;
        TlCell *cells = add_row(tree, 2, "thread", thread->name, index);
        fill_use(trace, cells, &usage->threads[index], FALSE);
        cells[TID].number = thread->tid;
        tree->row->thread = index;
        tree->row->when = tl_thread_life(trace, thread);
    }
}

static void fill_file(TlCell *cells, const TlFileTotals *totals)
{
    cells[SYSCALLS].number = (gint64)tl_file_totals_calls(totals);
    cells[ERRORS].number = (gint64)totals->errors;
    cells[TOTAL].number = totals->ns;
    cells[MAX].number = tl_range_length(totals->longest);
    cells[READ_BYTES].number = (gint64)totals->read_bytes;
    cells[WRITTEN_BYTES].number = (gint64)totals->written_bytes;
}

static TlFileTotals sum_files(const GArray *used)
{
    TlFileTotals all = {0};
    TL_FOREACH (TlFileTotals, totals, used) {
        all.opens += tl_file_totals_calls(totals);
        all.errors += totals->errors;
        all.ns += totals->ns;
        all.read_bytes += totals->read_bytes;
        all.written_bytes += totals->written_bytes;
        if (tl_range_length(totals->longest) > tl_range_length(all.longest))
            all.longest = totals->longest;
    }
    return all;
}

static void add_files(Tree *tree, const TlFiles *files, const GArray *used, const TlFileTotals *all)
{
    fill_file(add_row(tree, 1, "group", "Files", 3), all);
    TL_FOREACH (TlFileTotals, totals, used) {
        fill_file(add_row(tree, 2, "file", tl_file_title(files, totals->file), totals->file),
                  totals);
        tree->row->thread = totals->longest_thread;
        tree->row->when = totals->longest;
    }
}

/* NULL if the tree is to do without. A filter chooses events, and a call has two. */
static TlFiles *get_files(const TlReportRun *run)
{
    gboolean is_quick = run->trace->n_events <= TL_EVENTS_WITH_UNASKED_FILES;
    if (!is_quick || run->query->filter || run->query->cpus)
        return NULL;
    return tl_files_get_if_quick(run->trace, run->cancellable, run->error);
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlUsage) usage = tl_usage_new(run->query, trace, run->cancellable);
    g_autoptr(GArray) sums = TL_ARRAY_NEW(TlNamedCount);
    g_autoptr(TlFiles) files = get_files(run);
    g_autoptr(TlFileSums) file_sums = files ? tl_file_sums_new(files, usage->family) : NULL;
    g_autofree guint8 *chosen = tl_query_threads(run->query, trace);
    Tree tree = {.run = run, .usage = usage, .sums = sums};
    for (guint32 i = 0; i < usage->family->n_processes && tl_run_goes_on(run); i++) {
        tree.process = usage->family->order[i];
        if (!usage->processes[tree.process].threads)
            continue;
        const TlProcess *process = tl_trace_process(trace, tree.process);
        TlCell *cells = add_row(&tree, 0, "process", tl_process_name(trace, process), tree.process);
        fill_use(trace, cells, &usage->processes[tree.process], TRUE);
        if (process->pid < 0)
            cells[TID].number = tl_trace_thread(trace, process->leader)->tid;
        const GArray *used =
            files ? tl_file_sums_of(file_sums, tree.process, chosen, run->query->range) : NULL;
        TlFileTotals all = used ? sum_files(used) : (TlFileTotals){0};
        if (used && used->len) {
            cells[READ_BYTES].number = (gint64)all.read_bytes;
            cells[WRITTEN_BYTES].number = (gint64)all.written_bytes;
        }
        TlRange life = tree.row->when = tl_family_life(usage->family, trace, tree.process);
        add_programs(&tree, life);
        add_threads(&tree);
        add_counts(&tree, 1, 0, TRUE);
        add_counts(&tree, 1, 0, FALSE);
        if (used && used->len)
            add_files(&tree, files, used, &all);
    }
}

const TlReport tl_report_statistics = {
    .name = "statistics",
    .summary = N_("A tree: processes, their programs, threads, system calls, events and files"),
    TL_COLUMNS(columns),
    .is_tree = TRUE,
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};
