/* The block layer's requests, one by one and summed by disk. */
#include "io/disks.h"
#include "io/depth.h"
#include "query/usage.h"
#include "report/cells.h"
#include "series/percentiles.h"

#include <inttypes.h>

typedef struct {
    const TlReportRun *run;
    const TlDisks *disks;
    const guint8 *threads; /* NULL for all, which includes the kernel's own */
    guint64 n_rows;
} Choice;

static gboolean is_chosen(const Choice *choice, const TlRequest *request)
{
    return request->in_device.begin >= choice->run->query->range.begin &&
           (!choice->threads || choice->threads[request->thread]);
}

/* Calls @fill_disk for each, until it returns FALSE. */
static void fill_each_disk(const TlReportRun *run,
                           gboolean (*fill_disk)(Choice *choice, guint32 disk))
{
    const TlQuery *query = run->query;
    if (!tl_trace_has_requests(run->trace)) {
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no block requests. Record the events block_rq_issue and "
                            "block_rq_complete; "
                            "block_bio_queue adds who submitted each, and its time in the queue."));
        return;
    }
    g_autoptr(TlDisks) disks = tl_disks_get(run->trace, run->cancellable, run->error);
    gboolean narrows = query->pids || query->tids || query->cpus || query->filter ||
                       query->thread || query->process;
    g_autofree guint8 *threads =
        narrows ? tl_usage_threads(query, run->trace, run->cancellable) : NULL;
    Choice choice = {.run = run, .disks = disks, .threads = threads};
    for (guint32 disk = 0; disks && disk < disks->disks->len; disk++)
        if (tl_query_has_host(query, run->trace, TL_AT(disks->disks, TlDisk, disk)->host) &&
            !fill_disk(&choice, disk))
            break;
}

static const char *host_of(const Choice *choice, guint32 disk)
{
    return tl_cell_host(choice->run->trace, TL_AT(choice->disks->disks, TlDisk, disk)->host);
}

enum { DEVICE, KIND, SECTOR, BYTES, PID, TID, BEGIN, QUEUE, LATENCY, NAME, RESULT, REQUEST_HOST };

