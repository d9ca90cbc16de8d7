/* Findings about locks: deadlocks, contention and priority inversions. */
#include "findings/detector.h"

#include <inttypes.h>

extern const TlReport tl_report_deadlocks, tl_report_locks, tl_report_inversions;

/* Fewer waits are single delays, which a span or a deadlock explains better. */
enum { LEAST_WAITS = 10 };
#define LEAST_WAITING (10 * TL_MILLISECOND)
#define LEAST_SHARE_WAITING 0.1
#define LEAST_INVERSION TL_MILLISECOND

static const char *lock_in(TlDetection *self, const TlTable *table, guint row, const char *symbol,
                           const char *address)
{
    return tl_detection_lock(self, tl_table_cell(table, row, symbol).text,
                             tl_table_cell(table, row, address).number);
}

static void add_cycle(TlDetection *self, const TlTable *table, guint first, guint length)
{
    const TlRow *row = tl_table_row(table, first);
    const char *who = tl_detection_thread(self, row->thread);
    const char *other = tl_detection_thread(self, row->other_thread);
    const char *held = lock_in(self, table, first, "holds_symbol", "holds");
    const char *wanted = lock_in(self, table, first, "wants_symbol", "wants");
    TlRankedFinding finding = {.evidence = {.report = &tl_report_deadlocks, .row = *row}};
    if (g_str_equal(tl_table_cell(table, first, "kind").text, "deadlock")) {
        finding.kind = "deadlock";
        finding.title = N_("Deadlock");
        finding.severity = TL_SEVERITY_ERROR;
        finding.weight = G_MAXDOUBLE;
        tl_detection_add(self, finding,
                         _("%s holds %s and waits for %s, which %s holds, in a cycle of %u that "
                           "closes at %s."),
                         who, held, wanted, other, length,
                         tl_duration_text(row->when.end - self->trace->start).text);
    } else {
        finding.kind = "lock-order";
        finding.title = N_("Possible Deadlock");
        finding.severity = TL_SEVERITY_WARNING;
        tl_detection_add(self, finding,
                         _("%s takes %s and then %s, against the order of %s, so %u threads could "
                           "deadlock."),
                         who, held, wanted, other, length);
    }
}

void tl_detect_deadlocks(TlDetection *self)
{
    g_autoptr(TlTable) table =
        tl_detection_run(self, &(TlEvidence){.report = &tl_report_deadlocks}, 0);
    guint found[2] = {0}; /* of each of the two kinds */
    for (guint first = 0, end = 0; table && first < table->rows->len; first = end) {
        while (end < table->rows->len && tl_table_cell(table, end, "cycle").number ==
                                             tl_table_cell(table, first, "cycle").number)
            end++;
        if (found[g_str_equal(tl_table_cell(table, first, "kind").text, "deadlock")]++ <
            TL_FINDINGS_OF_A_KIND)
            add_cycle(self, table, first, end - first);
    }
}

static gboolean may_have_locks(const TlTrace *trace)
{
    return (trace->roles & TL_LOCK_ROLES) != 0;
}

void tl_detect_contention(TlDetection *self)
{
    /* A thread on a condition, a join or a futex of unknown use may just have no work. */
    static const char *const idle_kinds[] = {"condition", "join", "futex", NULL};
    TlEvidence evidence = {.report = &tl_report_locks};
    g_autoptr(TlTable) table =
        may_have_locks(self->trace) ? tl_detection_run(self, &evidence, 0) : NULL;
    for (guint row = 0, found = 0; table && row < table->rows->len && found < TL_FINDINGS_OF_A_KIND;
         row++) {
        gint64 waiting = tl_table_cell(table, row, "wait_ns").number;
        gint64 waits = tl_table_cell(table, row, "waits").number;
        gint64 waiters = tl_table_cell(table, row, "waiters").number;
        if (g_strv_contains(idle_kinds, tl_table_cell(table, row, "kind").text) ||
            waits < LEAST_WAITS || waiting < LEAST_WAITING ||
            tl_detection_share(self, waiting) < LEAST_SHARE_WAITING)
            continue;
        found++;
        evidence.row = *tl_table_row(table, row);
        tl_detection_add(
            self,
            (TlRankedFinding){.kind = "contention",
                              .title = N_("Contended Lock"),
                              .severity = TL_SEVERITY_WARNING,
                              .weight = tl_detection_share(self, waiting),
                              .evidence = evidence},
            ngettext("%" PRId64 " thread of %s waited %s in all for the lock %s, %" PRId64
                     " times and up to %s.",
                     "%" PRId64 " threads of %s waited %s in all for the lock %s, %" PRId64
                     " times and up to %s.",
                     (gulong)waiters),
            waiters, tl_table_cell(table, row, "name").text ?: _("the system"),
            tl_duration_text(waiting).text, lock_in(self, table, row, "symbol", "address"), waits,
            tl_duration_text(tl_table_cell(table, row, "max_wait_ns").number).text);
    }
}

void tl_detect_inversions(TlDetection *self)
{
    TlEvidence evidence = {.report = &tl_report_inversions};
    g_autoptr(TlTable) table =
        may_have_locks(self->trace) ? tl_detection_run(self, &evidence, 1) : NULL;
    gint64 kept_off = table && table->rows->len ? tl_table_cell(table, 0, "runnable_ns").number : 0;
    if (kept_off < LEAST_INVERSION)
        return;
    evidence.row = *tl_table_row(table, 0);
    const char *holder = tl_detection_thread(self, evidence.row.other_thread);
    if (g_str_equal(tl_table_cell(table, 0, "evidence").text, "inferred"))
        holder = tl_detection_phrase(self, _("%s (inferred)"), holder);
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "inversion",
                                       .title = N_("Priority Inversion"),
                                       .severity = TL_SEVERITY_WARNING,
                                       .weight = tl_detection_share(self, kept_off),
                                       .evidence = evidence},
                     _("%s waited for the lock %s while its less urgent holder, %s, was kept off "
                       "the CPU for %s."),
                     tl_detection_thread(self, evidence.row.thread),
                     lock_in(self, table, 0, "symbol", "address"), holder,
                     tl_duration_text(kept_off).text);
}
