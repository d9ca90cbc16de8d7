/* Two views of the same delays: the worst ones, and a histogram of all. */
#include "report/latency.h"

#include "report/advice.h"
#include "report/cells.h"
#include "report/histogram.h"
#include "sync/latency.h"

#include <glib/gi18n.h>
#include <inttypes.h>

const TlParameter tl_parameter_delay_kind = {
    .name = "kind",
    .type = TL_PARAMETER_CHOICE,
    .choices = (const char *const[]){[TL_DELAY_CPU] = "cpu",
                                     [TL_DELAY_SYSCALL] = "syscall",
                                     [TL_DELAY_INTERRUPT] = "interrupt",
                                     NULL},
    .default_value = "cpu",
    .help = N_("What latency and histogram measure"),
};

const TlParameter tl_parameter_skip_idle = {
    .name = "skip-idle",
    .type = TL_PARAMETER_FLAG,
    .help = N_("Leave out the system calls that only wait for work, such as epoll_wait"),
};

enum {
    TID,
    NAME,
    CPU,
    BEGIN,
    LATENCY,
    CAUSE,
    WAKER_TID,
    WAKER_NAME,
    RAN_TID,
    RAN_NAME,
    RAN_TIME,
    PID,
    HOST
};
enum { EXPLAINED_ROWS = 1000, DEFAULT_ROWS = 10000 };

static const TlColumn columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "cpu", .title = N_("CPU"), .type = TL_COLUMN_ID},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "latency_ns", .title = N_("Latency"), .type = TL_COLUMN_DURATION, .is_cost = TRUE},
    {.name = "cause", .title = N_("Cause"), .type = TL_COLUMN_TEXT},
    {.name = "waker_tid", .title = N_("Waker’s TID"), .type = TL_COLUMN_ID},
    {.name = "waker_name", .title = N_("Waker"), .type = TL_COLUMN_TEXT},
    {.name = "ran_tid", .title = N_("Other TID"), .type = TL_COLUMN_ID},
    {.name = "ran_name", .title = N_("Ran Meanwhile"), .type = TL_COLUMN_TEXT},
    {.name = "ran_ns", .title = N_("Ran For"), .type = TL_COLUMN_DURATION},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID, .minor = TRUE},
    TL_HOST_COLUMN,
};

typedef struct {
    GArray *delays;
    guint64 most, seen;
    gint64 shortest; /* that may still be among the worst */
} Ranking;

static int compare_delays(gconstpointer first, gconstpointer second, gpointer unused)
{
    const TlRange *a = &((const TlDelay *)first)->when, *b = &((const TlDelay *)second)->when;
    int longer = TL_COMPARE(b->end - b->begin, a->end - a->begin);
    return longer ? longer : TL_COMPARE(a->begin, b->begin);
}

enum { PILES = 1 << 16 };

/* The first bits of a float, which is not negative, are in the order of its value. */
static guint pile_of(const TlDelay *delay)
{
    union {
        float value;
        guint32 bits;
    } length = {.value = (float)tl_range_length(delay->when)};
    return PILES - 1 - (length.bits >> 15);
}

/* A million are first dealt into piles of about the same length, which are quicker to sort. */
static void sort_delays(GArray *delays)
{
    if (delays->len < PILES) {
        g_array_sort_with_data(delays, compare_delays, NULL);
        return;
    }
    g_autofree guint *next = g_new0(guint, PILES + 1);
    g_autofree TlDelay *given = g_memdup2(delays->data, delays->len * sizeof *given);
    for (guint i = 0; i < delays->len; i++)
        next[pile_of(&given[i]) + 1]++;
    for (guint pile = 0; pile < PILES; pile++)
        next[pile + 1] += next[pile];
    for (guint i = 0; i < delays->len; i++)
        *TL_AT(delays, TlDelay, next[pile_of(&given[i])]++) = given[i];
    g_clear_pointer(&given, g_free);
    for (guint pile = 0, first = 0; pile < PILES; first = next[pile++])
        if (next[pile] > first)
            g_qsort_with_data(TL_AT(delays, TlDelay, first), (int)(next[pile] - first),
                              sizeof(TlDelay), compare_delays, NULL);
}

static void keep_worst(Ranking *ranking)
{
    sort_delays(ranking->delays);
    if (ranking->delays->len <= ranking->most)
        return;
    g_array_set_size(ranking->delays, ranking->most);
    ranking->shortest = tl_range_length(TL_AT(ranking->delays, TlDelay, ranking->most - 1)->when);
}

static void rank(const TlDelay *delay, gpointer data)
{
    Ranking *ranking = data;
    ranking->seen++;
    if (tl_range_length(delay->when) < ranking->shortest)
        return;
    g_array_append_vals(ranking->delays, delay, 1);
    if (ranking->delays->len / 2 > ranking->most)
        keep_worst(ranking);
}

