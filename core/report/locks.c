#include "report/advice.h"
#include "report/cells.h"
#include "sync/lock-totals.h"

#include <inttypes.h>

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
    {.name = "address", .title = N_("Address"), .type = TL_COLUMN_ADDRESS},
    {.name = "symbol", .title = N_("Variable"), .type = TL_COLUMN_TEXT},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Process"), .type = TL_COLUMN_TEXT},
    {.name = "waits", .title = N_("Waits"), .type = TL_COLUMN_COUNT},
    {.name = "wait_ns", .title = N_("Waiting"), .type = TL_COLUMN_DURATION, .is_cost = TRUE},
    {.name = "median_wait_ns", .title = N_("Median"), .type = TL_COLUMN_DURATION},
    {.name = "p99_wait_ns", .title = N_("99th Percentile"), .type = TL_COLUMN_DURATION},
    {.name = "max_wait_ns", .title = N_("Longest"), .type = TL_COLUMN_DURATION},
    {.name = "waiters", .title = N_("Waiters"), .type = TL_COLUMN_COUNT},
    {.name = "hold_ns", .title = N_("Held"), .type = TL_COLUMN_DURATION},
    {.name = "unfinished", .title = N_("Unfinished"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "unfinished_ns",
     .title = N_("Unfinished Time"),
     .type = TL_COLUMN_DURATION,
     .minor = TRUE},
    {.name = "wakers", .title = N_("Woken By"), .type = TL_COLUMN_TEXT, .is_list = TRUE},
    TL_HOST_COLUMN,
};

static gboolean has_waits(const TlLockTotals *totals)
{
    return totals->waits || totals->unfinished;
}

/* Locks are ranked in tiers, so that waiting for work does not bury contention. */
typedef enum { CONTENDED, OF_UNKNOWN_USE, IDLE, ONLY_HELD } Tier;

static Tier tier_of(const TlLocks *locks, const TlLockTotals *totals)
{
    const TlLock *lock = tl_lock(locks, totals->lock);
    if (!has_waits(totals))
        return ONLY_HELD;
    if (tl_lock_is_idle(lock))
        return IDLE;
    return lock->kind == TL_LOCK_FUTEX ? OF_UNKNOWN_USE : CONTENDED;
}

static int compare_totals(gconstpointer first, gconstpointer second, gpointer locks)
{
    const TlLockTotals *a = first, *b = second;
    if (tier_of(locks, a) != tier_of(locks, b))
        return TL_COMPARE(tier_of(locks, a), tier_of(locks, b));
    return a->wait_ns != b->wait_ns ? TL_COMPARE(b->wait_ns, a->wait_ns)
                                    : TL_COMPARE(b->hold_ns, a->hold_ns);
}

static void add_row(const TlReportRun *run, const TlLock *lock, const TlLockTotals *totals,
                    TlSymbols *symbols)
{
    guint32 process =
        lock->program ? tl_trace_program(run->trace, lock->program)->process : TL_NOBODY;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    TlRange longest = tl_range_clip(totals->longest.when, run->query->range);
    if (has_waits(totals))
        *row = (TlRow){.thread = totals->longest.thread,
                       .lane = -1,
                       .when = longest,
                       .other_thread = tl_wait_waker(&totals->longest)};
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
    cells[MEDIAN].number = totals->median_ns;
    cells[P99].number = totals->p99_ns;
    cells[LONGEST].number = totals->waits ? tl_range_length(longest) : TL_UNKNOWN;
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
    g_autoptr(TlLocks) locks = tl_locks_get(trace, run->cancellable, run->error);
    if (!locks)
        return;
    g_autoptr(GArray) ranking = tl_lock_totals(trace, locks, run->query, run->cancellable);
    g_array_sort_with_data(ranking, compare_totals, locks);
    g_autoptr(TlSymbols) symbols = tl_symbols_new(trace, run->query->symbols);
    TL_FOREACH (TlLockTotals, totals, ranking)
        add_row(run, tl_lock(locks, totals->lock), totals, symbols);
    if (locks->caveats.n_doubtful)
        tl_table_add_note(run->table, TRUE,
                          _("Waits during which events were lost are left out: %" PRIu64 "."),
                          locks->caveats.n_doubtful);
    if (locks->caveats.n_condition_waits)
        tl_table_add_note(
            run->table, FALSE,
            _("The pthread wrapper does not see a condition wait release its mutex, so "
              "the time held is estimated around %" PRIu64 " of them."),
            locks->caveats.n_condition_waits);
    g_autofree char *unnamed =
        trace->roles & TL_SYSCALL_ROLES ? tl_advice_for_missing(trace, TL_SYSCALL_ROLES) : NULL;
    if (unnamed)
        tl_table_add_note(run->table, TRUE, "%s", unnamed);
    if (!locks->locks->len && !(trace->roles & TL_SYSCALL_ROLES))
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no futex calls and no lock events. Record them with "
                            "“lttng enable-event --kernel --syscall futex”, “perf record -a -e "
                            "'raw_syscalls:*'” or “trace-cmd record -e raw_syscalls”."));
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
