/* Stored spans and counters, against a naive scan of what was put in. */
#include "analysis/results.h"
#include "base/scratch.h"
#include "support/harness.h"

#include <math.h>
#include <unistd.h>

enum { OWNERS = 3, LEVELS = 2, PER_TRACK = 1000, HORIZON = 200000 };

typedef struct {
    GRand *random;
    TlStoreFile *file;
    TlResultsWriter *writer;
} Fixture;

static Fixture begin(void)
{
    TlStoreFile *file =
        free_after_case(tl_store_file_new(tl_scratch_open()), (GDestroyNotify)tl_store_file_unref);
    return (Fixture){
        .random = free_after_case(g_rand_new_with_seed(1), (GDestroyNotify)g_rand_free),
        .file = file,
        .writer =
            free_after_case(tl_results_writer_new(file), (GDestroyNotify)tl_results_writer_free)};
}

static TlResults *finish(const Fixture *fixture)
{
    TlExtent contents;
    g_assert_true(tl_results_writer_finish(fixture->writer, &contents, NULL));
    return free_after_case(tl_results_open(fixture->file, contents),
                           (GDestroyNotify)tl_results_free);
}

static gint64 below(const Fixture *fixture, gint64 limit)
{
    return g_rand_int_range(fixture->random, 0, (gint32)limit);
}

static TlRange random_range(const Fixture *fixture)
{
    gint64 begin = below(fixture, HORIZON) - 500;
    return (TlRange){begin, begin + 1 + below(fixture, 1 << below(fixture, 18))};
}

static GArray *new_array(guint element_size)
{
    return free_after_case(g_array_new(FALSE, TRUE, element_size), (GDestroyNotify)g_array_unref);
}

/* The subject of each span is its index among those that were put in. */
static TlSpan random_span(const Fixture *fixture, TlRange when, GArray *all)
{
    TlSpan span = {.when = when,
                   .subject = all->len,
                   .thread = g_rand_int(fixture->random),
                   .detail = g_rand_int(fixture->random),
                   .extra = (guint16)g_rand_int(fixture->random),
                   .flags = (guint16)g_rand_int(fixture->random)};
    g_array_append_val(all, span);
    return span;
}

static gboolean shares_time(const TlSpan *span, TlRange range)
{
    return span->when.begin == span->when.end
               ? tl_range_contains(range, span->when.begin)
               : tl_range_length(tl_range_clip(span->when, range)) > 0;
}

static gboolean append_span(const TlSpan *span, gpointer array)
{
    g_array_append_vals(array, span, 1);
    return TRUE;
}

static void test_overlapping_spans(void)
{
    Fixture fixture = begin();
    TlSpanWriter *writer = tl_results_add_spans(fixture.writer, "spans");
    GArray *all = new_array(sizeof(TlSpan));
    for (guint i = 0; i < OWNERS * PER_TRACK * 3; i++) {
        TlRange when = random_range(&fixture);
        TlSpan span = random_span(&fixture, (TlRange){when.begin, when.end - 1}, all);
        tl_span_writer_add_overlapping(writer, span.subject % OWNERS, &span);
    }
    const TlSpans *spans = tl_results_spans(finish(&fixture), "spans");
    for (int round = 0; round < 100 && !g_test_failed(); round++) {
        TlRange range = random_range(&fixture);
        guint32 owner = (guint32)below(&fixture, OWNERS + 1);
        g_autoptr(GArray) got = tl_spans_collect(spans, owner, range);
        gint64 unmatched = 0, earliest = G_MININT64;
        TL_FOREACH (TlSpan, span, all)
            if (span->subject % OWNERS == owner && shares_time(span, range))
                unmatched += span->subject + 1;
        TL_FOREACH (TlSpan, span, got) {
            g_assert_cmpmem(span, sizeof *span, TL_AT(all, TlSpan, span->subject), sizeof *span);
            g_assert_cmpint(span->when.begin, >=, earliest);
            earliest = span->when.begin;
            unmatched -= span->subject + 1;
        }
        g_assert_cmpint(unmatched, ==, 0);
        g_autoptr(GArray) visited = TL_ARRAY_NEW(TlSpan);
        tl_spans_visit_in_order(spans, owner, range, append_span, visited);
        g_assert_cmpmem(visited->data, visited->len * sizeof(TlSpan), got->data,
                        got->len * sizeof(TlSpan));
    }
}