static void add_delay(const TlReportRun *run, const TlDelay *delay, gboolean explained)
{
    const TlTrace *trace = run->trace;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, delay->thread, delay->when);
    row->lane = delay->lane;
    tl_cells_name_thread(&cells[TID], trace, delay->thread, delay->when.end);
    cells[CPU].number = tl_cell_id(tl_trace_cpu(trace, delay->lane));
    cells[BEGIN].number = tl_cell_instant(trace, delay->when.begin);
    cells[LATENCY].number = tl_range_length(delay->when);
    cells[CAUSE].text = delay->cause;
    cells[HOST].text = (guint32)delay->lane < trace->tracks->len
                           ? tl_cell_host(trace, trace->catalog->lanes[delay->lane].host)
                           : tl_cell_thread_host(trace, delay->thread);
    cells[PID].number = tl_cell_pid(trace, delay->thread);
    tl_cells_name_thread(&cells[WAKER_TID], trace, delay->waker, delay->when.begin);
    gint64 ran;
    if (explained &&
        (row->other_thread = tl_longest_on_cpu(trace, delay->lane, delay->when, &ran))) {
        tl_cells_name_thread(&cells[RAN_TID], trace, row->other_thread, delay->when.begin);
        cells[RAN_TIME].number = ran;
    }
}

static TlDelayKind kind_of(const TlReportRun *run)
{
    return tl_arguments_choice(run->query->arguments, &tl_parameter_delay_kind);
}

typedef struct {
    void (*visit)(const TlDelay *delay, gpointer data);
    gpointer data;
    guint64 n_idle;
} IdleSieve;

static void pass_unless_idle(const TlDelay *delay, gpointer data)
{
    IdleSieve *sieve = data;
    if (tl_delay_is_idle_call(delay))
        sieve->n_idle++;
    else
        sieve->visit(delay, sieve->data);
}

static void visit_delays(const TlReportRun *run, void (*visit)(const TlDelay *delay, gpointer data),
                         gpointer data)
{
    IdleSieve sieve = {.visit = visit, .data = data};
    if (kind_of(run) == TL_DELAY_SYSCALL &&
        tl_arguments_has(run->query->arguments, &tl_parameter_skip_idle))
        tl_delays_visit(run->trace, run->query, TL_DELAY_SYSCALL, pass_unless_idle, &sieve,
                        run->cancellable);
    else
        tl_delays_visit(run->trace, run->query, kind_of(run), visit, data, run->cancellable);
    if (sieve.n_idle)
        tl_table_add_note(
            run->table, FALSE,
            _("Idle waits, such as epoll_wait and sleeps, are left out: %" PRIu64 "."),
            sieve.n_idle);
}

static void advise(const TlReportRun *run)
{
    static const guint64 needs[] = {TL_SWITCH_ROLES | TL_WAKE_ROLES, TL_SYSCALL_ROLES,
                                    TL_INTERRUPT_ROLES};
    g_autofree char *advice = tl_advice_for_missing(run->trace, needs[kind_of(run)]);
    if (advice)
        tl_table_add_note(run->table, TRUE, "%s", advice);
}

static void fill_worst(const TlReportRun *run)
{
    const TlQuery *query = run->query;
    gboolean for_cpu = kind_of(run) == TL_DELAY_CPU;
    g_autoptr(GArray) delays = TL_ARRAY_NEW(TlDelay);
    Ranking ranking = {.delays = delays,
                       .most = query->most_rows ? query->most_rows
                               : for_cpu        ? G_MAXUINT
                                                : DEFAULT_ROWS};
    visit_delays(run, rank, &ranking);
    keep_worst(&ranking);
    for (guint i = 0; i < delays->len && tl_run_goes_on(run); i++)
        add_delay(run, TL_AT(delays, TlDelay, i), for_cpu && i < EXPLAINED_ROWS);
    advise(run);
    if (ranking.seen > delays->len)
        tl_table_add_note(run->table, !query->most_rows,
                          _("These are the worst %u of %" PRIu64 "."), delays->len, ranking.seen);
    if (for_cpu && delays->len > EXPLAINED_ROWS)
        tl_table_add_note(run->table, FALSE, _("Who ran meanwhile is given for the worst %d."),
                          EXPLAINED_ROWS);
}

const TlReport tl_report_latency = {
    .name = "latency",
    .summary = N_("Waits for a CPU, or another --kind of delay, longest first"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_delay_kind, &tl_parameter_skip_idle),
    .fill = fill_worst,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_CPU,
              .details = {.report = "wait-chain"}},
    .ignores = TL_CHOICE_FILTER,
    .hides_empty_columns = TRUE,
};

static void count_delay(const TlDelay *delay, gpointer counts)
{
    tl_length_counts_add(counts, delay->when, delay->thread);
}

static void fill_histogram(const TlReportRun *run)
{
    TlLengthCounts counts = {0};
    visit_delays(run, count_delay, &counts);
    tl_length_counts_fill(&counts, run);
    advise(run);
}

const TlReport tl_report_histogram = {
    .name = "histogram",
    .summary = N_("How many of those delays there are of each length"),
    TL_COLUMNS(tl_histogram_columns),
    .parameters = TL_PARAMETERS(&tl_parameter_delay_kind, &tl_parameter_skip_idle),
    .fill = fill_histogram,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD},
    .ignores = TL_CHOICE_FILTER,
    .hides_empty_columns = TRUE,
};
