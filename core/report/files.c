/* Each process's I/O by file, pipe or socket. */
#include "io/file-totals.h"
#include "io/replay.h"
#include "query/usage.h"
#include "report/cells.h"

enum {
    PID,
    BIRTH,
    NAME,
    PATH,
    KIND,
    OPENS,
    READS,
    WRITES,
    READ_BYTES,
    WRITTEN_BYTES,
    ERRORS,
    TIME,
    FD,
    SYNCS,
    MAPPED_BYTES,
    LONGEST,
    HOST
};

static const TlColumn columns[] = {
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "birth_ns", .title = N_("Birth"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "path", .title = N_("Path"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "opens", .title = N_("Opens"), .type = TL_COLUMN_COUNT},
    {.name = "reads", .title = N_("Reads"), .type = TL_COLUMN_COUNT},
    {.name = "writes", .title = N_("Writes"), .type = TL_COLUMN_COUNT},
    {.name = "read_bytes", .title = N_("Bytes Read"), .type = TL_COLUMN_COUNT},
    {.name = "written_bytes", .title = N_("Bytes Written"), .type = TL_COLUMN_COUNT},
    {.name = "errors", .title = N_("Errors"), .type = TL_COLUMN_COUNT},
    {.name = "io_ns", .title = N_("In Calls"), .type = TL_COLUMN_DURATION},
    {.name = "fd", .title = N_("Descriptor"), .type = TL_COLUMN_ID},
    {.name = "syncs", .title = N_("Syncs"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "mapped_bytes", .title = N_("Of Them Mapped"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "max_ns", .title = N_("Longest Call"), .type = TL_COLUMN_DURATION},
    TL_HOST_COLUMN,
};

static void add_row(const TlReportRun *run, const TlFiles *files, guint32 index,
                    const TlFileTotals *totals)
{
    const TlTrace *trace = run->trace;
    const TlProcess *process = tl_trace_process(trace, index);
    const TlFileLabel *label = TL_AT(files->labels, TlFileLabel, totals->file);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, totals->longest_thread, totals->longest);
    row->key = totals->file + 1;
    cells[PID].number =
        tl_cell_id(process->pid >= 0 ? process->pid : tl_trace_thread(trace, process->leader)->tid);
    cells[BIRTH].number = tl_cell_instant(trace, process->birth);
    cells[NAME].text = tl_cell_name(tl_process_name(trace, process));
    cells[PATH].text = files->names->pdata[totals->file];
    cells[KIND].text = tl_file_kind_name(label->kind);
    cells[OPENS].number = (gint64)totals->opens;
    cells[READS].number = (gint64)totals->reads;
    cells[WRITES].number = (gint64)totals->writes;
    cells[READ_BYTES].number = (gint64)totals->read_bytes;
    cells[WRITTEN_BYTES].number = (gint64)totals->written_bytes;
    cells[ERRORS].number = (gint64)totals->errors;
    cells[TIME].number = totals->ns;
    cells[FD].number = tl_cell_id(label->fd);
    cells[SYNCS].number = (gint64)totals->syncs;
    cells[MAPPED_BYTES].number = (gint64)totals->mapped_bytes;
    cells[LONGEST].number = tl_range_length(totals->longest);
    cells[HOST].text = tl_cell_host(trace, process->host);
}

static void add_notes(const TlReportRun *run)
{
    if (!tl_trace_has_file_names(run->trace) && run->table->rows->len)
        tl_table_add_note(run->table, FALSE,
                          _("The trace has descriptors but no paths, which only LTTng records."));
    if (tl_trace_has_calls_of(run->trace, TL_OP_OPEN) &&
        !tl_trace_has_calls_of(run->trace, TL_OP_CLOSE))
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no close calls. If it has only some system calls, a "
                            "descriptor may be taken for an earlier file."));
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    if (!(trace->roles & TL_SYSCALL_ROLES))
        return;
    g_autoptr(TlFiles) files = tl_files_get(trace, run->cancellable, run->error);
    if (!files)
        return;
    g_autoptr(TlFamily) family = tl_family_new(trace);
    g_autoptr(TlFileSums) sums = tl_file_sums_new(files, family);
    g_autofree guint8 *chosen = tl_usage_threads(run->query, trace, run->cancellable);
    for (guint32 i = 0; i < family->n_processes && tl_run_goes_on(run); i++) {
        const GArray *all = tl_file_sums_of(sums, family->order[i], chosen, run->query->range);
        TL_FOREACH (TlFileTotals, totals, all)
            add_row(run, files, family->order[i], totals);
    }
    add_notes(run);
}

const TlReport tl_report_files = {
    .name = "files",
    .summary = N_("Each process’s I/O by file, pipe or socket"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .needs = TL_SYSCALL_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .hides_empty_columns = TRUE,
};
