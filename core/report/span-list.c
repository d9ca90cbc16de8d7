/* Single spans, and a histogram of their lengths. */
#include "report/span-list.h"

#include "report/cells.h"
#include "report/histogram.h"
#include "report/span-choice.h"

#include <inttypes.h>

const TlParameter tl_parameter_slowest = {
    .name = "slowest",
    .type = TL_PARAMETER_FLAG,
    .help = N_("List only the slowest spans, slowest first"),
};

enum { DEFAULT_SLOWEST = 1000 };

enum {
    NAME,
    PID,
    TID,
    DEPTH,
    BEGIN,
    DURATION,
    ON_CPU,
    RUNNABLE,
    BLOCKED,
    UNKNOWN,
    SELF,
    NUMBER,
    THREAD,
    UNFINISHED,
    HOST
};

static const TlColumn columns[] = {
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID, .minor = TRUE},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "depth", .title = N_("Depth"), .type = TL_COLUMN_ID, .minor = TRUE},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION, .is_cost = TRUE},
    {.name = "on_cpu_ns", .title = N_("On CPU"), .type = TL_COLUMN_DURATION},
    {.name = "runnable_ns", .title = N_("Runnable"), .type = TL_COLUMN_DURATION},
    {.name = "blocked_ns", .title = N_("Blocked"), .type = TL_COLUMN_DURATION},
    {.name = "unknown_ns", .title = N_("Unknown"), .type = TL_COLUMN_DURATION, .minor = TRUE},
    {.name = "self_ns", .title = N_("Self"), .type = TL_COLUMN_DURATION, .minor = TRUE},
    {.name = "number", .title = N_("Number"), .type = TL_COLUMN_ID},
    {.name = "thread", .title = N_("Thread"), .type = TL_COLUMN_TEXT},
    {.name = "unfinished", .title = N_("Unfinished"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

typedef struct {
    TlSpanInstance span;
    guint64 number; /* among those of its name, from 0 */
} Numbered;

typedef struct {
    TlSpanChoice *choice;
    gint64 *next_numbers; /* by name; TL_UNKNOWN before its first */

    /* For --slowest. */
    GArray *slowest; /* Numbered */
    guint64 most, seen;
    gint64 shortest; /* that may still be among them */
} Lister;

static void add_row(const TlSpanChoice *choice, const Numbered *numbered)
{
    const TlTrace *trace = choice->run->trace;
    const TlSpanInstance *span = &numbered->span;
    TlRow *row;
    TlCell *cells = tl_table_add(choice->run->table, &row);
    tl_row_place_span(row, trace, span);
    cells[NAME].text = tl_span_set_name(choice->set, span->name);
    cells[DEPTH].number = span->is_async ? 0 : span->level;
    cells[BEGIN].number = tl_cell_instant(trace, span->when.begin);
    cells[NUMBER].number = (gint64)numbered->number;
    if (span->thread) {
        const TlThread *thread = tl_trace_thread(trace, span->thread);
        cells[PID].number = tl_cell_pid(trace, span->thread);
        cells[TID].number = tl_cell_id(tl_thread_actor_at(trace, thread, span->when.begin)->tid);
        cells[THREAD].text = tl_cell_name(thread->name);
        cells[HOST].text = tl_cell_host(trace, thread->host);
    }
    if (span->unfinished) {
        cells[UNFINISHED].text = "unfinished";
        return;
    }
    cells[DURATION].number = tl_range_length(span->when);
    cells[SELF].number = MAX(tl_range_length(span->when) - span->children_ns, 0);
    TlSpanStates states;
    if (tl_state_meter_measure(choice->meter, span, &states)) {
        tl_cells_span_states(&cells[ON_CPU], &states);
        cells[UNKNOWN].number = states.unknown_ns;
    }
}

/* An unfinished span ranks by the time for which it is known to go on. */
static int compare_lengths(gconstpointer first, gconstpointer second)
{
    TlRange a = ((const Numbered *)first)->span.when, b = ((const Numbered *)second)->span.when;
    return TL_COMPARE(tl_range_length(b), tl_range_length(a)) ?: TL_COMPARE(a.begin, b.begin);
}

static void trim_slowest(Lister *lister)
{
    g_array_sort(lister->slowest, compare_lengths);
    if (lister->slowest->len <= lister->most)
        return;
    g_array_set_size(lister->slowest, lister->most);
    lister->shortest =
        tl_range_length(TL_AT(lister->slowest, Numbered, lister->most - 1)->span.when);
}

static void rank(Lister *lister, const Numbered *numbered)
{
    lister->seen++;
    if (tl_range_length(numbered->span.when) < lister->shortest)
        return;
    g_array_append_vals(lister->slowest, numbered, 1);
    if (lister->slowest->len / 2 > lister->most)
        trim_slowest(lister);
}

static gboolean list_span(const TlSpanInstance *span, gpointer data)
{
    Lister *lister = data;
    const TlSpanChoice *choice = lister->choice;
    if (span->when.begin < choice->run->query->range.begin)
        return TRUE;
    gint64 *next = &lister->next_numbers[span->name];
    if (*next == TL_UNKNOWN)
        *next = (gint64)tl_span_set_count_before(choice->set, span->name, span->when.begin);
    Numbered numbered = {.span = *span, .number = (guint64)(*next)++};
    if (!tl_span_choice_has(choice, span))
        return TRUE;
    if (lister->slowest)
        rank(lister, &numbered);
    else
        add_row(choice, &numbered);
    return tl_run_goes_on(choice->run);
}

static void fill_list(const TlReportRun *run)
{
    g_autoptr(TlSpanChoice) choice = tl_span_choice_new(run);
    if (!choice)
        return;
    g_autofree gint64 *next_numbers = g_new(gint64, choice->set->names->len + 1);
    for (guint name = 0; name < choice->set->names->len; name++)
        next_numbers[name] = TL_UNKNOWN;
    g_autoptr(GArray) slowest = tl_arguments_has(run->query->arguments, &tl_parameter_slowest)
                                    ? TL_ARRAY_NEW(Numbered)
                                    : NULL;
    Lister lister = {.choice = choice,
                     .next_numbers = next_numbers,
                     .slowest = slowest,
                     .most = run->query->most_rows ?: DEFAULT_SLOWEST};
    tl_span_set_visit(choice->set, choice->names, run->query->range, list_span, &lister);
    if (!slowest)
        return;
    trim_slowest(&lister);
    for (guint i = 0; i < slowest->len && tl_run_goes_on(run); i++)
        add_row(choice, TL_AT(slowest, Numbered, i));
    if (lister.seen > slowest->len)
        tl_table_add_note(run->table, FALSE, _("These are the slowest %u of %" PRIu64 "."),
                          slowest->len, lister.seen);
}

const TlReport tl_report_span_list = {
    .name = "span-list",
    .summary = N_("Each span, with its time on a CPU, runnable and blocked"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(TL_SPAN_PARAMETERS, &tl_parameter_slowest),
    .fill = fill_list,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_SPAN,
              .details.report = "wait-summary"},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No such span begins in this range."),
    .hides_empty_columns = TRUE,
};

typedef struct {
    const TlSpanChoice *choice;
    TlLengthCounts counts;
} Counter;

static gboolean count_span(const TlSpanInstance *span, gpointer data)
{
    Counter *counter = data;
    if (!span->unfinished && tl_span_choice_has(counter->choice, span))
        tl_length_counts_add(&counter->counts, span->when, span->thread);
    return tl_run_goes_on(counter->choice->run);
}

static void fill_histogram(const TlReportRun *run)
{
    g_autoptr(TlSpanChoice) choice = tl_span_choice_new(run);
    if (!choice)
        return;
    Counter counter = {.choice = choice};
    tl_span_set_visit(choice->set, choice->names, run->query->range, count_span, &counter);
    tl_length_counts_fill(&counter.counts, run);
}

const TlReport tl_report_span_histogram = {
    .name = "span-histogram",
    .summary = N_("How many of those spans there are of each length"),
    TL_COLUMNS(tl_histogram_columns),
    .parameters = TL_PARAMETERS(TL_SPAN_PARAMETERS),
    .fill = fill_histogram,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .hides_empty_columns = TRUE,
};
