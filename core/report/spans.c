/* Spans by name: how many there are, how long they take, and how often they come. */
#include "report/calls.h"
#include "report/cells.h"
#include "report/span-choice.h"
#include "series/percentiles.h"

enum {
    NAME,
    SOURCE,
    COUNT,
    UNFINISHED,
    TOTAL,
    SELF,
    MEDIAN,
    P99,
    LONGEST,
    ON_CPU,
    RUNNABLE,
    BLOCKED,
    PERIOD,
    LONGEST_PERIOD,
    UNKNOWN,
    PID,
    PROCESS,
    HOST
};

static const TlColumn columns[] = {
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "source", .title = N_("Source"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "count", .title = N_("Count"), .type = TL_COLUMN_COUNT},
    {.name = "unfinished", .title = N_("Unfinished"), .type = TL_COLUMN_COUNT},
    {.name = "total_ns", .title = N_("Total"), .type = TL_COLUMN_DURATION},
    {.name = "self_ns", .title = N_("Self"), .type = TL_COLUMN_DURATION},
    {.name = "median_ns", .title = N_("Median"), .type = TL_COLUMN_DURATION},
    {.name = "p99_ns", .title = N_("99th Percentile"), .type = TL_COLUMN_DURATION},
    {.name = "max_ns", .title = N_("Longest"), .type = TL_COLUMN_DURATION},
    {.name = "on_cpu_ns", .title = N_("On CPU"), .type = TL_COLUMN_DURATION},
    {.name = "runnable_ns", .title = N_("Runnable"), .type = TL_COLUMN_DURATION},
    {.name = "blocked_ns", .title = N_("Blocked"), .type = TL_COLUMN_DURATION},
    {.name = "period_ns", .title = N_("Period"), .type = TL_COLUMN_DURATION},
    {.name = "max_period_ns",
     .title = N_("Longest Period"),
     .type = TL_COLUMN_DURATION,
     .minor = TRUE},
    {.name = "unknown_ns", .title = N_("Unknown"), .type = TL_COLUMN_DURATION, .minor = TRUE},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "process", .title = N_("Process"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

/* A median and a 99th percentile, which may need the same values more than once. */
typedef struct {
    TlPercentiles *counted; /* NULL once the results are known */
    gint64 median, p99;
} Percentiles;

/* The spans of one name, and with --by process of one process. */
typedef struct {
    guint32 name, process;
    gint64 count, unfinished, total_ns, self_ns, longest_period;
    TlSpanInstance longest;
    TlSpanStates states;
    gboolean has_states;
    Percentiles lengths, periods;
    gint64 last_begin;
} Group;

typedef struct {
    TlSpanChoice *choice;
    gboolean by_process;
    GArray *groups;         /* Group */
    GHashTable *of_process; /* for the present name: the index of each one's group, plus 1 */
    gboolean is_first_pass;
} Summary;

static Group *group_of(Summary *summary, const TlSpanInstance *span)
{
    const TlTrace *trace = summary->choice->run->trace;
    guint32 process = summary->by_process ? tl_trace_thread(trace, span->thread)->process : 0;
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(summary->of_process, GUINT_TO_POINTER(process)));
    if (!place) {
        TL_APPEND(summary->groups, Group, .name = span->name, .process = process, .longest = *span,
                  .longest_period = TL_UNKNOWN, .lengths.counted = tl_percentiles_new(),
                  .periods.counted = tl_percentiles_new(), .last_begin = TL_UNKNOWN);
        place = summary->groups->len;
        g_hash_table_insert(summary->of_process, GUINT_TO_POINTER(process),
                            GUINT_TO_POINTER(place));
    }
    return TL_AT(summary->groups, Group, place - 1);
}

static void add_to_sums(Group *group, const TlSpanInstance *span, TlStateMeter *meter)
{
    if (span->unfinished) {
        group->unfinished++;
        return;
    }
    gint64 length = tl_range_length(span->when);
    if (!group->count++ || length > tl_range_length(group->longest.when))
        group->longest = *span;
    group->total_ns += length;
    group->self_ns += MAX(length - span->children_ns, 0);
    TlSpanStates states = {.unknown_ns = length};
    group->has_states |= tl_state_meter_measure(meter, span, &states);
    group->states.on_cpu_ns += states.on_cpu_ns;
    group->states.runnable_ns += states.runnable_ns;
    group->states.blocked_ns += states.blocked_ns;
    group->states.unknown_ns += states.unknown_ns;
}

static gboolean add_span(const TlSpanInstance *span, gpointer data)
{
    Summary *summary = data;
    if (!tl_span_choice_has(summary->choice, span))
        return TRUE;
    Group *group = group_of(summary, span);
    if (summary->is_first_pass)
        add_to_sums(group, span, summary->choice->meter);
    if (!span->unfinished && group->lengths.counted)
        tl_percentiles_add(group->lengths.counted, tl_range_length(span->when));
    if (group->last_begin != TL_UNKNOWN && group->periods.counted) {
        gint64 period = span->when.begin - group->last_begin;
        tl_percentiles_add(group->periods.counted, period);
        group->longest_period = MAX(group->longest_period, period);
    }
    group->last_begin = span->when.begin;
    return tl_run_goes_on(summary->choice->run);
}

/* FALSE if it needs the values again. */
static gboolean finish(Percentiles *percentiles, gboolean give_up)
{
    if (percentiles->counted &&
        (give_up ||
         tl_percentiles_finish(percentiles->counted, &percentiles->median, &percentiles->p99)))
        g_clear_pointer(&percentiles->counted, tl_percentiles_free);
    return !percentiles->counted;
}

static void summarize_name(Summary *summary, guint32 name)
{
    const TlReportRun *run = summary->choice->run;
    guint first = summary->groups->len;
    g_hash_table_remove_all(summary->of_process);
    summary->is_first_pass = TRUE;
    for (gboolean done = FALSE; !done; summary->is_first_pass = FALSE) {
        gboolean stopped = !tl_span_set_visit_name(summary->choice->set, name, run->query->range,
                                                   add_span, summary);
        done = TRUE;
        for (guint i = first; i < summary->groups->len; i++) {
            Group *group = TL_AT(summary->groups, Group, i);
            group->last_begin = TL_UNKNOWN;
            done &= finish(&group->lengths, stopped);
            done &= finish(&group->periods, stopped);
        }
    }
}

static void add_row(const Summary *summary, const Group *group)
{
    const TlReportRun *run = summary->choice->run;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place_span(row, run->trace, &group->longest);
    row->key = (guint64)group->process << 32 | group->name;
    cells[NAME].text = tl_span_set_name(summary->choice->set, group->name);
    cells[SOURCE].text = tl_span_set_source(summary->choice->set, group->name);
    cells[COUNT].number = group->count;
    cells[UNFINISHED].number = group->unfinished;
    if (group->count) {
        cells[TOTAL].number = group->total_ns;
        cells[SELF].number = group->self_ns;
        cells[MEDIAN].number = group->lengths.median;
        cells[P99].number = group->lengths.p99;
        cells[LONGEST].number = tl_range_length(group->longest.when);
    }
    if (group->has_states) {
        tl_cells_span_states(&cells[ON_CPU], &group->states);
        cells[UNKNOWN].number = group->states.unknown_ns;
    }
    cells[PERIOD].number = group->periods.median;
    cells[LONGEST_PERIOD].number = group->longest_period;
    if (group->process) {
        const TlProcess *process = tl_trace_process(run->trace, group->process);
        cells[PID].number = tl_cell_id(process->pid);
        cells[PROCESS].text = tl_cell_name(tl_process_name(run->trace, process));
        cells[HOST].text = tl_cell_host(run->trace, process->host);
    }
}

static int compare_totals(gconstpointer first, gconstpointer second)
{
    return TL_COMPARE(((const Group *)second)->total_ns, ((const Group *)first)->total_ns);
}

static void fill(const TlReportRun *run)
{
    g_autoptr(TlSpanChoice) choice = tl_span_choice_new(run);
    if (!choice)
        return;
    g_autoptr(GArray) groups = TL_ARRAY_NEW(Group);
    g_autoptr(GHashTable) of_process = g_hash_table_new(NULL, NULL);
    Summary summary = {
        .choice = choice,
        .by_process = tl_arguments_has(run->query->arguments, &tl_parameter_by_process),
        .groups = groups,
        .of_process = of_process,
    };
    for (guint32 name = 0; name < choice->set->names->len && tl_run_goes_on(run); name++)
        if (choice->names[name])
            summarize_name(&summary, name);
    g_array_sort(groups, compare_totals);
    for (guint i = 0; i < groups->len && tl_run_goes_on(run); i++)
        add_row(&summary, TL_AT(groups, Group, i));
}

const TlReport tl_report_spans = {
    .name = "spans",
    .summary = N_("The program's own work by name: time, percentiles and period"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(TL_SPAN_PARAMETERS, &tl_parameter_by_process),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_SPAN,
              .only_when_activated = TRUE,
              .details = {.report = "span-list",
                          .parameter = &tl_parameter_span,
                          .column = "name"}},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No span begins in this range."),
    .hides_empty_columns = TRUE,
};
