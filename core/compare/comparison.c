#include "compare/comparison.h"

#include "compare/differences.h"
#include "query/family.h"
#include "report/cursor.h"
#include "report/list.h"

#include <glib/gi18n.h>

/* A life that takes this much of a run is there from start to end, for all that matters. */
#define MOST_OF_A_RUN 0.7

static guint hash_subject(gconstpointer data)
{
    const TlSubject *subject = data;
    return (subject->kin * 31 + g_direct_hash(subject->name.name)) * 31 +
           g_direct_hash(subject->name.qualifier);
}

static gboolean subjects_equal(gconstpointer first, gconstpointer second)
{
    const TlSubject *a = first, *b = second;
    return a->kin == b->kin && a->name.name == b->name.name &&
           a->name.qualifier == b->name.qualifier;
}

typedef struct {
    TlComparison *comparison;
    GHashTable *subjects;
    guint side;
    const TlTrace *trace;
    TlRange range;
    const TlFamily *family;
    int columns[TL_MAX_METRICS];
} Gathering;

static TlSubject *find_subject(const Gathering *gathering, const TlTable *table, guint row)
{
    TlComparison *comparison = gathering->comparison;
    guint32 process = comparison->kind->is_by_process ? tl_table_row(table, row)->process : 0;
    TlSubject wanted = {.kin = comparison->lineages->kin_of[gathering->side][process],
                        .name = comparison->kind->name(gathering->trace, table, row)};
    TlSubject *subject = g_hash_table_lookup(gathering->subjects, &wanted);
    if (!subject) {
        subject = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(gathering->subjects, subject);
        g_ptr_array_add(comparison->subjects, subject);
    }
    if (subject->name.own_name != wanted.name.own_name)
        subject->name.own_name = NULL;
    return subject;
}

static void add_life(const Gathering *gathering, const TlRow *row, TlPresence *presence)
{
    const TlTrace *trace = gathering->trace;
    gboolean is_thread = gathering->comparison->kind->is_by_thread;
    TlRange life = is_thread ? tl_thread_life(trace, tl_trace_thread(trace, row->thread))
                             : tl_family_life(gathering->family, trace, row->process);
    life = tl_range_clip(life, gathering->range);
    gint64 length = tl_range_length(life), whole = tl_range_length(gathering->range);
    if (presence->size++ == 0)
        *presence =
            (TlPresence){.size = 1,
                         .thread = row->thread ?: tl_trace_process(trace, row->process)->leader,
                         .when = row->when.begin == TL_UNKNOWN ? life : row->when,
                         .outlives_run = TRUE,
                         .fills_run = TRUE};
    presence->n_threads += is_thread ? 1 : tl_trace_process(trace, row->process)->n_threads;
    presence->outlives_run &= length == whole;
    presence->fills_run &= (double)length >= MOST_OF_A_RUN * (double)whole;
}

static void add_row(const Gathering *gathering, const TlTable *table, guint row)
{
    TlComparison *comparison = gathering->comparison;
    TlPresence *presence = &find_subject(gathering, table, row)->sides[gathering->side];
    add_life(gathering, tl_table_row(table, row), presence);
    for (guint i = 0; comparison->kind->metrics[i].column; i++) {
        gint64 value = tl_table_cells(table, row)[gathering->columns[i]].number;
        gint64 *total = &presence->values[i];
        if (value == TL_UNKNOWN)
            continue;
        comparison->knows[gathering->side][i] = TRUE;
        if (comparison->kind->metrics[i].kind == TL_METRIC_MOST)
            *total = MAX(*total, value);
        else if (__builtin_add_overflow(*total, MAX(value, 0), total))
            *total = G_MAXINT64;
    }
}

