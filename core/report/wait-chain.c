/* A wait chain step by step, and summed by who and what the time went to. */
#include "sync/wait-chain.h"
#include "io/io-wait.h"
#include "report/cells.h"
#include "report/holders.h"
#include "report/waiter.h"
#include "spans/bindings.h"
#include "spans/span-set.h"

enum { TID, NAME, STATE, REASON, DURATION, BEGIN, END, DEPTH };
/* Both tables end in these. */
enum { SPAN, FILE_NAME, REQUEST, HOST, N_CONTEXT_COLUMNS };
enum { SHARE = DURATION + 1, STEPS };

static const TlColumn columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "state", .title = N_("State"), .type = TL_COLUMN_TEXT},
    {.name = "reason", .title = N_("Reason"), .type = TL_COLUMN_TEXT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT},
    {.name = "hops", .title = N_("Hops"), .type = TL_COLUMN_COUNT},
    {.name = "span", .title = N_("In Span"), .type = TL_COLUMN_TEXT},
    {.name = "file", .title = N_("File"), .type = TL_COLUMN_TEXT},
    {.name = "request", .title = N_("Request"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

static const TlColumn summary_columns[] = {
    {.name = "tid", .title = N_("TID"), .type = TL_COLUMN_ID},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT},
    {.name = "state", .title = N_("State"), .type = TL_COLUMN_TEXT},
    {.name = "reason", .title = N_("Reason"), .type = TL_COLUMN_TEXT},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    {.name = "duration_pct", .title = N_("Share"), .type = TL_COLUMN_PERCENT},
    {.name = "steps", .title = N_("Steps"), .type = TL_COLUMN_COUNT},
    {.name = "span", .title = N_("In Span"), .type = TL_COLUMN_TEXT},
    {.name = "file", .title = N_("File"), .type = TL_COLUMN_TEXT},
    {.name = "request", .title = N_("Request"), .type = TL_COLUMN_TEXT},
    TL_HOST_COLUMN,
};

/* NULL if there is no @waiter, or after an error. */
static TlWaitChain *get_chain(const TlReportRun *run, guint32 waiter)
{
    if (!waiter)
        return NULL;
    g_autofree char *holders = tl_holders_sentence(run, waiter);
    if (*run->error)
        return NULL;
    run->table->preface = g_strdup_printf("%s%s%s", holders ? holders : "", holders ? "\n" : "",
                                          _("These steps follow wake-ups, not holders: each sleep "
                                            "leads to the thread that ended it."));
    return tl_wait_chain_get(run->trace, waiter, run->query->range, run->cancellable, run->error);
}

/* NULL if the trace has none, or after an error. */
static TlSpanSet *get_spans(const TlReportRun *run)
{
    return !*run->error && tl_trace_may_have_spans(run->trace)
               ? tl_span_set_new(run->trace, NULL, run->query->symbols, run->cancellable,
                                 run->error)
               : NULL;
}

/* A journal's thread is in no call, and writes for the one that waits for it. */
static void name_io(const TlReportRun *run, const TlWaitStep *step, guint32 asked, TlCell *context)
{
    const TlTrace *trace = run->trace;
    g_autoptr(TlDisks) disks = tl_disks_get(trace, run->cancellable, run->error);
    g_autofree char *request =
        disks ? tl_request_that_ended(disks, tl_trace_thread(trace, step->thread)->host, step->when)
              : NULL;
    context[REQUEST].text = request ? tl_table_text(run->table, request) : NULL;
    g_autoptr(TlFiles) files = disks && trace->roles & TL_SYSCALL_ROLES
                                   ? tl_files_get(trace, run->cancellable, run->error)
                                   : NULL;
    if (files)
        context[FILE_NAME].text = tl_file_in_use(files, step->thread, step->when.begin)
                                      ?: tl_file_in_use(files, asked, step->when.begin);
}

static TlCell *add_step(const TlReportRun *run, const TlWaitStep *step, guint32 asked,
                        const TlSpanSet *spans)
{
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, run->trace, step->thread, step->when);
    row->other_thread = step->thread == asked ? TL_NOBODY : asked;
    tl_cells_name_thread(&cells[TID], run->trace, step->thread, step->when.begin);
    cells[STATE].text = tl_step_state_name(step->state);
    cells[REASON].text = step->reason;
    TlCell *context = cells + run->table->n_columns - N_CONTEXT_COLUMNS;
    context[HOST].text = tl_cell_thread_host(run->trace, step->thread);
    TlSpanInstance span;
    if (spans && tl_span_set_find_covering(spans, step->thread, step->when, &span))
        context[SPAN].text = tl_span_set_name(spans, span.name);
    if (g_strcmp0(step->reason, TL_REASON_BLOCK_IO) == 0 && !*run->error)
        name_io(run, step, asked, context);
    return cells;
}

