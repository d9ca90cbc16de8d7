#include "report/cells.h"

enum { PATH, FORMAT, EVENTS, LOST, CPUS, START, DURATION, START_UTC, READER, HOST };

static const TlColumn columns[] = {
    {.name = "path", .title = N_("Path"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "format", .title = N_("Format"), .type = TL_COLUMN_TEXT},
    {.name = "events", .title = N_("Events"), .type = TL_COLUMN_COUNT},
    {.name = "lost_events", .title = N_("Lost"), .type = TL_COLUMN_COUNT},
    {.name = "cpus", .title = N_("CPUs"), .type = TL_COLUMN_COUNT},
    {.name = "start", .title = N_("Start"), .type = TL_COLUMN_TEXT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    {.name = "start_utc", .title = N_("Date"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "reader", .title = N_("Reader"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static TlChannelTotals totals_of(const TlTrace *trace, guint recording)
{
    TlChannelTotals all = {.first = TL_MAX_TIME, .last = -TL_MAX_TIME};
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        if (tl_catalog_channel(trace->catalog, i)->recording != recording)
            continue;
        all.events += totals->events;
        all.lost_events += totals->lost_events;
        if (totals->events) {
            all.first = MIN(all.first, totals->first);
            all.last = MAX(all.last, totals->last);
        }
    }
    return all;
}

static gint64 count_cpus(const TlTrace *trace, guint host)
{
    gint64 count = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        count += trace->catalog->lanes[lane].host == host && tl_trace_cpu(trace, lane) >= 0;
    return count ? count : TL_UNKNOWN;
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    for (guint i = 0; i < trace->catalog->recordings->len; i++) {
        const TlRecording *recording = tl_catalog_recording(trace->catalog, i);
        if (!tl_query_has_host(run->query, trace, recording->host))
            continue;
        TlChannelTotals totals = totals_of(trace, i);
        TlCell *cells = tl_table_add(run->table, NULL);
        cells[PATH].text = recording->path;
        cells[FORMAT].text = recording->format;
        cells[EVENTS].number = (gint64)totals.events;
        cells[LOST].number = (gint64)totals.lost_events;
        cells[CPUS].number = count_cpus(trace, recording->host);
        cells[READER].text = recording->reader;
        cells[HOST].text = tl_cell_host(trace, recording->host);
        if (!totals.events)
            continue;
        gint64 offset = tl_catalog_host(trace->catalog, recording->host)->clock_offset;
        cells[START].text = tl_table_text(run->table, tl_seconds_text(totals.first - offset).text);
        cells[DURATION].number = totals.last - totals.first;
        g_autoptr(GDateTime) date =
            offset ? g_date_time_new_from_unix_utc(totals.first / TL_SECOND) : NULL;
        g_autofree char *text = date ? g_date_time_format_iso8601(date) : NULL;
        cells[START_UTC].text = tl_table_text(run->table, text);
    }
}

const TlReport tl_report_info = {
    .name = "info",
    .summary = N_("Each trace's format, size and duration"),
    TL_COLUMNS(columns),
    .fill = fill,
    .ignores_range = TRUE,
    .ignores = TL_CHOICE_ALL,
};
