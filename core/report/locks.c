#include "sync/locks.h"
#include "report/advice.h"
#include "report/cells.h"
#include "sync/beginnings.h"

enum {
    ADDRESS,
    SYMBOL,
    KIND,
    PID,
    PROCESS,
    WAITS,
    WAIT,
    MEDIAN,
    P99,
    LONGEST,
    WAITERS,
    HOLD,
    UNFINISHED,
    UNFINISHED_TIME,
    WAKERS,
    HOST
};

static const TlColumn columns[] = {
    {"address", N_("Address"), TL_COLUMN_ADDRESS},
    {"symbol", N_("Variable"), TL_COLUMN_TEXT},
    {"kind", N_("Kind"), TL_COLUMN_TEXT},
    {"pid", N_("PID"), TL_COLUMN_ID},
    {"name", N_("Process"), TL_COLUMN_TEXT},
    {"waits", N_("Waits"), TL_COLUMN_COUNT},
    {"wait_ns", N_("Waiting"), TL_COLUMN_DURATION},
    {"median_wait_ns", N_("Median"), TL_COLUMN_DURATION},
    {"p99_wait_ns", N_("99th Percentile"), TL_COLUMN_DURATION},
    {"max_wait_ns", N_("Longest"), TL_COLUMN_DURATION},
    {"waiters", N_("Waiters"), TL_COLUMN_COUNT},
    {"hold_ns", N_("Held"), TL_COLUMN_DURATION},
    {"unfinished", N_("Unfinished"), TL_COLUMN_COUNT, TRUE},
    {"unfinished_ns", N_("Unfinished Time"), TL_COLUMN_DURATION, TRUE},
    {"wakers", N_("Woken By"), TL_COLUMN_TEXT, .is_list = TRUE},
    TL_HOST_COLUMN,
};

typedef struct {
    guint32 lock, tier;
    gint64 waits, wait_ns, median, p99, waiters, hold_ns, holds, unfinished, unfinished_ns;
    const TlLockSpan *longest;
    TlRange longest_when;
    const char *wakers;
} Totals;

typedef struct {
    guint32 thread, count;
} Waker;

typedef struct {
    const TlReportRun *run;
    const TlLocks *locks;
    const guint8 *threads;
    const GArray *beginnings; /* or NULL for all */
    GArray *lengths, *wakers;
    GStringChunk *texts;
    guint32 *last_waited; /* by thread: the lock, plus 1 */
    guint32 *wake_counts; /* by thread */
} Summing;

static gboolean chooses(const Summing *summing, const TlLockSpan *span, TlRange *when)
{
    TlRange range = summing->run->query->range;
    *when = tl_range_clip(span->when, range);
    return summing->threads[span->thread] &&
           (!summing->beginnings || tl_beginnings_have(summing->beginnings, span)) &&
           (tl_range_length(*when) || tl_range_contains(range, span->when.begin));
}

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* By nearest rank. */
static gint64 percentile(const GArray *sorted, guint percent)
{
    return sorted->len ? *TL_AT(sorted, gint64, ((guint64)sorted->len * percent - 1) / 100)
                       : TL_UNKNOWN;
}

static int compare_wakers(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Waker *)b)->count, ((const Waker *)a)->count);
}

static const char *take_wakers(Summing *summing)
{
    GArray *wakers = summing->wakers;
    TL_FOREACH (Waker, waker, wakers) {
        waker->count = summing->wake_counts[waker->thread];
        summing->wake_counts[waker->thread] = 0;
    }
    g_array_sort(wakers, compare_wakers);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < wakers->len; i++)
        g_string_append_printf(
            text, "%s%d", i ? " " : "",
            tl_trace_thread(summing->run->trace, TL_AT(wakers, Waker, i)->thread)->tid);
    g_array_set_size(wakers, 0);
    return text->len ? g_string_chunk_insert(summing->texts, text->str) : NULL;
}

static void add_wait(Summing *summing, Totals *totals, const TlLockSpan *wait, TlRange when)
{
    gint64 length = tl_range_length(when);
    if (!totals->longest || (totals->longest->unfinished == wait->unfinished
                                 ? length > tl_range_length(totals->longest_when)
                                 : !wait->unfinished)) {
        totals->longest = wait;
        totals->longest_when = when;
    }
    if (wait->unfinished) {
        totals->unfinished++;
        totals->unfinished_ns += length;
        return;
    }
    totals->waits++;
    totals->wait_ns += length;
    totals->waiters += summing->last_waited[wait->thread] != wait->lock + 1;
    summing->last_waited[wait->thread] = wait->lock + 1;
    g_array_append_val(summing->lengths, length);
    if (wait->waker >= TL_FIRST_TASK && summing->wake_counts[wait->waker]++ == 0)
        TL_APPEND(summing->wakers, Waker, wait->waker);
}