typedef struct {
    const TlReportRun *run;
    guint32 waiter;
    const TlSpanSet *spans;
} Lister;

static gboolean list_step(const TlWaitStep *step, gpointer data)
{
    const Lister *lister = data;
    const TlReportRun *run = lister->run;
    TlCell *cells = add_step(run, step, lister->waiter, lister->spans);
    cells[DURATION].number = tl_range_length(step->when);
    cells[BEGIN].number = tl_cell_instant(run->trace, step->when.begin);
    cells[END].number = tl_cell_instant(run->trace, step->when.end);
    cells[DEPTH].number = step->depth;
    return tl_run_goes_on(run);
}

static void fill_steps(const TlReportRun *run)
{
    Lister lister = {.run = run, .waiter = tl_choose_waiter(run)};
    g_autoptr(TlWaitChain) chain = get_chain(run, lister.waiter);
    g_autoptr(TlSpanSet) spans = get_spans(run);
    lister.spans = spans;
    if (chain)
        tl_wait_chain_visit(chain, list_step, &lister);
}

typedef struct {
    TlWaitStep longest;
    gint64 ns, steps;
} Cause;

static guint hash_cause(gconstpointer data)
{
    const TlWaitStep *step = data;
    return step->thread * 8 + step->state + g_direct_hash(step->reason);
}

static gboolean causes_equal(gconstpointer first, gconstpointer second)
{
    const TlWaitStep *a = first, *b = second;
    return a->thread == b->thread && a->state == b->state && a->reason == b->reason;
}

static int compare_causes(gconstpointer first, gconstpointer second)
{
    const Cause *a = *(const Cause *const *)first, *b = *(const Cause *const *)second;
    int absent_last = (a->longest.state == TL_STEP_ABSENT) - (b->longest.state == TL_STEP_ABSENT);
    return absent_last ? absent_last : TL_COMPARE(b->ns, a->ns);
}

typedef struct {
    GPtrArray *causes;
    GHashTable *known;
    GCancellable *cancellable;
} Summary;

static gboolean add_to_summary(const TlWaitStep *step, gpointer data)
{
    const Summary *summary = data;
    Cause *cause = g_hash_table_lookup(summary->known, step);
    if (!cause) {
        cause = g_memdup2(&(Cause){.longest = *step}, sizeof *cause);
        g_ptr_array_add(summary->causes, cause);
        g_hash_table_add(summary->known, cause);
    }
    if (tl_range_length(step->when) > tl_range_length(cause->longest.when))
        cause->longest = *step;
    cause->ns += tl_range_length(step->when);
    cause->steps++;
    return !g_cancellable_is_cancelled(summary->cancellable);
}

static void fill_summary(const TlReportRun *run)
{
    guint32 thread = tl_choose_waiter(run);
    g_autoptr(TlWaitChain) chain = get_chain(run, thread);
    if (!chain)
        return;
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_cause, causes_equal);
    tl_wait_chain_visit(
        chain, add_to_summary,
        &(Summary){.causes = causes, .known = known, .cancellable = run->cancellable});
    g_ptr_array_sort(causes, compare_causes);
    g_autoptr(TlSpanSet) spans = get_spans(run);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        TlCell *cells = add_step(run, &cause->longest, thread, spans);
        cells[DURATION].number = cause->ns;
        cells[SHARE].number =
            tl_cell_share(cause->ns, tl_range_length(tl_trace_clip(run->trace, run->query->range)));
        cells[STEPS].number = cause->steps;
    }
}

const TlReport tl_report_wait_chain = {
    .name = "wait-chain",
    .summary = N_("Why one --tid was waiting, wake-up by wake-up"),
    TL_COLUMNS(columns),
    .fill = fill_steps,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_WAIT_CHAIN,
              .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES | TL_WAKE_ROLES,
    .needs_thread = TRUE,
    .hides_empty_columns = TRUE,
    .ignores = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};

const TlReport tl_report_wait_summary = {
    .name = "wait-summary",
    .summary = N_("Who and what that time went to"),
    TL_COLUMNS(summary_columns),
    .fill = fill_summary,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_WAIT_CHAIN,
              .only_when_activated = TRUE},
    .needs = TL_SWITCH_ROLES | TL_WAKE_ROLES,
    .needs_thread = TRUE,
    .hides_empty_columns = TRUE,
    .ignores = TL_CHOICE_FILTER | TL_CHOICE_CPU,
};
