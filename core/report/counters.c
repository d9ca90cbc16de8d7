#include "report/counters.h"

#include "base/text.h"
#include "counters/list.h"
#include "counters/plot.h"
#include "report/cells.h"

#include <inttypes.h>

static const TlParameter counter_parameter = {
    .name = "counter",
    .type = TL_PARAMETER_LIST,
    .placeholder = N_("NAME"),
    .help = N_("Only the counters of this name; repeatable"),
};

/* Names and rules in turn. It is no option: the window and the HTML report give it. */
static const TlParameter saved_plots = {.name = "saved-plot", .type = TL_PARAMETER_LIST};

void tl_arguments_add_saved_plot(TlArguments **arguments, const char *name, const char *rule)
{
    tl_arguments_append(arguments, &saved_plots, name);
    tl_arguments_append(arguments, &saved_plots, rule);
}

static gboolean is_wanted(char **names, const char *name)
{
    return !names || g_strv_contains((const char *const *)names, name);
}

static gboolean add_automatic(const TlReportRun *run, TlCounterList *list, char **names)
{
    const TlQuery *query = run->query;
    if (query->filter)
        tl_table_add_note(run->table, TRUE, _("--filter narrows counters only with --plot."));
    g_auto(GStrv) saved = tl_arguments_list(query->arguments, &saved_plots);
    for (char **plot = saved; plot && plot[0] && plot[1]; plot += 2)
        if (!tl_counter_list_add_saved(list, run->trace, plot[0], plot[1], run->cancellable,
                                       run->error))
            return FALSE;
    gboolean wants_runnable = is_wanted(names, tl_counter_kind_name(TL_COUNTER_RUNNABLE)) &&
                              !query->pids && !query->tids && !query->cpus;
    return tl_counter_list_add_recorded(list, run->trace, run->cancellable, run->error) &&
           tl_counter_list_add_disks(list, run->trace, run->cancellable, run->error) &&
           (!wants_runnable ||
            tl_counter_list_add_runnable(list, run->trace, run->cancellable, run->error));
}

static void keep_named(const TlReportRun *run, GArray *counters, char **names)
{
    guint kept = 0;
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    TL_FOREACH (TlCounterInfo, counter, counters)
        if (is_wanted(names, counter->name)) {
            g_hash_table_add(found, (gpointer)counter->name);
            *TL_AT(counters, TlCounterInfo, kept++) = *counter;
        }
    g_array_set_size(counters, kept);
    for (char **name = names; name && *name; name++)
        if (!g_hash_table_contains(found, *name))
            tl_table_add_note(run->table, TRUE, _("No counter is called “%s”."),
                              tl_intern(*name, -1));
}

/* NULL on error. */
static TlCounterList *choose_counters(const TlReportRun *run)
{
    const TlQuery *query = run->query;
    g_autoptr(TlCounterList) list = tl_counter_list_new();
    g_auto(GStrv) names = tl_arguments_list(query->arguments, &counter_parameter);
    const char *field = tl_arguments_text(query->arguments, &tl_parameter_plot);
    if (field ? !tl_counter_list_add_plot(list, run->trace, query, field, run->cancellable,
                                          run->error)
              : !add_automatic(run, list, names))
        return NULL;
    tl_counter_list_narrow(list, run->trace, query);
    keep_named(run, list->counters, names);
    return g_steal_pointer(&list);
}

/* Both reports begin with these columns. */
enum { NAME, CPU, PID };

static TlCell *add_row(const TlReportRun *run, const TlCounterInfo *counter, TlRow **row)
{
    TlCell *cells = tl_table_add(run->table, row);
    (*row)->process = counter->subject.process;
    (*row)->key = counter->id;
    (*row)->lane = counter->lane;
    if (counter->subject.process)
        (*row)->thread = tl_trace_process(run->trace, counter->subject.process)->leader;
    cells[NAME].text = counter->name;
    cells[CPU].number = tl_cell_id(counter->subject.cpu);
    cells[PID].number = tl_cell_id(counter->subject.pid);
    return cells;
}

enum { UNIT = PID + 1, SAMPLES, MINIMUM, MAXIMUM, MEAN, LAST, PROCESS, HOST };

