/* Spans that take far longer than the others of their name. */
#include "findings/detector.h"
#include "report/span-choice.h"
#include "report/span-list.h"
#include "spans/bindings.h"

extern const TlReport tl_report_spans, tl_report_span_list;

/* A median of fewer says little. */
enum { LEAST_SPANS = 10, LEAST_TIMES_MEDIAN = 10 };
#define LEAST_EXCESS (10 * TL_MILLISECOND)

static gboolean is_outlier(gint64 ns, gint64 median)
{
    return ns - median >= LEAST_EXCESS && ns / LEAST_TIMES_MEDIAN >= median;
}

static gboolean has_outlier(const TlTable *names, guint row)
{
    return tl_table_cell(names, row, "count").number >= LEAST_SPANS &&
           is_outlier(tl_table_cell(names, row, "max_ns").number,
                      tl_table_cell(names, row, "median_ns").number);
}

/* A sentence about the other outliers in the list of @slowest, or "". */
static const char *count_others(TlDetection *self, const TlEvidence *slowest, gint64 median)
{
    enum { MOST_COUNTED = 100 };
    g_autoptr(TlTable) spans = tl_detection_run(self, slowest, MOST_COUNTED + 2);
    guint others = 0;
    for (guint row = 1; spans && row < spans->rows->len; row++)
        others += is_outlier(tl_table_cell(spans, row, "duration_ns").number, median);
    if (others > MOST_COUNTED)
        return tl_detection_phrase(self, _(" Over %d more took at least %d times the median."),
                                   MOST_COUNTED, LEAST_TIMES_MEDIAN);
    return others ? tl_detection_phrase(self, _(" %u more took at least %d times the median."),
                                        others, LEAST_TIMES_MEDIAN)
                  : "";
}

/* A slow span makes those around it slow too, and they are one finding. */
static gboolean is_nested(const TlRow *a, const TlRow *b)
{
    return a->thread == b->thread && tl_range_length(tl_range_clip(a->when, b->when)) > 0;
}

/* The shortest outlier that lies within that of @outer and takes most of it, or NULL. */
static const char *innermost_name(const TlTable *names, guint outer)
{
    const TlRow *around = tl_table_row(names, outer);
    const char *name = NULL;
    gint64 shortest = G_MAXINT64;
    for (guint row = 0; row < names->rows->len; row++) {
        gint64 length = tl_range_length(tl_table_row(names, row)->when);
        if (row != outer && is_nested(tl_table_row(names, row), around) && length < shortest &&
            length > tl_range_length(around->when) / 2 && has_outlier(names, row)) {
            shortest = length;
            name = tl_table_cell(names, row, "name").text;
        }
    }
    return name;
}

static void add_outlier(TlDetection *self, const TlTable *names, guint row)
{
    const char *name = tl_table_cell(names, row, "name").text;
    gint64 median = tl_table_cell(names, row, "median_ns").number;
    gint64 longest = tl_table_cell(names, row, "max_ns").number;
    TlEvidence evidence = {.report = &tl_report_span_list, .row = *tl_table_row(names, row)};
    tl_arguments_append(&evidence.arguments, &tl_parameter_span, name);
    tl_arguments_set_flag(&evidence.arguments, &tl_parameter_slowest, TRUE);
    const char *inner = innermost_name(names, row);
    const char *place = inner ? tl_detection_phrase(self, _(", most of it in “%s”"), inner) : "";
    const char *others = count_others(self, &evidence, median);
    const char *blame = tl_detection_blame(self, &evidence);
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "slow-span",
                                       .title = N_("Outlying Span"),
                                       .severity = TL_SEVERITY_WARNING,
                                       .weight = tl_detection_share(self, longest - median),
                                       .evidence = evidence},
                     /* Translators: the last three are empty, or such as ", most of it in “paint”",
                      * ", waiting for loader 242" and a sentence. */
                     _("The slowest “%s” took %s against a median of %s%s%s.%s"), name,
                     tl_duration_text(longest).text, tl_duration_text(median).text, place, blame,
                     others);
}

void tl_detect_outlying_spans(TlDetection *self)
{
    g_autoptr(TlTable) names =
        tl_trace_may_have_spans(self->trace)
            ? tl_detection_run(self, &(TlEvidence){.report = &tl_report_spans}, 0)
            : NULL;
    if (!names)
        return;
    g_autoptr(GArray) longest_first =
        tl_table_sorted_rows(names, (guint)tl_table_find_column(names, "max_ns"), TRUE);
    const TlRow *found[TL_FINDINGS_OF_A_KIND];
    guint n_found = 0;
    TL_FOREACH (guint32, row, longest_first) {
        gboolean is_new = n_found < TL_FINDINGS_OF_A_KIND && has_outlier(names, *row);
        for (guint i = 0; i < n_found; i++)
            is_new &= !is_nested(found[i], tl_table_row(names, *row));
        if (!is_new)
            continue;
        found[n_found++] = tl_table_row(names, *row);
        add_outlier(self, names, *row);
    }
}
