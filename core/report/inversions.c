#include "sync/inversions.h"
#include "query/usage.h"
#include "report/cells.h"

#include <inttypes.h>

enum {
    BEGIN,
    END,
    RUNNABLE,
    ADDRESS,
    SYMBOL,
    PID,
    TID,
    NAME,
    PRIORITY,
    HOLDER_TID,
    HOLDER_NAME,
    HOLDER_PRIORITY,
    EVIDENCE,
    HOST
};

static const TlColumn columns[] = {
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "runnable_ns",
     .title = N_("Holder Kept Off"),
     .type = TL_COLUMN_DURATION,
     .is_cost = TRUE},
    {.name = "address", .title = N_("Lock"), .type = TL_COLUMN_ADDRESS},
    {.name = "symbol", .title = N_("Variable"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Waiter"), .type = TL_COLUMN_TEXT},
    {.name = "priority", .title = N_("Priority"), .type = TL_COLUMN_ID},
    {.name = "holder_tid", .title = N_("Holder’s TID"), .type = TL_COLUMN_ID},
    {.name = "holder_name", .title = N_("Holder"), .type = TL_COLUMN_TEXT},
    {.name = "holder_priority", .title = N_("Holder’s Priority"), .type = TL_COLUMN_ID},
    {.name = "evidence", .title = N_("Holder Is"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static void add_row(const TlReportRun *run, const TlInversion *inversion, const TlLock *lock,
                    TlSymbols *symbols)
{
    const TlSpan *wait = &inversion->wait, *hold = &inversion->hold;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, run->trace, wait->thread, inversion->when);
    row->other_thread = hold->thread;
    row->key = wait->subject;
    cells[BEGIN].number = tl_cell_instant(run->trace, inversion->when.begin);
    cells[END].number = tl_cell_instant(run->trace, inversion->when.end);
    cells[RUNNABLE].number = inversion->runnable_ns;
    cells[HOST].text = tl_cell_thread_host(run->trace, wait->thread);
    cells[ADDRESS].number = (gint64)lock->address;
    cells[SYMBOL].text = tl_lock_symbol(lock, symbols);
    cells[PID].number = tl_cell_pid(run->trace, wait->thread);
    tl_cells_name_thread(&cells[TID], run->trace, wait->thread, inversion->when.begin);
    cells[PRIORITY].number = tl_lock_span_priority(wait);
    tl_cells_name_thread(&cells[HOLDER_TID], run->trace, hold->thread, inversion->when.begin);
    cells[HOLDER_PRIORITY].number = tl_lock_span_priority(hold);
    cells[EVIDENCE].text = hold->flags & TL_LOCK_INFERRED ? "inferred" : "recorded";
}

static void fill(const TlReportRun *run)
{
    g_autoptr(TlLocks) locks = tl_locks_get(run->trace, run->cancellable, run->error);
    if (!locks)
        return;
    g_autofree guint8 *threads = tl_usage_threads(run->query, run->trace, run->cancellable);
    guint64 most = MIN(run->query->most_rows, G_MAXINT);
    g_autoptr(GArray) found = tl_inversions_find(run->trace, locks, run->query->range, threads,
                                                 most ? most + 1 : 0, run->cancellable);
    if (most && found->len > most) {
        g_array_set_size(found, (guint)most);
        tl_table_add_note(run->table, FALSE, _("These are the longest %" PRIu64 "."), most);
    }
    g_autoptr(TlSymbols) symbols = tl_symbols_new(run->trace, run->query->symbols);
    TL_FOREACH (TlInversion, inversion, found)
        if (tl_run_goes_on(run))
            add_row(run, inversion, tl_lock(locks, inversion->wait.subject), symbols);
    if (found->len)
        tl_table_add_note(
            run->table, FALSE,
            _("These rows follow holders, not wake-ups. Priorities are the kernel’s: a "
              "lower number is more urgent."));
}

const TlReport tl_report_inversions = {
    .name = "inversions",
    .summary = N_("Waits for a lock whose less urgent holder was kept off the CPU"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_LOCK},
    .needs = TL_SWITCH_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No priority inversion."),
};
