#include "compare/changes.h"

#include "report/cells.h"

enum {
    SUBJECT,
    NAME,
    STATUS,
    METRIC,
    BEFORE,
    AFTER,
    CHANGE,
    PERCENT,
    WEIGHT,
    SIZES,
    MATCHED_BY = SIZES + 2
};

/* Added to a run's total, so that 1 error of 2 does not outweigh 900 calls of 3,000. */
enum { FEW_EVENTS = 1000, FEW_BYTES = 1 << 20 };
/* One that is there all the time may be the cause of a longer run, but more often waits for it. */
#define BYSTANDER_WEIGHT 0.2

static const TlColumn columns[] = {
    {.name = "subject", .title = N_("Subject"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "name", .title = N_("Name"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "status", .title = N_("In"), .type = TL_COLUMN_TEXT},
    {.name = "metric", .title = N_("Metric"), .type = TL_COLUMN_TEXT},
    {.name = "before", .title = N_("Before"), .type = TL_COLUMN_COUNT, .may_be_time = TRUE},
    {.name = "after", .title = N_("After"), .type = TL_COLUMN_COUNT, .may_be_time = TRUE},
    {.name = "change", .title = N_("Change"), .type = TL_COLUMN_COUNT, .may_be_time = TRUE},
    {.name = "change_pct", .title = N_("In Percent"), .type = TL_COLUMN_REAL},
    {.name = "weight", .title = N_("Weight of the Change"), .type = TL_COLUMN_REAL, .is_bar = TRUE},
    {.name = "count_before", .title = N_("Count Before"), .type = TL_COLUMN_COUNT},
    {.name = "count_after", .title = N_("Count After"), .type = TL_COLUMN_COUNT},
    {.name = "matched_by", .title = N_("Matched By"), .type = TL_COLUMN_TEXT},
};

typedef struct {
    guint32 subject, metric;
    double weight; /* with the sign of the change */
} Change;

static gboolean is_time(const TlMetric *metric)
{
    return g_str_has_suffix(metric->column, "_ns");
}

/* What a change is measured against. All times have the run's length, so that they rank by amount.
 * A count has its own total. */
static double scale_of(const TlComparison *comparison, guint index)
{
    const TlMetric *metric = &comparison->kind->metrics[index];
    if (is_time(metric))
        return (double)MAX(MAX(comparison->lengths[TL_BEFORE], comparison->lengths[TL_AFTER]), 1);
    double totals[TL_SIDES] = {0};
    for (guint i = 0; i < comparison->subjects->len; i++)
        for (guint side = 0; side < TL_SIDES; side++)
            totals[side] +=
                (double)((TlSubject *)comparison->subjects->pdata[i])->sides[side].values[index];
    return MAX(totals[TL_BEFORE], totals[TL_AFTER]) +
           (g_str_has_suffix(metric->column, "_bytes") ? FEW_BYTES : FEW_EVENTS);
}

/* The part of @change that is more than idle threads waiting out a run of another length. */
static double notable_part(const TlComparison *comparison, const TlSubject *subject,
                           TlMetricKind kind, double change)
{
    if (kind == TL_METRIC_SUM || kind == TL_METRIC_MOST)
        return change;
    gboolean outlives = TRUE, fills = TRUE;
    double idle = 0;
    for (guint side = 0; side < TL_SIDES; side++) {
        const TlPresence *presence = &subject->sides[side];
        outlives &= !presence->size || presence->outlives_run;
        fills &= !presence->size || presence->fills_run;
        idle += (side == TL_AFTER ? 1.0 : -1.0) * presence->n_threads *
                (double)comparison->lengths[side];
    }
    if (kind == TL_METRIC_DOUBT || (kind == TL_METRIC_ASLEEP && outlives))
        return 0;
    if (!fills || idle * change <= 0)
        return change;
    double explained = copysign(MIN(fabs(idle), fabs(change)), change);
    return change - explained * (outlives ? 1 : 1 - BYSTANDER_WEIGHT);
}

static int compare_changes(gconstpointer first, gconstpointer second)
{
    return TL_COMPARE(fabs(((const Change *)second)->weight),
                      fabs(((const Change *)first)->weight));
}

static GArray *rank_changes(const TlChanges *changes)
{
    const TlComparison *comparison = changes->comparison;
    const TlMetric *metrics = comparison->kind->metrics;
    double scales[TL_MAX_METRICS] = {0};
    for (guint i = 0; metrics[i].column; i++)
        scales[i] = scale_of(comparison, i);
    GArray *ranked = TL_ARRAY_NEW(Change);
    for (guint32 index = 0; index < comparison->subjects->len; index++) {
        const TlSubject *subject = comparison->subjects->pdata[index];
        gboolean is_chosen = tl_subject_matches(comparison, subject, changes->only);
        for (guint32 i = 0; is_chosen && metrics[i].column; i++) {
            gint64 before = tl_subject_value(comparison, subject, TL_BEFORE, i);
            gint64 after = tl_subject_value(comparison, subject, TL_AFTER, i);
            if (MAX(before, after) <= 0 || (changes->hides_equal && before == after))
                continue;
            double change = MIN(before, after) == TL_UNKNOWN ? 0 : (double)(after - before);
            TL_APPEND(ranked, Change, .subject = index, .metric = i,
                      .weight =
                          notable_part(comparison, subject, metrics[i].kind, change) / scales[i]);
        }
    }
    g_array_sort(ranked, compare_changes);
    return ranked;
}

static const char *tell_match(TlTable *table, const TlComparison *comparison,
                              const TlSubject *subject)
{
    const char *own = subject->name.matched_by;
    if (!subject->kin)
        return own;
    const char *process = TL_AT(comparison->lineages->kins, TlKin, subject->kin)->is_moved
                              ? "lineage from a namesake"
                              : "lineage";
    g_autofree char *both = own ? g_strdup_printf("%s and %s", process, own) : NULL;
    return own ? tl_table_text(table, both) : process;
}

static TlCell to_hundredths(double value)
{
    return tl_cell_real(round(100 * value) / 100);
}

static void add_row(TlTable *table, const TlComparison *comparison, Change change, double heaviest)
{
    const TlSubject *subject = comparison->subjects->pdata[change.subject];
    const TlMetric *metric = &comparison->kind->metrics[change.metric];
    TlRow *row;
    TlCell *cells = tl_table_add(table, &row);
    row->key = (guint64)change.subject * TL_MAX_METRICS + change.metric;
    row->is_about_time = is_time(metric);
    g_autofree char *title = tl_subject_title(comparison, subject);
    cells[SUBJECT].text = tl_table_text(table, title);
    cells[NAME].text = tl_subject_name(comparison, subject);
    cells[METRIC].text = metric->column;
    for (guint side = 0; side < TL_SIDES; side++) {
        cells[BEFORE + side].number = tl_subject_value(comparison, subject, side, change.metric);
        cells[SIZES + side].number = subject->sides[side].size;
    }
    gboolean is_in_both = subject->sides[TL_BEFORE].size && subject->sides[TL_AFTER].size;
    cells[STATUS].text = is_in_both ? "both" : subject->sides[TL_AFTER].size ? "added" : "removed";
    cells[MATCHED_BY].text = is_in_both ? tell_match(table, comparison, subject) : NULL;
    gint64 before = cells[BEFORE].number, after = cells[AFTER].number;
    if (MIN(before, after) == TL_UNKNOWN)
        return;
    cells[CHANGE].number = after - before;
    if (before)
        cells[PERCENT] = to_hundredths(100 * (double)(after - before) / (double)before);
    cells[WEIGHT] = to_hundredths(heaviest > 0 ? 100 * change.weight / heaviest : 0);
}

static void fill(const TlReportRun *run)
{
    const TlChanges *changes = (const TlChanges *)run->report;
    g_autoptr(GArray) ranked = rank_changes(changes);
    guint64 count = MIN(ranked->len, run->query->most_rows ?: G_MAXUINT64);
    for (guint i = 0; i < count && tl_run_goes_on(run); i++)
        add_row(run->table, changes->comparison, *TL_AT(ranked, Change, i),
                fabs(TL_AT(ranked, Change, 0)->weight));
    if (ranked->len > count)
        tl_table_add_note(run->table, FALSE, _("These are the weightiest %u of %u."), (guint)count,
                          ranked->len);
    if (changes->comparison->caveats->len)
        tl_table_add_note(run->table, TRUE, "%s", changes->comparison->caveats->str);
}

TlChanges tl_changes_of(const TlComparison *comparison)
{
    return (TlChanges){.report = {.name = "compare",
                                  .summary = N_("What changed between two runs"),
                                  TL_COLUMNS(columns),
                                  .fill = fill,
                                  .has_own_caveats = TRUE},
                       .comparison = comparison};
}

const TlSubject *tl_subject_of_change(const TlComparison *comparison, const TlRow *row)
{
    return comparison->subjects->pdata[row->key / TL_MAX_METRICS];
}