static const TlColumn summary_columns[] = {
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "unit", .title = N_("Unit"), .type = TL_COLUMN_TEXT},
    {.name = "samples", .title = N_("Samples"), .type = TL_COLUMN_COUNT},
    {.name = "min", .title = N_("Minimum"), .type = TL_COLUMN_REAL},
    {.name = "max", .title = N_("Maximum"), .type = TL_COLUMN_REAL},
    {.name = "mean", .title = N_("Mean"), .type = TL_COLUMN_REAL},
    {.name = "last", .title = N_("Last"), .type = TL_COLUMN_REAL},
    {.name = "process", .title = N_("Process"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static void fill_summaries(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlCounterList) list = choose_counters(run);
    for (guint i = 0; list && i < list->counters->len && tl_run_goes_on(run); i++) {
        const TlCounterInfo *counter = TL_AT(list->counters, TlCounterInfo, i);
        TlCounterTotals totals = tl_counters_totals(
            counter->values, counter->owner,
            tl_range_clip(run->query->range, tl_trace_everything(trace)), trace->end);
        if (isnan(totals.last))
            continue;
        TlRow *row;
        TlCell *cells = add_row(run, counter, &row);
        cells[UNIT].text = tl_counter_unit_name(counter->unit);
        cells[SAMPLES].number = (gint64)totals.samples;
        cells[MINIMUM] = tl_cell_real(totals.bounds.min);
        cells[MAXIMUM] = tl_cell_real(totals.bounds.max);
        cells[MEAN] = tl_cell_real(totals.mean);
        cells[LAST] = tl_cell_real(totals.last);
        if (row->process)
            cells[PROCESS].text =
                tl_cell_name(tl_process_name(trace, tl_trace_process(trace, row->process)));
        cells[HOST].text = tl_cell_host(trace, counter->subject.host);
    }
}

const TlReport tl_report_counters = {
    .name = "counters",
    .summary = N_("Each counter’s least, greatest and mean value"),
    TL_COLUMNS(summary_columns),
    .parameters = TL_PARAMETERS(&counter_parameter, &tl_parameter_plot),
    .fill = fill_summaries,
    .leads = {.to = TL_LEADS_TO_COUNTER},
    .when_empty = N_("No counter has a value here. To make one, right-click an event, "
                     "and choose Plot."),
    .hides_empty_columns = TRUE,
};

enum { TIME = PID + 1, VALUE, VALUE_HOST };

static const TlColumn value_columns[] = {
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "time_ns", .title = N_("Time"), .type = TL_COLUMN_INSTANT},
    {.name = "value", .title = N_("Value"), .type = TL_COLUMN_REAL},
    TL_HOST_COLUMN,
};

typedef struct {
    const TlReportRun *run;
    const TlCounterInfo *counter;
    guint64 n_rows;
} Listing;

static gboolean add_value(TlCounterPoint point, gpointer data)
{
    Listing *listing = data;
    const TlReportRun *run = listing->run;
    if (isnan(point.value))
        return TRUE;
    if (run->query->most_rows && listing->n_rows++ == run->query->most_rows) {
        tl_table_add_note(
            run->table, FALSE,
            _("These are the first %" PRIu64 " samples. Select a shorter range for others."),
            run->query->most_rows);
        return FALSE;
    }
    TlRow *row;
    TlCell *cells = add_row(run, listing->counter, &row);
    row->when = (TlRange){.begin = point.time, .end = point.time};
    cells[TIME].number = tl_cell_instant(run->trace, point.time);
    cells[VALUE] = tl_cell_real(point.value);
    cells[VALUE_HOST].text = tl_cell_host(run->trace, listing->counter->subject.host);
    return tl_run_goes_on(run);
}

static void fill_values(const TlReportRun *run)
{
    g_autoptr(TlCounterList) list = choose_counters(run);
    Listing listing = {.run = run};
    for (guint i = 0; list && i < list->counters->len; i++) {
        listing.counter = TL_AT(list->counters, TlCounterInfo, i);
        if (!tl_counters_visit(listing.counter->values, listing.counter->owner, run->query->range,
                               add_value, &listing))
            return;
    }
}

const TlReport tl_report_counter_values = {
    .name = "counter-values",
    .summary = N_("Each sample of each counter"),
    TL_COLUMNS(value_columns),
    .parameters = TL_PARAMETERS(&counter_parameter, &tl_parameter_plot),
    .fill = fill_values,
    .narrows = {.time = "time_ns"},
    .leads = {.to = TL_LEADS_TO_COUNTER | TL_LEADS_TO_INSTANT},
};
