#include "report/events.h"

#include "report/cells.h"

enum { TIME, CPU, CHANNEL, TID, PID, COMM, EVENT, FIELDS, HOST };

static const TlColumn columns[] = {
    {.name = "time_ns", .title = N_("Time"), .type = TL_COLUMN_INSTANT},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "channel", .title = N_("Channel"), .type = TL_COLUMN_TEXT},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "comm", .title = N_("Thread"), .type = TL_COLUMN_TEXT},
    {.name = "event", .title = N_("Event"), .type = TL_COLUMN_TEXT},
    {.name = "fields", .title = N_("Fields"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

void tl_report_add_event(TlTable *table, const TlTrace *trace, const TlEvent *event,
                         TlPayload payload)
{
    const TlClass *class = tl_trace_class(trace, event->class_id);
    const TlActor *actor = tl_trace_actor(trace, event->actor);
    TlRow *row;
    TlCell *cells = tl_table_add(table, &row);
    *row = (TlRow){.thread = actor->thread,
                   .process = tl_trace_thread(trace, actor->thread)->process,
                   .lane = event->lane,
                   .when = {event->time, event->time},
                   .key = row->key};
    g_autoptr(GString) fields = g_string_sized_new(256);
    tl_append_fields(fields, class, payload, TRUE);
    cells[TIME].number = tl_cell_instant(trace, event->time);
    cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, event->lane));
    cells[CHANNEL].text = tl_cell_name(class->channel);
    cells[TID].number = tl_cell_id(actor->tid);
    cells[PID].number = tl_cell_pid(trace, actor->thread);
    cells[COMM].text = tl_cell_name(actor->name);
    cells[EVENT].text = class->name;
    cells[FIELDS].text = tl_table_text(table, fields->str);
    cells[HOST].text = tl_cell_host(trace, trace->catalog->lanes[event->lane].host);
}

static gboolean add_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    const TlReportRun *run = data;
    tl_report_add_event(run->table, run->trace, event, payload);
    return !run->table->stopped;
}

static void fill(const TlReportRun *run)
{
    tl_query_visit(run->query, run->trace, add_event, (gpointer)run, run->cancellable);
}

const TlReport tl_report_events = {
    .name = "events",
    .summary = N_("Every event with its fields"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_INSTANT | TL_LEADS_TO_THREAD | TL_LEADS_TO_CPU},
    .narrows = {.time = "time_ns", .by_thread = TRUE, .by_cpu = TRUE, .event = "event"},
};