static const TlColumn request_columns[] = {
    {.name = "device", .title = N_("Device"), .type = TL_COLUMN_TEXT},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "sector", .title = N_("Sector"), .type = TL_COLUMN_ID},
    {.name = "bytes", .title = N_("Bytes"), .type = TL_COLUMN_COUNT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "begin_ns", .title = N_("Issued"), .type = TL_COLUMN_INSTANT},
    {.name = "queue_ns", .title = N_("Queued"), .type = TL_COLUMN_DURATION},
    {.name = "latency_ns", .title = N_("In the Device"), .type = TL_COLUMN_DURATION},
    {.name = "name", .title = N_("Thread"), .type = TL_COLUMN_TEXT},
    {.name = "result", .title = N_("Result"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static gboolean list_request(const TlRequest *request, gpointer data)
{
    Choice *choice = data;
    const TlReportRun *run = choice->run;
    if (!is_chosen(choice, request))
        return TRUE;
    if (run->query->most_rows && choice->n_rows++ == run->query->most_rows) {
        tl_table_add_note(run->table, FALSE, _("These are the first %" PRIu64 "."),
                          run->query->most_rows);
        return FALSE;
    }
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, run->trace, request->thread, request->in_device);
    cells[DEVICE].text = choice->disks->names->pdata[request->disk];
    cells[KIND].text = tl_request_kind_name(request->kind);
    cells[SECTOR].number = request->bytes ? (gint64)request->sector : TL_UNKNOWN;
    cells[BYTES].number = (gint64)request->bytes;
    TlCell thread[2] = {{.number = TL_UNKNOWN}, {.text = NULL}};
    tl_cells_name_thread(thread, run->trace, request->thread, request->in_device.begin);
    cells[PID].number = tl_cell_pid(run->trace, request->thread);
    cells[TID] = thread[0];
    cells[NAME] = thread[1];
    cells[BEGIN].number = tl_cell_instant(run->trace, request->in_device.begin);
    cells[QUEUE].number = request->queue_ns;
    cells[LATENCY].number = request->unfinished ? TL_UNKNOWN : tl_range_length(request->in_device);
    cells[RESULT].text = request->unfinished ? "unfinished" : request->failed ? "error" : NULL;
    cells[REQUEST_HOST].text = host_of(choice, request->disk);
    return tl_run_goes_on(run);
}

static gboolean list_requests(Choice *choice, guint32 disk)
{
    return tl_disks_visit(choice->disks, disk, choice->run->query->range, list_request, choice);
}

static void fill_requests(const TlReportRun *run)
{
    fill_each_disk(run, list_requests);
}

const TlReport tl_report_requests = {
    .name = "requests",
    .summary = N_("Each block request, with its thread and its times"),
    TL_COLUMNS(request_columns),
    .fill = fill_requests,
    .narrows = {.time = "begin_ns"},
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .hides_empty_columns = TRUE,
};

enum {
    READS = DEVICE + 1,
    WRITES,
    FLUSHES,
    READ_BYTES,
    WRITTEN_BYTES,
    MEDIAN,
    P99,
    LONGEST,
    MAX_QUEUE,
    DISCARDS,
    ERRORS,
    UNFINISHED,
    DISK_HOST
};

static const TlColumn disk_columns[] = {
    {.name = "device", .title = N_("Device"), .type = TL_COLUMN_TEXT},
    {.name = "reads", .title = N_("Reads"), .type = TL_COLUMN_COUNT},
    {.name = "writes", .title = N_("Writes"), .type = TL_COLUMN_COUNT},
    {.name = "flushes", .title = N_("Flushes"), .type = TL_COLUMN_COUNT},
    {.name = "read_bytes", .title = N_("Bytes Read"), .type = TL_COLUMN_COUNT},
    {.name = "written_bytes", .title = N_("Bytes Written"), .type = TL_COLUMN_COUNT},
    {.name = "median_ns", .title = N_("Median"), .type = TL_COLUMN_DURATION},
    {.name = "p99_ns", .title = N_("99th Percentile"), .type = TL_COLUMN_DURATION},
    {.name = "max_ns", .title = N_("Longest"), .type = TL_COLUMN_DURATION},
    {.name = "max_queue", .title = N_("Most at Once"), .type = TL_COLUMN_COUNT},
    {.name = "discards", .title = N_("Discards"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "errors", .title = N_("Errors"), .type = TL_COLUMN_COUNT},
    {.name = "unfinished", .title = N_("Unfinished"), .type = TL_COLUMN_COUNT},
    TL_HOST_COLUMN,
};

typedef struct {
    const Choice *choice;
    gint64 counts[TL_REQUEST_KINDS], bytes[TL_REQUEST_KINDS];
    gint64 all, errors, unfinished;
    TlRequest longest;
    TlPercentiles *latencies;
    TlDepthMeter *depth;
    guint most_at_once;
} Totals;

static gboolean add_to_totals(const TlRequest *request, gpointer data)
{
    Totals *totals = data;
    guint depth = tl_depth_meter_add(totals->depth, request->in_device);
    totals->most_at_once = MAX(totals->most_at_once, depth);
    if (!is_chosen(totals->choice, request))
        return TRUE;
    totals->all++;
    totals->counts[request->kind]++;
    totals->bytes[request->kind] += (gint64)request->bytes;
    totals->errors += request->failed;
    totals->unfinished += request->unfinished;
    if (!request->unfinished) {
        tl_percentiles_add(totals->latencies, tl_range_length(request->in_device));
        if (tl_range_length(request->in_device) >= tl_range_length(totals->longest.in_device))
            totals->longest = *request;
    }
    return tl_run_goes_on(totals->choice->run);
}

static gboolean sum_requests(Choice *choice, guint32 disk)
{
    const TlReportRun *run = choice->run;
    g_autoptr(TlPercentiles) latencies = tl_percentiles_new();
    Totals totals;
    gint64 median = TL_UNKNOWN, p99 = TL_UNKNOWN;
    do {
        g_auto(TlDepthMeter) depth = {0};
        totals = (Totals){.choice = choice, .latencies = latencies, .depth = &depth};
        if (!tl_disks_visit(choice->disks, disk, run->query->range, add_to_totals, &totals))
            return FALSE;
    } while (!tl_percentiles_finish(latencies, &median, &p99));
    if (totals.all == 0)
        return TRUE;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    row->key = disk + 1;
    if (totals.unfinished < totals.all) {
        tl_row_place(row, run->trace, totals.longest.thread, totals.longest.in_device);
        cells[LONGEST].number = tl_range_length(totals.longest.in_device);
    }
    cells[DEVICE].text = choice->disks->names->pdata[disk];
    cells[READS].number = totals.counts[TL_REQUEST_READ];
    cells[WRITES].number = totals.counts[TL_REQUEST_WRITE];
    cells[FLUSHES].number = totals.counts[TL_REQUEST_FLUSH];
    cells[DISCARDS].number = totals.counts[TL_REQUEST_DISCARD];
    cells[READ_BYTES].number = totals.bytes[TL_REQUEST_READ];
    cells[WRITTEN_BYTES].number = totals.bytes[TL_REQUEST_WRITE];
    cells[MEDIAN].number = median;
    cells[P99].number = p99;
    cells[MAX_QUEUE].number = totals.most_at_once;
    cells[ERRORS].number = totals.errors;
    cells[UNFINISHED].number = totals.unfinished;
    cells[DISK_HOST].text = host_of(choice, disk);
    return TRUE;
}

static void fill_disks(const TlReportRun *run)
{
    fill_each_disk(run, sum_requests);
}

const TlReport tl_report_disks = {
    .name = "disks",
    .summary = N_("Each block device’s requests, bytes and latency"),
    TL_COLUMNS(disk_columns),
    .fill = fill_disks,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};
