#include "report/holders.h"

#include "report/cells.h"
#include "report/waiter.h"
#include "sync/holders.h"

enum { HOLDERS_IN_BRIEF = 5 };
enum { TID, NAME, DURATION, SHARE, HOLDS, ADDRESS, SYMBOL, EVIDENCE, HOST };

static const TlColumn columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Holder"), .type = TL_COLUMN_TEXT},
    {.name = "duration_ns", .title = N_("Held"), .type = TL_COLUMN_DURATION},
    {.name = "duration_pct", .title = N_("Share"), .type = TL_COLUMN_PERCENT},
    {.name = "holds", .title = N_("Holds"), .type = TL_COLUMN_COUNT},
    {.name = "address", .title = N_("Lock"), .type = TL_COLUMN_ADDRESS},
    {.name = "symbol", .title = N_("Variable"), .type = TL_COLUMN_TEXT},
    {.name = "evidence", .title = N_("Holder Is"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static gint64 time_waited(const GArray *holders)
{
    gint64 ns = 0;
    TL_FOREACH (TlHolder, holder, holders)
        ns += holder->ns;
    return ns;
}

/* Such as "Waited 2 ms for queue_lock". There is at least one holder. */
static GString *describe_wait(const TlLocks *locks, const GArray *holders, TlSymbols *symbols)
{
    guint32 lock = TL_AT(holders, TlHolder, 0)->lock;
    gboolean has_others = FALSE;
    TL_FOREACH (TlHolder, holder, holders)
        has_others |= holder->lock != lock;
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, has_others ? _("Waited %s for %s and other locks.") : _("Waited %s for %s."),
        tl_duration_text(time_waited(holders)).text, tl_lock_name(tl_lock(locks, lock), symbols));
    return text;
}

static void append_share(GString *text, gint64 part, gint64 whole)
{
    g_string_append(text, " (");
    tl_append_cell(text, TL_COLUMN_PERCENT, (TlCell){.number = tl_cell_share(part, whole)});
    g_string_append_c(text, ')');
}

static void append_holders(GString *text, const TlTrace *trace, const GArray *holders)
{
    gint64 waited = time_waited(holders), others_ns = 0;
    guint count = 0;
    TL_FOREACH (TlHolder, holder, holders) {
        if (!holder->thread)
            break;
        if (++count > HOLDERS_IN_BRIEF) {
            others_ns += holder->ns;
            continue;
        }
        TlCell cells[2];
        tl_cells_name_thread(cells, trace, holder->thread, holder->longest.begin);
        g_string_append(text, count > 1 ? ", " : " ");
        tl_append_cell(text, TL_COLUMN_TEXT, cells[NAME]);
        g_string_append_printf(text, " %" G_GINT64_FORMAT, cells[TID].number);
        append_share(text, holder->ns, waited);
    }
    if (count > HOLDERS_IN_BRIEF) {
        g_string_append_printf(text, _(", and %u more under “holders”"), count - HOLDERS_IN_BRIEF);
        append_share(text, others_ns, waited);
    }
    g_string_append_c(text, '.');
}

char *tl_holders_sentence(const TlReportRun *run, guint32 thread)
{
    if (!tl_may_have_holders(run->trace, thread, run->query->range))
        return NULL;
    g_autoptr(TlLocks) locks = tl_locks_get(run->trace, run->cancellable, run->error);
    if (!locks)
        return NULL;
    g_autoptr(GArray) holders = tl_holders_find(locks, thread, run->query->range);
    if (!holders->len || !TL_AT(holders, TlHolder, 0)->thread)
        return NULL;
    gboolean inferred = FALSE;
    TL_FOREACH (TlHolder, holder, holders)
        inferred |= holder->inferred;
    g_autoptr(TlSymbols) symbols = tl_symbols_new(run->trace, run->query->symbols);
    GString *text = describe_wait(locks, holders, symbols);
    g_string_append_printf(text, " %s",
                           inferred ? _("Holders, inferred from futex wakes:") : _("Holders:"));
    append_holders(text, run->trace, holders);
    return g_string_free(text, FALSE);
}

static TlCell *add_holder(const TlReportRun *run, const TlHolder *holder, guint32 waiter)
{
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, run->trace, holder->thread ? holder->thread : waiter, holder->longest);
    row->other_thread = holder->thread ? waiter : TL_NOBODY;
    row->key = holder->lock;
    tl_cells_name_thread(&cells[TID], run->trace, holder->thread, holder->longest.begin);
    cells[DURATION].number = holder->ns;
    cells[HOST].text = tl_cell_thread_host(run->trace, waiter);
    cells[EVIDENCE].text = "free or unknown";
    if (holder->thread) {
        cells[HOLDS].number = holder->holds;
        cells[EVIDENCE].text = holder->inferred ? "inferred" : "recorded";
    }
    return cells;
}

static void fill(const TlReportRun *run)
{
    guint32 waiter = tl_choose_waiter(run);
    if (!waiter)
        return;
    g_autoptr(TlLocks) locks = tl_locks_get(run->trace, run->cancellable, run->error);
    if (!locks)
        return;
    g_autoptr(GArray) holders = tl_holders_find(locks, waiter, run->query->range);
    if (!holders->len) {
        tl_table_add_note(run->table, FALSE, "%s",
                          _("The trace shows no wait of this thread for a lock in this range."));
        return;
    }
    g_autoptr(TlSymbols) symbols = tl_symbols_new(run->trace, run->query->symbols);
    g_autoptr(GString) wait = describe_wait(locks, holders, symbols);
    run->table->preface =
        g_strjoin(" ", wait->str, _("These rows follow holders, not wake-ups."), NULL);
    gint64 waited = time_waited(holders);
    TL_FOREACH (TlHolder, holder, holders) {
        const TlLock *lock = tl_lock(locks, holder->lock);
        TlCell *cells = add_holder(run, holder, waiter);
        cells[SHARE].number = tl_cell_share(holder->ns, waited);
        cells[ADDRESS].number = (gint64)lock->address;
        cells[SYMBOL].text = tl_lock_symbol(lock, symbols);
    }
}

const TlReport tl_report_holders = {
    .name = "holders",
    .summary = N_("Who held the locks that one --tid waited for"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_LOCK,
              .only_when_activated = TRUE},
    .needs_thread = TRUE,
    .ignores = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .hides_empty_columns = TRUE,
};
