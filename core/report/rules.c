#include "reader/config.h"
#include "report/cells.h"
#include "report/channels.h"
#include "store/summary.h"

enum { PATH, CHANNEL, POSITION, RULE, TYPE, ENABLED, EVENTS, REMARK, FILTER, EXCLUSIONS };

static const TlColumn columns[] = {
    {.name = "path", .title = N_("File"), .type = TL_COLUMN_TEXT, .is_path = TRUE, .minor = TRUE},
    {.name = "channel", .title = N_("Channel"), .type = TL_COLUMN_TEXT},
    {.name = "config_position", .title = N_("Place in .lttng"), .type = TL_COLUMN_ID},
    {.name = "rule", .title = N_("Rule"), .type = TL_COLUMN_TEXT},
    {.name = "type", .title = N_("Type"), .type = TL_COLUMN_TEXT},
    {.name = "enabled", .title = N_("Enabled"), .type = TL_COLUMN_TEXT},
    {.name = "events", .title = N_("Events"), .type = TL_COLUMN_COUNT},
    {.name = "remark", .title = N_("Remark"), .type = TL_COLUMN_TEXT},
    {.name = "filter", .title = N_("Filter"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "exclusions", .title = N_("Exclusions"), .type = TL_COLUMN_TEXT, .minor = TRUE},
};

/* The number of events of each class in the recordings that @config describes, or NULL if it
 * describes none. Recordings share classes, so this counts over the time of those recordings. */
static guint64 *count_classes(const TlReportRun *run, const TlConfigs *configs,
                              const TlConfig *config)
{
    const TlTrace *trace = run->trace;
    TlQuery query = {.range = {TL_MAX_TIME, -TL_MAX_TIME}};
    gboolean used = FALSE;
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        if (configs->of_recording[tl_catalog_channel(trace->catalog, i)->recording] != config)
            continue;
        used = TRUE;
        if (totals->events)
            query.range = (TlRange){MIN(query.range.begin, totals->first),
                                    MAX(query.range.end, totals->last + 1)};
    }
    if (!used)
        return NULL;
    guint64 *events = g_new0(guint64, trace->n_classes);
    g_autoptr(GArray) counts = tl_query_count(&query, trace, run->cancellable);
    TL_FOREACH (TlCount, count, counts)
        events[tl_trace_class(trace, count->class_id)->id] += count->events;
    return events;
}

/* Returns whether it is enabled and yet matched nothing. */
static gboolean add_rule(const TlReportRun *run, const TlConfig *config, guint position,
                         const TlRule *rule, const guint64 *events)
{
    const TlConfigChannel *channel = TL_AT(config->channels, TlConfigChannel, position);
    guint64 count = 0;
    for (guint id = 0; id < run->trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(run->trace, id);
        if (events[id] && class->channel == channel->name && tl_rule_matches(rule, class))
            count += events[id];
    }
    TlCell *cells = tl_table_add(run->table, NULL);
    cells[PATH].text = config->path;
    cells[CHANNEL].text = channel->name;
    cells[POSITION].number = position + 1;
    cells[RULE].text = rule->pattern;
    cells[TYPE].text = tl_cell_name(rule->type);
    cells[ENABLED].text = rule->enabled ? "yes" : "no";
    cells[EVENTS].number = (gint64)count;
    cells[REMARK].text = count || !rule->enabled ? NULL : "matched no event";
    cells[FILTER].text = tl_cell_name(rule->filter);
    cells[EXCLUSIONS].text = tl_cell_name(rule->exclusions);
    return cells[REMARK].text != NULL;
}

static void fill(const TlReportRun *run)
{
    const char *path = tl_arguments_text(run->query->arguments, &tl_parameter_config);
    g_autoptr(TlConfigs) configs = tl_configs_find(run->trace->catalog, path, run->error);
    guint idle = 0;
    gboolean found = FALSE;
    for (guint i = 0; configs && i < configs->all->len; i++) {
        const TlConfig *config = configs->all->pdata[i];
        g_autofree guint64 *events = count_classes(run, configs, config);
        found |= events != NULL;
        for (guint position = 0; events && position < config->channels->len; position++)
            TL_FOREACH (TlRule, rule, TL_AT(config->channels, TlConfigChannel, position)->rules)
                idle += add_rule(run, config, position, rule, events);
    }
    if (!found)
        tl_table_add_note(run->table, TRUE,
                          _("No .lttng file lies beside the trace. Save one with “lttng save "
                            "--output-path FOLDER”, or name one with --config."));
    if (idle)
        tl_table_add_note(run->table, FALSE,
                          ngettext("%u rule matched no event.", "%u rules matched no event.", idle),
                          idle);
}

const TlReport tl_report_rules = {
    .name = "rules",
    .summary = N_("The event rules of the session's .lttng file, and what each matched"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_config),
    .fill = fill,
    .ignores_range = TRUE,
    .ignores = TL_CHOICE_ALL,
};
