#include "report/channels.h"

#include "reader/config.h"
#include "report/cells.h"

const TlParameter tl_parameter_config = {
    .name = "config",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("FILE"),
    .help = N_("The session's .lttng file"),
};

enum { PATH, CHANNEL, STREAM, EVENTS, LOST, POSITION, DOMAIN, NAME_EVENTS, HOST };

static const TlColumn columns[] = {
    {.name = "path", .title = N_("Trace"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "channel", .title = N_("Channel"), .type = TL_COLUMN_TEXT},
    {.name = "stream_id", .title = N_("Stream ID"), .type = TL_COLUMN_ID},
    {.name = "events", .title = N_("Events"), .type = TL_COLUMN_COUNT},
    {.name = "lost_events", .title = N_("Lost"), .type = TL_COLUMN_COUNT},
    {.name = "config_position", .title = N_("Place in .lttng"), .type = TL_COLUMN_ID},
    {.name = "domain", .title = N_("Domain"), .type = TL_COLUMN_TEXT},
    {.name = "events_all_traces",
     .title = N_("In All Traces"),
     .type = TL_COLUMN_COUNT,
     .minor = TRUE},
    TL_HOST_COLUMN,
};

typedef struct {
    guint index, position;
    guint group; /* the position of the first channel of its name */
    const char *name;
} Listed;

/* Channels of one name stay together, in the order of the first configuration that has them. */
static int compare_listed(gconstpointer first, gconstpointer second)
{
    const Listed *a = first, *b = second;
    return a->group != b->group ? TL_COMPARE(a->group - 1, b->group - 1)
                                : strverscmp(a->name, b->name);
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    const TlCatalog *catalog = trace->catalog;
    const char *path = tl_arguments_text(run->query->arguments, &tl_parameter_config);
    g_autoptr(TlConfigs) configs = tl_configs_find(catalog, path, run->error);
    if (!configs)
        return;
    g_autoptr(GArray) listed = TL_ARRAY_NEW(Listed);
    g_autoptr(GHashTable) first_of_name = g_hash_table_new(NULL, NULL);
    g_autofree guint64 *name_events = g_new0(guint64, trace->channels->len + 1);
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannel *channel = tl_catalog_channel(catalog, i);
        guint position =
            tl_config_position(configs->of_recording[channel->recording], catalog, channel);
        if (!g_hash_table_contains(first_of_name, channel->name))
            g_hash_table_insert(first_of_name, (gpointer)channel->name, GUINT_TO_POINTER(i));
        guint first = GPOINTER_TO_UINT(g_hash_table_lookup(first_of_name, channel->name));
        guint group = first < i ? TL_AT(listed, Listed, first)->group : position;
        name_events[first] += TL_AT(trace->channels, TlChannelTotals, i)->events;
        TL_APPEND(listed, Listed, .index = i, .position = position, .group = group,
                  .name = channel->name);
    }
    g_array_sort(listed, compare_listed);
    TL_FOREACH (Listed, item, listed) {
        const TlChannel *channel = tl_catalog_channel(catalog, item->index);
        const TlRecording *recording = tl_catalog_recording(catalog, channel->recording);
        if (!tl_query_has_host(run->query, trace, recording->host))
            continue;
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, item->index);
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        if (totals->events)
            row->when = (TlRange){totals->first, totals->last};
        cells[PATH].text = recording->path;
        cells[CHANNEL].text = tl_cell_name(channel->name);
        cells[STREAM].number = tl_cell_id(channel->stream_id);
        cells[EVENTS].number = (gint64)totals->events;
        cells[LOST].number = (gint64)totals->lost_events;
        cells[POSITION].number = item->position ? item->position : TL_UNKNOWN;
        cells[DOMAIN].text = tl_cell_name(recording->domain);
        cells[NAME_EVENTS].number = (gint64)
            name_events[GPOINTER_TO_UINT(g_hash_table_lookup(first_of_name, channel->name))];
        cells[HOST].text = tl_cell_host(trace, recording->host);
    }
}

const TlReport tl_report_channels = {
    .name = "channels",
    .summary = N_("Each trace's channels, by name"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_config),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE, .only_when_activated = TRUE},
    .ignores_range = TRUE,
    .ignores = TL_CHOICE_ALL,
};