static Totals sum_lock(Summing *summing, guint32 index)
{
    const TlLock *lock = tl_lock(summing->locks, index);
    Totals totals = {index};
    TlRange when;
    guint count;
    const TlLockSpan *spans = tl_lock_spans(summing->locks->waits, index, &count);
    g_array_set_size(summing->lengths, 0);
    for (guint i = 0; i < count; i++)
        if (chooses(summing, &spans[i], &when))
            add_wait(summing, &totals, &spans[i], when);
    spans = tl_lock_spans(summing->locks->holds, index, &count);
    for (guint i = 0; lock->has_holds && i < count; i++)
        if (chooses(summing, &spans[i], &when)) {
            totals.holds++;
            totals.hold_ns += tl_range_length(when);
        }
    g_array_sort(summing->lengths, compare_lengths);
    totals.median = percentile(summing->lengths, 50);
    totals.p99 = percentile(summing->lengths, 99);
    totals.wakers = take_wakers(summing);
    /* Waiting for work must not bury contention. */
    totals.tier = !totals.longest ? 3 : tl_lock_is_idle(lock) ? 2 : lock->kind == TL_LOCK_FUTEX;
    return totals;
}

static int compare_totals(gconstpointer first, gconstpointer second)
{
    const Totals *a = first, *b = second;
    if (a->tier != b->tier)
        return TL_COMPARE(a->tier, b->tier);
    return a->wait_ns != b->wait_ns ? TL_COMPARE(b->wait_ns, a->wait_ns)
                                    : TL_COMPARE(b->hold_ns, a->hold_ns);
}

static void add_row(const TlReportRun *run, const TlLock *lock, const Totals *totals,
                    TlSymbols *symbols)
{
    guint32 process =
        lock->program ? tl_trace_program(run->trace, lock->program)->process : TL_NOBODY;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    if (totals->longest)
        *row = (TlRow){0, totals->longest->thread, .lane = -1, totals->longest_when,
                       .other_thread = totals->longest->waker};
    row->process = process;
    row->key = totals->lock;
    cells[ADDRESS].number = (gint64)lock->address;
    cells[SYMBOL].text = tl_lock_symbol(lock, symbols);
    cells[KIND].text = tl_lock_kind_name(lock);
    if (process) {
        cells[PID].number = tl_cell_id(tl_trace_process(run->trace, process)->pid);
        cells[PROCESS].text =
            tl_cell_name(tl_process_name(run->trace, tl_trace_process(run->trace, process)));
    }
    cells[WAITS].number = totals->waits;
    cells[WAIT].number = totals->wait_ns;
    cells[MEDIAN].number = totals->median;
    cells[P99].number = totals->p99;
    cells[LONGEST].number = totals->waits ? tl_range_length(totals->longest_when) : TL_UNKNOWN;
    cells[WAITERS].number = totals->waiters;
    cells[HOLD].number = lock->has_holds ? totals->hold_ns : TL_UNKNOWN;
    cells[WAKERS].text = tl_table_text(run->table, totals->wakers);
    cells[HOST].text = tl_cell_host(run->trace, lock->host);
    cells[UNFINISHED].number = totals->unfinished;
    cells[UNFINISHED_TIME].number = totals->unfinished_ns;
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlLocks) locks = tl_locks_new(trace, FALSE, run->cancellable);
    g_autofree guint8 *threads = tl_query_threads(run->query, trace);
    g_autoptr(GArray) beginnings = tl_beginnings_chosen(trace, run->query, run->cancellable);
    g_autoptr(GArray) lengths = TL_ARRAY_NEW(gint64);
    g_autoptr(GArray) wakers = TL_ARRAY_NEW(Waker);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autofree guint32 *last_waited = g_new0(guint32, trace->threads->len);
    g_autofree guint32 *wake_counts = g_new0(guint32, trace->threads->len);
    Summing summing = {run,    locks, threads,     beginnings, lengths,
                       wakers, texts, last_waited, wake_counts};
    g_autoptr(GArray) ranking = TL_ARRAY_NEW(Totals);
    for (guint32 i = 0; i < locks->locks->len && tl_run_goes_on(run); i++) {
        Totals totals = sum_lock(&summing, i);
        if (totals.longest || totals.holds)
            g_array_append_val(ranking, totals);
    }
    g_array_sort(ranking, compare_totals);
    g_autoptr(TlSymbols) symbols = tl_symbols_new(trace, run->query->symbols);
    TL_FOREACH (Totals, totals, ranking)
        add_row(run, tl_lock(locks, totals->lock), totals, symbols);
    if (locks->n_doubtful)
        tl_table_add_note(run->table, TRUE,
                          "Waits during which events were lost are left out: %" G_GUINT64_FORMAT
                          ".",
                          locks->n_doubtful);
    if (locks->n_condition_waits)
        tl_table_add_note(run->table, FALSE,
                          "The pthread wrapper does not see a condition wait release its mutex, so "
                          "the time held is estimated around %" G_GUINT64_FORMAT " of them.",
                          locks->n_condition_waits);
    g_autofree char *unnamed =
        trace->roles & TL_SYSCALL_ROLES ? tl_advice_for_missing(trace, TL_SYSCALL_ROLES) : NULL;
    if (unnamed)
        tl_table_add_note(run->table, TRUE, "%s", unnamed);
    if (!locks->locks->len && !(trace->roles & TL_SYSCALL_ROLES))
        tl_table_add_note(
            run->table, TRUE,
            "The trace has no futex calls and no lock events. Record them with “lttng enable-event "
            "--kernel --syscall futex”, "
            "“perf record -a -e 'raw_syscalls:*'” or “trace-cmd record -e raw_syscalls”.");
}

const TlReport tl_report_locks = {
    .name = "locks",
    .summary = N_("Each lock and the waits for it, contention first"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_LOCK,
              .only_when_activated = TRUE},
    .when_empty = N_("No thread waited for or held a lock."),
    .hides_empty_columns = TRUE,
};
