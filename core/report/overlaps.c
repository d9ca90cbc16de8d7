#include "report/overlaps.h"

#include "query/usage.h"
#include "report/cells.h"
#include "sync/overlaps.h"

#include <inttypes.h>

const TlParameter tl_parameter_section_function = {
    .name = "function",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("NAME"),
    .help = N_("The function that is a critical section"),
};

enum {
    BEGIN,
    END,
    DURATION,
    VERDICT,
    PID,
    TID_A,
    NAME_A,
    SYMBOLS_A,
    TID_B,
    NAME_B,
    SYMBOLS_B,
    LOCKS_A,
    LOCKS_B,
    COMMON,
    PARTIAL,
    HOST
};

static const TlColumn columns[] = {
    {.name = "begin_ns", .title = N_("Begin"), .type = TL_COLUMN_INSTANT},
    {.name = "end_ns", .title = N_("End"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "duration_ns", .title = N_("Duration"), .type = TL_COLUMN_DURATION},
    {.name = "verdict", .title = N_("Verdict"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "tid_a", .title = N_("TID A"), .type = TL_COLUMN_ID},
    {.name = "name_a", .title = N_("Thread A"), .type = TL_COLUMN_TEXT},
    {.name = "symbols_a", .title = N_("A Holds"), .type = TL_COLUMN_TEXT},
    {.name = "tid_b", .title = N_("TID B"), .type = TL_COLUMN_ID},
    {.name = "name_b", .title = N_("Thread B"), .type = TL_COLUMN_TEXT},
    {.name = "symbols_b", .title = N_("B Holds"), .type = TL_COLUMN_TEXT},
    {.name = "locks_a", .title = N_("Locks of A"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "locks_b", .title = N_("Locks of B"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "common_lock", .title = N_("Common Lock"), .type = TL_COLUMN_ADDRESS},
    {.name = "partial", .title = N_("Partial"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    TL_HOST_COLUMN,
};

typedef struct {
    const TlReportRun *run;
    const TlLocks *locks;
    const guint8 *threads;
    TlSymbols *symbols;
    guint64 n_rows;
} Lister;

/* By address, or with @symbols by name where there is one. */
static const char *list_locks(const Lister *lister, const GArray *held, TlSymbols *symbols)
{
    if (!held)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    TL_FOREACH (guint32, index, held) {
        const TlLock *lock = tl_lock(lister->locks, *index);
        const char *name = symbols ? tl_lock_symbol(lock, symbols) : NULL;
        if (name)
            g_string_append_printf(text, " %s", name);
        else
            g_string_append_printf(text, " 0x%" G_GINT64_MODIFIER "x", lock->address);
    }
    return tl_table_text(lister->run->table, text->str + 1);
}

static gboolean add_overlap(const TlOverlap *overlap, gpointer data)
{
    Lister *lister = data;
    const TlReportRun *run = lister->run;
    const TlTrace *trace = run->trace;
    TlRange when = tl_range_clip(overlap->when, run->query->range);
    if ((!tl_range_length(when) && !tl_range_contains(run->query->range, overlap->when.begin)) ||
        !(lister->threads[overlap->sections[0]->thread] ||
          lister->threads[overlap->sections[1]->thread]))
        return tl_run_goes_on(run);
    if (run->query->most_rows && lister->n_rows++ == run->query->most_rows) {
        tl_table_add_note(run->table, FALSE, _("These are the first %" PRIu64 "."),
                          run->query->most_rows);
        return FALSE;
    }
    /* A has the lower id, so that a pair reads the same in every row. */
    guint a = tl_trace_thread(trace, overlap->sections[0]->thread)->tid >
              tl_trace_thread(trace, overlap->sections[1]->thread)->tid;
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, overlap->sections[a]->thread, when);
    row->other_thread = overlap->sections[!a]->thread;
    cells[BEGIN].number = tl_cell_instant(trace, when.begin);
    cells[END].number = tl_cell_instant(trace, when.end);
    cells[DURATION].number = tl_range_length(when);
    cells[VERDICT].text = overlap->common                 ? "common lock"
                          : trace->roles & TL_MUTEX_ROLES ? "race candidate"
                                                          : "locks unknown";
    cells[PID].number = tl_cell_pid(trace, row->thread);
    cells[HOST].text = tl_cell_thread_host(trace, row->thread);
    for (guint side = 0; side < 2; side++) {
        tl_cells_name_thread(&cells[side ? TID_B : TID_A], trace,
                             overlap->sections[a ^ side]->thread, when.begin);
        cells[side ? SYMBOLS_B : SYMBOLS_A].text =
            list_locks(lister, overlap->locks[a ^ side], lister->symbols);
        cells[side ? LOCKS_B : LOCKS_A].text = list_locks(lister, overlap->locks[a ^ side], NULL);
    }
    cells[COMMON].number = overlap->common ? (gint64)overlap->common->address : TL_UNKNOWN;
    cells[PARTIAL].text =
        (overlap->sections[0]->flags | overlap->sections[1]->flags) & TL_SECTION_PARTIAL ? "partial"
                                                                                         : NULL;
    return tl_run_goes_on(run);
}

static TlSections *get_sections(const TlReportRun *run)
{
    const TlArguments *arguments = run->query->arguments;
    if (!tl_arguments_check(arguments, &tl_parameter_span_begin, run->trace, run->error) ||
        !tl_arguments_check(arguments, &tl_parameter_span_end, run->trace, run->error))
        return NULL;
    TlSectionRule rule = {.span = tl_arguments_text(arguments, &tl_parameter_span),
                          .begin = tl_arguments_text(arguments, &tl_parameter_span_begin),
                          .end = tl_arguments_text(arguments, &tl_parameter_span_end),
                          .function = tl_arguments_text(arguments, &tl_parameter_section_function),
                          .symbols = run->query->symbols};
    return tl_sections_get(run->trace, &rule, run->cancellable, run->error);
}

static void fill(const TlReportRun *run)
{
    g_autoptr(TlSections) sections = get_sections(run);
    if (!sections)
        return;
    g_autoptr(TlLocks) locks = NULL;
    if (run->trace->roles & TL_MUTEX_ROLES) {
        locks = tl_locks_get(run->trace, run->cancellable, run->error);
        if (!locks)
            return;
    }
    g_autofree guint8 *threads = tl_usage_threads(run->query, run->trace, run->cancellable);
    g_autoptr(TlSymbols) symbols = tl_symbols_new(run->trace, run->query->symbols);
    tl_overlaps_visit(
        run->trace, sections, locks, run->query->range, add_overlap,
        &(Lister){.run = run, .locks = locks, .threads = threads, .symbols = symbols});
    if (!sections->count)
        tl_table_add_note(run->table, TRUE, _("No thread enters that section in this trace."));
    else
        tl_table_add_note(
            run->table, FALSE,
            _("The section was entered %" PRIu64
              " times. A trace does not show memory: an overlap proves no race, as the threads may "
              "touch different data or use atomics, and a run without one proves no safety."),
            sections->count);
}

const TlReport tl_report_overlaps = {
    .name = "overlaps",
    .summary = N_("Two threads inside a --span, a --function or --begin … --end at once"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_span_begin, &tl_parameter_span_end,
                                &tl_parameter_section_function, &tl_parameter_span),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD |
                    TL_LEADS_TO_HELD_LOCK},
    .needs = TL_MUTEX_ROLES,
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No two threads of a process were inside at once."),
};
