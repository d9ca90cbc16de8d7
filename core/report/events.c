#include "report/events.h"

#include "report/cells.h"

enum { TIME, CPU, CHANNEL, TID, PID, COMM, EVENT, FIELDS, HOST };

static const TlColumn columns[] = {
    {"time_ns", N_("Time"), TL_COLUMN_INSTANT},
    {"cpu", N_("CPU"), TL_COLUMN_ID},
    {"channel", N_("Channel"), TL_COLUMN_TEXT},
    {"tid", N_("TID"), TL_COLUMN_ID},
    {"pid", N_("PID"), TL_COLUMN_ID},
    {"comm", N_("Thread"), TL_COLUMN_TEXT},
    {"event", N_("Event"), TL_COLUMN_TEXT},
    {"fields", N_("Fields"), TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

void tl_report_add_event(TlTable *table, const TlTrace *trace, const TlEvent *event,
                         TlPayload payload)
{
    const TlClass *class = tl_trace_class(trace, event->class_id);
    const TlActor *actor = tl_trace_actor(trace, event->actor);
    TlRow *row;
    TlCell *cells = tl_table_add(table, &row);
    *row = (TlRow){0,
                   actor->thread,
                   tl_trace_thread(trace, actor->thread)->process,
                   event->lane,
                   {event->time, event->time},
                   row->key};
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
};