static void assert_found(gboolean found, const TlSpan *got, const TlSpan *expected)
{
    g_assert_cmpint(found ? (gint64)got->subject : -1, ==,
                    expected ? (gint64)expected->subject : -1);
}

static void assert_neighbours(const TlSpans *spans, TlSeriesTrack track, const TlSpan *put,
                              gint64 time)
{
    const TlSpan *around = NULL, *before = NULL, *after = NULL;
    for (const TlSpan *span = put; span < put + PER_TRACK; span++) {
        around = tl_range_contains(span->when, time) ? span : around;
        before = span->when.begin < time ? span : before;
        after = span->when.begin > time && !after ? span : after;
    }
    TlSpan got;
    assert_found(tl_spans_find(spans, track, time, &got), &got, around);
    assert_found(tl_spans_step(spans, track, time, -1, &got), &got, before);
    assert_found(tl_spans_step(spans, track, time, 1, &got), &got, after);
}

static void assert_summaries(const TlSpans *spans, TlSeriesTrack track, const TlSpan *put)
{
    gint64 total = 0;
    for (const TlSpan *span = put; span < put + PER_TRACK; span++)
        total += tl_range_length(span->when);
    for (gint64 resolution = 1; resolution < 10L * HORIZON; resolution *= 7) {
        g_autoptr(GArray) summaries = TL_ARRAY_NEW(TlSpanSummary);
        tl_spans_summarize(spans, track, (TlRange){0, 10L * HORIZON}, resolution, summaries);
        gint64 count = 0, ns = 0;
        TL_FOREACH (TlSpanSummary, summary, summaries) {
            g_assert_true(summary->count == 1 || tl_range_length(summary->span.when) <= resolution);
            count += summary->count;
            ns += summary->total_ns;
        }
        g_assert_cmpint(count, ==, PER_TRACK);
        g_assert_cmpint(ns, ==, total);
        if (resolution > HORIZON)
            g_assert_cmpuint(summaries->len, ==, PER_TRACK / TL_SERIES_BLOCK + 1);
    }
}

static TlSeriesTrack track_number(guint number)
{
    return (TlSeriesTrack){.owner = number / LEVELS, .level = number % LEVELS};
}

/* Odd tracks are added in a random order, as a file that is not sorted would give them. */
static void test_nested_spans(void)
{
    Fixture fixture = begin();
    TlSpanWriter *writer = tl_results_add_spans(fixture.writer, "spans");
    GArray *all = new_array(sizeof(TlSpan));
    for (guint track = 0; track < OWNERS * LEVELS; track++) {
        for (gint64 i = 0, time = 0; i < PER_TRACK; i++) {
            gint64 start = time + below(&fixture, 3) * 50;
            time = random_span(&fixture, (TlRange){start, start + 1 + below(&fixture, 200)}, all)
                       .when.end;
        }
        for (guint i = 0; i < PER_TRACK; i++)
            tl_span_writer_add(
                writer, track_number(track),
                TL_AT(all, TlSpan, track * PER_TRACK + (track % 2 ? i * 377 % PER_TRACK : i)));
    }
    const TlSpans *spans = tl_results_spans(finish(&fixture), "spans");
    g_assert_cmpuint(tl_spans_count_levels(spans, 1), ==, LEVELS);
    g_assert_cmpuint(tl_spans_count_levels(spans, OWNERS), ==, 0);
    for (guint track = 0; track < OWNERS * LEVELS; track++) {
        const TlSpan *put = TL_AT(all, TlSpan, track * PER_TRACK);
        assert_summaries(spans, track_number(track), put);
        for (guint i = 0; i < PER_TRACK && !g_test_failed(); i += 16)
            for (int off = -1; off <= 1; off++) {
                assert_neighbours(spans, track_number(track), put, put[i].when.begin + off);
                assert_neighbours(spans, track_number(track), put, put[i].when.end + off);
            }
    }
}

