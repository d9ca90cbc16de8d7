#include "query/usage.h"
#include "report/cells.h"
#include "sync/locks.h"

enum { CYCLE, KIND, PID, TID, NAME, HOLDS, HOLDS_SYMBOL, WANTS, WANTS_SYMBOL, TIME, HOST };

static const TlColumn columns[] = {
    {.name = "cycle", .title = N_("Cycle"), .type = TL_COLUMN_ID},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "holds", .title = N_("Holds"), .type = TL_COLUMN_ADDRESS},
    {.name = "holds_symbol", .title = N_("Held Variable"), .type = TL_COLUMN_TEXT},
    {.name = "wants", .title = N_("Wants"), .type = TL_COLUMN_ADDRESS},
    {.name = "wants_symbol", .title = N_("Wanted Variable"), .type = TL_COLUMN_TEXT},
    {.name = "time_ns", .title = N_("Time"), .type = TL_COLUMN_INSTANT},
    TL_HOST_COLUMN,
};

typedef struct {
    const TlCycleMember *members;
    guint length;
    TlRange when; /* from the first request to the last */
} Cycle;

static Cycle cycle_at(const GArray *members, guint first)
{
    Cycle cycle = {.members = TL_AT(members, TlCycleMember, first),
                   .when = {.begin = TL_MAX_TIME, .end = -TL_MAX_TIME}};
    for (; first + cycle.length < members->len &&
           cycle.members[cycle.length].cycle == cycle.members->cycle;
         cycle.length++) {
        cycle.when.begin = MIN(cycle.when.begin, cycle.members[cycle.length].time);
        cycle.when.end = MAX(cycle.when.end, cycle.members[cycle.length].time + 1);
    }
    return cycle;
}

/* A deadlock lasts as long as its threads do. */
static gboolean is_chosen(const TlReportRun *run, const Cycle *cycle, const guint8 *threads)
{
    for (const TlCycleMember *member = cycle->members; member < cycle->members + cycle->length;
         member++) {
        gint64 end =
            member->is_deadlock
                ? tl_thread_life(run->trace, tl_trace_thread(run->trace, member->thread)).end
                : member->time;
        if (threads[member->thread] && member->time < run->query->range.end &&
            MAX(end, member->time) >= run->query->range.begin)
            return TRUE;
    }
    return FALSE;
}

static void add_cycle(const TlReportRun *run, const Cycle *cycle, guint number,
                      const TlLocks *locks, TlSymbols *symbols)
{
    for (guint i = 0; i < cycle->length; i++) {
        const TlCycleMember *member = &cycle->members[i];
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        tl_row_place(row, run->trace, member->thread,
                     member->is_deadlock ? cycle->when : (TlRange){member->time, member->time});
        row->other_thread = cycle->members[(i + 1) % cycle->length].thread;
        row->key = member->wants;
        cells[CYCLE].number = number;
        cells[HOST].text = tl_cell_thread_host(run->trace, member->thread);
        cells[KIND].text = member->is_deadlock ? "deadlock" : "order-inversion";
        cells[PID].number = tl_cell_pid(run->trace, member->thread);
        tl_cells_name_thread(&cells[TID], run->trace, member->thread, member->time);
        cells[HOLDS].number = (gint64)tl_lock(locks, member->holds)->address;
        cells[HOLDS_SYMBOL].text = tl_lock_symbol(tl_lock(locks, member->holds), symbols);
        cells[WANTS].number = (gint64)tl_lock(locks, member->wants)->address;
        cells[WANTS_SYMBOL].text = tl_lock_symbol(tl_lock(locks, member->wants), symbols);
        cells[TIME].number = tl_cell_instant(run->trace, member->time);
    }
}

static void fill(const TlReportRun *run)
{
    if (!(run->trace->roles & TL_MUTEX_ROLES))
        return;
    g_autoptr(TlLocks) locks = tl_locks_get(run->trace, run->cancellable, run->error);
    if (!locks)
        return;
    const GArray *members = locks->cycles;
    g_autofree guint8 *threads = tl_usage_threads(run->query, run->trace, run->cancellable);
    g_autoptr(TlSymbols) symbols = tl_symbols_new(run->trace, run->query->symbols);
    for (guint first = 0, number = 0; first < members->len;) {
        Cycle cycle = cycle_at(members, first);
        if (is_chosen(run, &cycle, threads))
            add_cycle(run, &cycle, ++number, locks, symbols);
        first += cycle.length;
    }
    if (locks->caveats.may_miss_cycles)
        tl_table_add_note(
            run->table, TRUE,
            _("The locks nest in too many ways to search them all; there may be more cycles."));
}

const TlReport tl_report_deadlocks = {
    .name = "deadlocks",
    .summary = N_("Threads that wait for each other’s mutexes, or could"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_LOCK,
              .group_column = "cycle"},
    .needs = TL_MUTEX_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No deadlock, and no locks taken in opposite orders."),
};
