/* Race candidates, in memory and on files. */
#include "findings/detector.h"
#include "io/replay.h"
#include "report/span-choice.h"
#include "spans/bindings.h"

extern const TlReport tl_report_spans, tl_report_overlaps, tl_report_file_races;

/* Each name costs a pass over its spans. More overlaps than this are work done in parallel. */
enum { MOST_SPAN_NAMES = 16, MOST_OVERLAPS = 100000 };

/* In an overlap, one thread holds @locks and the @careless one holds none. */
typedef struct {
    const char *locks; /* NULL if it is not so */
    guint32 careless;
} Lapse;

static Lapse lapse_in(const TlTable *table, guint row)
{
    const char *a = tl_table_cell(table, row, "symbols_a").text;
    const char *b = tl_table_cell(table, row, "symbols_b").text;
    const TlRow *place = tl_table_row(table, row);
    return (Lapse){.locks = a && b ? NULL : a ?: b, .careless = a ? place->other_thread : place->thread};
}

/* Most spans that overlap are work that is meant to be done in parallel. A span is taken for a
 * critical section only if threads that hold the same lock never overlap in it, and most of its
 * overlaps are between the holder of one lock and a thread that holds none. */
static const char *find_guarding_locks(const TlTable *table)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *guard = NULL;
    for (guint row = 0; row < table->rows->len; row++) {
        if (tl_table_cell(table, row, "common_lock").number != TL_UNKNOWN)
            return NULL;
        const char *locks = lapse_in(table, row).locks;
        if (!locks)
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, locks)) + 1;
        g_hash_table_insert(counts, (gpointer)locks, GUINT_TO_POINTER(count));
        if (count > table->rows->len / 2)
            guard = locks;
    }
    return guard;
}

static gboolean examine_span(TlDetection *self, const char *name)
{
    g_autoptr(TlArguments) arguments = NULL;
    tl_arguments_append(&arguments, &tl_parameter_span, name);
    TlEvidence evidence = {.report = &tl_report_overlaps, .arguments = arguments};
    g_autoptr(TlTable) table = tl_detection_run(self, &evidence, MOST_OVERLAPS);
    const char *guard =
        table && table->rows->len < MOST_OVERLAPS ? find_guarding_locks(table) : NULL;
    if (!guard)
        return FALSE;
    guint32 careless = TL_NOBODY;
    guint times = 0;
    for (guint row = 0; row < table->rows->len; row++) {
        Lapse lapse = lapse_in(table, row);
        if (g_strcmp0(lapse.locks, guard) != 0 || (times && lapse.careless != careless))
            continue;
        if (times++ == 0)
            evidence.row = *tl_table_row(table, row);
        careless = lapse.careless;
    }
    evidence.arguments = g_steal_pointer(&arguments);
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "race",
                                       .title = N_("Race Candidate"),
                                       .severity = TL_SEVERITY_ERROR,
                                       .weight = times,
                                       .evidence = evidence},
                     ngettext("%s was in “%s” with no lock %u time while another thread was in it "
                              "with “%s”.",
                              "%s was in “%s” with no lock %u times while another thread was in it "
                              "with “%s”.",
                              times),
                     tl_detection_thread(self, careless), name, times, guard);
    return TRUE;
}

void tl_detect_races_in_memory(TlDetection *self)
{
    if (!(self->trace->roles & TL_MUTEX_ROLES) || !tl_trace_may_have_spans(self->trace))
        return;
    g_autoptr(TlTable) names = tl_detection_run(self, &(TlEvidence){.report = &tl_report_spans}, 0);
    for (guint row = 0, found = 0;
         names && row < MIN(names->rows->len, MOST_SPAN_NAMES) && found < TL_FINDINGS_OF_A_KIND;
         row++)
        found += examine_span(self, tl_table_cell(names, row, "name").text);
}

/* Such as "cat 203 (read)". */
static const char *use_in(TlDetection *self, const TlTable *table, guint row, gboolean is_later)
{
    const TlRow *place = tl_table_row(table, row);
    return tl_detection_phrase(
        self, "%s (%s)", tl_detection_thread(self, is_later ? place->other_thread : place->thread),
        tl_table_cell(table, row, is_later ? "call_b" : "call_a").text);
}

void tl_detect_races_on_files(TlDetection *self)
{
    TlEvidence evidence = {.report = &tl_report_file_races};
    g_autoptr(TlTable) table =
        tl_trace_has_file_names(self->trace) ? tl_detection_run(self, &evidence, 0) : NULL;
    for (guint row = 0, found = 0; table && row < table->rows->len && found < TL_FINDINGS_OF_A_KIND;
         row++) {
        /* What orders the two may be among lost events. The tracer's own library shares a file
         * between programs by design. */
        if (g_str_equal(tl_table_cell(table, row, "order").text, "unknown") ||
            g_str_has_prefix(tl_table_cell(table, row, "path").text, "/dev/shm/lttng-ust-"))
            continue;
        found++;
        evidence.row = *tl_table_row(table, row);
        tl_detection_add(self,
                         (TlRankedFinding){.kind = "file-race",
                                           .title = N_("Race on a File"),
                                           .severity = TL_SEVERITY_ERROR,
                                           .evidence = evidence},
                         _("%s was used by %s and %s later by %s, and nothing made one go first."),
                         tl_table_cell(table, row, "path").text, use_in(self, table, row, FALSE),
                         tl_duration_text(tl_table_cell(table, row, "time_b_ns").number -
                                          tl_table_cell(table, row, "time_a_ns").number)
                             .text,
                         use_in(self, table, row, TRUE));
    }
}