static gboolean gather(TlComparison *comparison, GHashTable *subjects, guint side, TlRun run,
                       GCancellable *cancellable, GError **error)
{
    const TlReport *report = tl_report_named(comparison->kind->report);
    g_autoptr(TlFamily) family = tl_family_new(run.trace);
    g_autoptr(TlCursor) cursor = tl_cursor_new(report, run.trace, run.query, cancellable);
    TlTable *table = tl_cursor_table(cursor);
    Gathering gathering = {.comparison = comparison,
                           .subjects = subjects,
                           .side = side,
                           .trace = run.trace,
                           .range = tl_trace_clip(run.trace, run.query->range),
                           .family = family};
    comparison->lengths[side] = tl_range_length(gathering.range);
    for (guint i = 0; comparison->kind->metrics[i].column; i++)
        gathering.columns[i] = tl_table_find_column(table, comparison->kind->metrics[i].column);
    guint64 n_rows = 0;
    while (!tl_cursor_is_at_end(cursor)) {
        if (!tl_cursor_fetch(cursor, error))
            return FALSE;
        for (guint row = 0; row < table->rows->len; row++, n_rows++)
            add_row(&gathering, table, row);
        tl_table_clear(table);
    }
    /* An empty report with nothing to warn of is a true zero, as of a run with no contention. */
    for (guint i = 0; n_rows == 0 && i < TL_MAX_METRICS; i++)
        comparison->knows[side][i] = !table->note_warns;
    if (table->note_warns)
        g_string_append_printf(comparison->caveats,
                               side == TL_BEFORE ? _("Before: %s ") : _("After: %s "), table->note);
    return TRUE;
}

TlComparison *tl_comparison_new(const TlRun runs[TL_SIDES], const TlSubjectKind *kind,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(TlComparison) comparison = g_new(TlComparison, 1);
    *comparison =
        (TlComparison){.kind = kind,
                       .lineages = tl_lineages_match(runs[TL_BEFORE].trace, runs[TL_AFTER].trace),
                       .subjects = g_ptr_array_new_with_free_func(g_free),
                       .caveats = g_string_new(NULL)};
    tl_append_differences(comparison->caveats, runs[TL_BEFORE].trace, runs[TL_BEFORE].query->range,
                          runs[TL_AFTER].trace, runs[TL_AFTER].query->range);
    g_autoptr(GHashTable) subjects = g_hash_table_new(hash_subject, subjects_equal);
    for (guint side = 0; side < TL_SIDES; side++)
        if (!gather(comparison, subjects, side, runs[side], cancellable, error))
            return NULL;
    g_string_set_size(comparison->caveats, strlen(g_strchomp(comparison->caveats->str)));
    return g_steal_pointer(&comparison);
}

void tl_comparison_free(TlComparison *comparison)
{
    tl_lineages_free(comparison->lineages);
    g_ptr_array_unref(comparison->subjects);
    g_string_free(comparison->caveats, TRUE);
    g_free(comparison);
}

gint64 tl_subject_value(const TlComparison *comparison, const TlSubject *subject, guint side,
                        guint metric)
{
    return comparison->knows[side][metric] ? subject->sides[side].values[metric] : TL_UNKNOWN;
}

static const TlKin *kin_of(const TlComparison *comparison, const TlSubject *subject)
{
    return TL_AT(comparison->lineages->kins, TlKin, subject->kin);
}

const char *tl_subject_name(const TlComparison *comparison, const TlSubject *subject)
{
    return subject->name.own_name ?: subject->name.name ?: kin_of(comparison, subject)->name ?: "?";
}

char *tl_subject_title(const TlComparison *comparison, const TlSubject *subject)
{
    const char *place = subject->name.qualifier ?: kin_of(comparison, subject)->lineage;
    const char *name = tl_subject_name(comparison, subject);
    if (!place || !subject->name.name || name == kin_of(comparison, subject)->name)
        return g_strdup(place ?: name);
    return g_strdup_printf("%s: %s", place, name);
}

gboolean tl_subject_matches(const TlComparison *comparison, const TlSubject *subject,
                            const GRegex *pattern)
{
    const char *process = kin_of(comparison, subject)->name;
    return !pattern || g_regex_match(pattern, tl_subject_name(comparison, subject), 0, NULL) ||
           (process && g_regex_match(pattern, process, 0, NULL));
}