/* More tracks than the writer keeps open, so that each is written in pieces. */
static void test_many_tracks(void)
{
    enum { TRACKS = 140000 };
    Fixture fixture = begin();
    TlSpanWriter *writer = tl_results_add_spans(fixture.writer, "spans");
    for (gint64 i = 0; i < 2L * TRACKS; i++)
        tl_span_writer_add(writer, (TlSeriesTrack){.owner = i % TRACKS},
                           &(TlSpan){.when = {i, i + 1}});
    const TlSpans *spans = tl_results_spans(finish(&fixture), "spans");
    g_autoptr(GArray) got = tl_spans_collect(spans, 7, (TlRange){0, 2L * TRACKS});
    g_assert_cmpuint(got->len, ==, 2);
    g_assert_cmpint(TL_AT(got, TlSpan, got->len - 1)->when.begin, ==, TRACKS + 7);
}

static TlCounterBounds naive_bounds(const GArray *points, TlRange range)
{
    TlCounterBounds bounds = {.min = NAN, .max = NAN};
    for (guint i = 0; i < points->len; i++) {
        const TlCounterPoint *point = TL_AT(points, TlCounterPoint, i);
        if (point->time < range.end &&
            (point->time >= range.begin || i + 1 == points->len || point[1].time > range.begin))
            bounds = (TlCounterBounds){.min = fmin(bounds.min, point->value),
                                       .max = fmax(bounds.max, point->value)};
    }
    return bounds;
}

static void assert_same_number(double got, double expected)
{
    if (!isnan(got) || !isnan(expected))
        g_assert_cmpfloat(got, ==, expected);
}

static void test_counters(void)
{
    Fixture fixture = begin();
    TlCounterWriter *writer = tl_results_add_counters(fixture.writer, "counters");
    GArray *points = new_array(sizeof(TlCounterPoint));
    for (gint64 time = 0; time < HORIZON - 5000; time += below(&fixture, 5) * 50) {
        TlCounterPoint point = {.time = time, .value = (double)(below(&fixture, 100000) - 300) / 8};
        g_array_append_val(points, point);
        tl_counter_writer_add(writer, 1, point);
        tl_counter_writer_add(writer, 0, (TlCounterPoint){.time = time, .value = 1e9});
    }
    const TlCounters *counters = tl_results_counters(finish(&fixture), "counters");
    assert_same_number(tl_counters_bounds(counters, 1).max,
                       naive_bounds(points, (TlRange){0, HORIZON}).max);
    assert_same_number(tl_counters_value_at(counters, 2, HORIZON), NAN);
    for (int round = 0; round < 200 && !g_test_failed(); round++) {
        TlCounterBounds columns[10];
        gint64 start = below(&fixture, HORIZON / 50) * 50 - 1000, width = 25 << below(&fixture, 12);
        tl_counters_columns(counters, 1, (TlRange){start, start + width * 10}, 10, columns);
        for (gint64 i = 0; i < 10; i++) {
            TlCounterBounds expected =
                naive_bounds(points, (TlRange){start + width * i, start + width * (i + 1)});
            assert_same_number(columns[i].min, expected.min);
            assert_same_number(columns[i].max, expected.max);
        }
        /* No point is at an odd time, so one value holds there. */
        assert_same_number(tl_counters_value_at(counters, 1, start),
                           naive_bounds(points, (TlRange){start + 1, start + 2}).min);
    }
}

enum { SKETCH_PIXELS = 100, SKETCH_SLACK = TL_SLICE_PIXELS + 1 };

/* From a few records in a pixel to whole blocks. */
static TlRange random_view(const Fixture *fixture, gint64 *pixel_ns)
{
    *pixel_ns = 20 + below(fixture, 40 << below(fixture, 10));
    gint64 start = below(fixture, HORIZON) - *pixel_ns * SKETCH_PIXELS / 2;
    return (TlRange){start, start + *pixel_ns * SKETCH_PIXELS};
}

static gboolean any_touches(const GArray *array, TlRange range)
{
    gsize size = g_array_get_element_size((GArray *)array);
    for (guint i = 0; i < array->len; i++)
        if (shares_time((const void *)(array->data + i * size), range))
            return TRUE;
    return FALSE;
}

static void test_span_sketches(void)
{
    Fixture fixture = begin();
    TlSpanWriter *writer = tl_results_add_spans(fixture.writer, "spans");
    GArray *all = new_array(sizeof(TlSpan));
    for (gint64 time = 0; time < HORIZON;
         time += below(&fixture, 60) ? below(&fixture, 20) : 4000) {
        TlRange when = {time, time + (below(&fixture, 300) ? below(&fixture, 30) : 9000)};
        TlSpan span = random_span(&fixture, when, all);
        tl_span_writer_add(writer, (TlSeriesTrack){0}, &span);
        time = when.end;
    }
    const TlSpans *spans = tl_results_spans(finish(&fixture), "spans");
    guint n_sketched = 0;
    for (int round = 0; round < 100 && !g_test_failed(); round++) {
        gint64 pixel_ns;
        TlRange view = random_view(&fixture, &pixel_ns);
        g_autoptr(GArray) got = TL_ARRAY_NEW(TlSpanSummary);
        tl_spans_sketch(spans, (TlSeriesTrack){0}, view, SKETCH_PIXELS, got);
        gint64 wide_unmatched = 0;
        TL_FOREACH (TlSpan, span, all) {
            if (!shares_time(span, view))
                continue;
            g_assert_true(any_touches(got, (TlRange){span->when.begin, span->when.end + 1}));
            wide_unmatched += tl_range_length(span->when) > 22 * pixel_ns;
        }
        TL_FOREACH (TlSpanSummary, summary, got) {
            TlRange when = summary->span.when;
            g_assert_true(any_touches(all, (TlRange){when.begin, when.end + 1}));
            if (summary->count > 1)
                g_assert_cmpint(tl_range_length(when), <=, TL_SLICE_PIXELS * pixel_ns);
            else
                wide_unmatched -= tl_range_length(when) > 22 * pixel_ns;
            n_sketched += summary->count > 1;
        }
        g_assert_cmpint(wide_unmatched, ==, 0);
    }
    g_assert_cmpuint(n_sketched, >, 0);
}

static void test_value_sketches(void)
{
    enum { PEAK = 1500, STEP = PEAK / TL_VALUE_STEPS };
    Fixture fixture = begin();
    TlCounterWriter *writer = tl_results_add_counters(fixture.writer, "counters");
    GArray *points = new_array(sizeof(TlCounterPoint));
    for (gint64 time = 0; time < HORIZON; time += below(&fixture, 100)) {
        TlCounterPoint point = {.time = time,
                                .value = below(&fixture, 50) ? (double)below(&fixture, 10) : PEAK};
        g_array_append_val(points, point);
        tl_counter_writer_add(writer, 0, point);
    }
    const TlCounters *counters = tl_results_counters(finish(&fixture), "counters");
    for (int round = 0; round < 40 && !g_test_failed(); round++) {
        gint64 pixel_ns;
        TlRange view = random_view(&fixture, &pixel_ns);
        TlCounterBounds columns[SKETCH_PIXELS];
        tl_counters_sketch(counters, 0, view, SKETCH_PIXELS, columns);
        for (gint64 x = 0; x < SKETCH_PIXELS; x++) {
            gint64 left = view.begin + x * pixel_ns, slack = SKETCH_SLACK * pixel_ns;
            TlCounterBounds exact = naive_bounds(points, (TlRange){left, left + pixel_ns});
            TlCounterBounds near =
                naive_bounds(points, (TlRange){left - slack, left + pixel_ns + slack});
            g_assert_cmpint(isnan(columns[x].max), ==, isnan(exact.max));
            if (isnan(exact.max))
                continue;
            g_assert_cmpfloat(columns[x].max, >=, exact.max - 1e-9);
            g_assert_cmpfloat(columns[x].min, <=, exact.min + 1e-9);
            g_assert_cmpfloat(columns[x].max, <=, near.max + STEP);
            g_assert_cmpfloat(columns[x].min, >=, near.min - STEP);
        }
    }
}

static void test_columns_within_a_nanosecond(void)
{
    Fixture fixture = begin();
    TlCounterWriter *writer = tl_results_add_counters(fixture.writer, "counters");
    tl_counter_writer_add(writer, 0, (TlCounterPoint){.time = 0, .value = 3});
    tl_counter_writer_add(writer, 0, (TlCounterPoint){.time = 1, .value = 5});
    TlCounterBounds columns[8];
    tl_counters_columns(tl_results_counters(finish(&fixture), "counters"), 0,
                        (TlRange){.begin = 0, .end = 2}, G_N_ELEMENTS(columns), columns);
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        assert_same_number(columns[i].max, i < 4 ? 3 : 5);
}

static void test_span_beyond_limits(void)
{
    Fixture fixture = begin();
    tl_span_writer_add(tl_results_add_spans(fixture.writer, "spans"), (TlSeriesTrack){0},
                       &(TlSpan){.when = {.begin = 5, .end = 9}, .thread = 7});
    TlResults *results = finish(&fixture);
    TlSpanLimits limits = {.subject = 1, .thread = 8, .detail = 1};
    TlSpan span;
    g_assert_true(tl_spans_find(tl_results_spans_within(results, "spans", limits),
                                (TlSeriesTrack){0}, 6, &span));
    limits.thread = 7;
    g_assert_false(tl_spans_find(tl_results_spans_within(results, "spans", limits),
                                 (TlSeriesTrack){0}, 6, &span));
    g_assert_true(tl_store_file_is_damaged(fixture.file));
}

static void test_damaged_block(void)
{
    Fixture fixture = begin();
    tl_span_writer_add(tl_results_add_spans(fixture.writer, "spans"), (TlSeriesTrack){0},
                       &(TlSpan){.when = {5, 9}});
    const TlSpans *spans = tl_results_spans(finish(&fixture), "spans");
    TlSpan span;
    g_assert_true(tl_spans_find(spans, (TlSeriesTrack){0}, 6, &span));
    g_assert_cmpint(pwrite(tl_store_file_descriptor(fixture.file), "\2", 1, 1), ==, 1);
    g_assert_false(tl_spans_find(spans, (TlSeriesTrack){0}, 6, &span));
    g_assert_true(tl_store_file_is_damaged(fixture.file));
}

static void test_texts_and_missing_parts(void)
{
    Fixture fixture = begin();
    const char *const put[] = {"main", NULL, "", "0"};
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (guint i = 0; i < G_N_ELEMENTS(put); i++)
        g_ptr_array_add(texts, (gpointer)put[i]);
    tl_results_add_texts(fixture.writer, "names", texts);
    TlResults *results = finish(&fixture);
    const GPtrArray *got = tl_results_texts(results, "names");
    g_assert_cmpuint(got->len, ==, G_N_ELEMENTS(put));
    for (guint i = 0; i < MIN(got->len, G_N_ELEMENTS(put)); i++)
        g_assert_cmpstr(got->pdata[i], ==, put[i]);
    g_assert_false(tl_store_file_is_damaged(fixture.file));
    g_assert_cmpuint(tl_results_table(results, "absent", 4)->len, ==, 0);
    g_assert_true(tl_store_file_is_damaged(fixture.file));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/series/spans/overlapping", test_overlapping_spans);
    add_case("/series/spans/nested", test_nested_spans);
    add_case("/series/spans/many-tracks", test_many_tracks);
    add_case("/series/counters", test_counters);
    add_case("/series/sketches/spans", test_span_sketches);
    add_case("/series/sketches/values", test_value_sketches);
    add_case("/series/narrow-columns", test_columns_within_a_nanosecond);
    add_case("/series/beyond-limits", test_span_beyond_limits);
    add_case("/series/damaged-block", test_damaged_block);
    add_case("/series/texts", test_texts_and_missing_parts);
    return g_test_run();
}
