/* The pixel columns that are drawn from stored tracks, against the simulated schedule. */
#include "query/columns.h"
#include "load/cache.h"
#include "query/gathered.h"
#include "store/gather.h"
#include "support/harness.h"
#include "support/loaded.h"
#include "support/script.h"
#include "support/workload.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum { COLUMNS = 500, N_ACTIVITIES = DOING_BLOCKED + 1 };

typedef struct {
    double share[N_ACTIVITIES];
    gint32 owner; /* the CPU or the thread; -1 for none, -2 for several */
} Expected;

static void expect_span(Expected *columns, TlAxis axis, const Span *span, gint32 owner)
{
    gint64 width = tl_range_length(axis.range) / axis.count;
    TlRange when = tl_range_clip((TlRange){span->begin, span->end}, axis.range);
    for (gint64 at = when.begin, end; at < when.end; at = end) {
        gint64 x = (at - axis.range.begin) / width;
        end = MIN(when.end, axis.range.begin + (x + 1) * width);
        columns[x].share[span->activity] += (double)(end - at) / (double)width;
        if (span->activity <= DOING_IRQ)
            columns[x].owner = columns[x].owner == -1 || columns[x].owner == owner ? owner : -2;
    }
}

static void clear_expected(Expected *columns)
{
    for (guint x = 0; x < COLUMNS; x++)
        columns[x] = (Expected){.owner = -1};
}

static TlAxis absolute(const TlTrace *trace, TlAxis axis)
{
    return (TlAxis){.range = {trace->start + axis.range.begin, trace->start + axis.range.end},
                    .count = axis.count};
}

/* A block within four columns is drawn as its average. */
static gboolean is_exact(const TlTrace *trace, const TlTrack *track, TlAxis axis)
{
    for (guint32 block = 0; block < track->n_blocks; block++) {
        TlParts parts;
        TlPage page;
        guint32 index = tl_track_find_block(track, trace->file, block, &parts, &page);
        if (tl_range_length(tl_part_range(&parts, index)) * axis.count <=
            4 * tl_range_length(axis.range))
            return FALSE;
    }
    return TRUE;
}

/* How far the sum of a row can be out. An average that an edge of the view cuts takes in what lies
 * beyond it, and so adds up to a column. */
static double edge_error(const TlTrace *trace, const TlTrack *track, TlAxis axis)
{
    double error = 0;
    for (guint edge = 0; edge < 2; edge++) {
        TlParts parts;
        TlPage page;
        guint32 index = tl_track_find_time(track, trace->file,
                                           edge ? axis.range.end : axis.range.begin, &parts, &page);
        error += index < parts.count && parts.all[index].first_block > 0 &&
                 tl_range_length(tl_part_range(&parts, index)) * axis.count <=
                     4 * tl_range_length(axis.range);
    }
    return error;
}

typedef struct {
    const TlTrace *trace;
    History history;
    guint exact_rows, averaged_rows;
} Sample;

/* Averaging over four columns can put the sum so far out by one column. */
static void assert_shares(const double *drawn, const double *simulated, gboolean exact,
                          double leeway)
{
    double surplus = 0;
    for (guint x = 0; x < COLUMNS; x++) {
        surplus += drawn[x] - simulated[x];
        g_assert_cmpfloat(fabs(exact ? drawn[x] - simulated[x] : surplus), <,
                          exact ? 1e-4 : 1.01 + leeway);
    }
    g_assert_cmpfloat(fabs(surplus), <, 1e-2 + leeway);
}

static void assert_states_are_noted(const TlPixelColumn *columns)
{
    for (guint x = 0; x < COLUMNS; x++)
        for (guint state = 0; state < TL_STATE_COUNT; state++)
            g_assert_cmpint(columns[x].states >> state & 1, ==, columns[x].share[state] > 0);
}

static void check_thread(Sample *sample, guint32 index, TlAxis axis)
{
    static const guint states[N_ACTIVITIES][2] = {{TL_THREAD_USER, TL_THREAD_RUNNING},
                                                  {TL_THREAD_SYSCALL, TL_THREAD_STOPPED},
                                                  {TL_THREAD_INTERRUPTED, TL_THREAD_STOPPED},
                                                  {TL_THREAD_PREEMPTED, TL_THREAD_WOKEN},
                                                  {TL_THREAD_SLEEPING, TL_THREAD_UNINTERRUPTIBLE}};
    const TlThread *thread = tl_trace_thread(sample->trace, index);
    Expected expected[COLUMNS];
    clear_expected(expected);
    TL_FOREACH (Span, span, sample->history.spans)
        if (span->tid == thread->tid)
            expect_span(expected, axis, span, span->cpu);
    TlPixelColumn columns[COLUMNS];
    tl_thread_columns_prefetch(sample->trace, index, absolute(sample->trace, axis));
    tl_thread_columns(sample->trace, index, absolute(sample->trace, axis), columns, NULL, 0);
    assert_states_are_noted(columns);
    TlAxis shown = absolute(sample->trace, axis);
    if (tl_thread_reading(sample->trace, index, shown.range).sketches)
        return; /* sketches.c checks those, which round */
    gboolean exact = is_exact(sample->trace, &thread->track, axis);
    double leeway = edge_error(sample->trace, &thread->track, shown);
    ++*(exact ? &sample->exact_rows : &sample->averaged_rows);
    for (guint activity = 0; activity < N_ACTIVITIES; activity++) {
        double drawn[COLUMNS], simulated[COLUMNS];
        for (guint x = 0; x < COLUMNS; x++) {
            drawn[x] =
                columns[x].share[states[activity][0]] + columns[x].share[states[activity][1]];
            simulated[x] = expected[x].share[activity];
        }
        assert_shares(drawn, simulated, exact, leeway);
    }
    for (guint x = 0; x < COLUMNS; x++)
        if (exact)
            g_assert_cmpint(tl_trace_cpu(sample->trace, columns[x].owner), ==,
                            MAX(expected[x].owner, -1));
        else if (columns[x].owner != TL_MIXED && expected[x].owner != -1)
            g_assert_cmpint(tl_trace_cpu(sample->trace, columns[x].owner), ==, expected[x].owner);
}

static void check_cpu(Sample *sample, guint32 lane, TlAxis axis)
{
    Expected expected[COLUMNS];
    clear_expected(expected);
    TL_FOREACH (Span, span, sample->history.spans)
        if (span->activity <= DOING_IRQ && span->cpu == tl_trace_cpu(sample->trace, lane))
            expect_span(expected, axis, span, span->tid);
    TlPixelColumn columns[COLUMNS];
    tl_cpu_columns_prefetch(sample->trace, lane, absolute(sample->trace, axis));
    tl_cpu_columns(sample->trace, lane, absolute(sample->trace, axis), columns, NULL, 0);
    assert_states_are_noted(columns);
    const TlTrack *track = TL_AT(sample->trace->tracks, TlTrack, lane);
    gboolean exact = is_exact(sample->trace, track, axis);
    ++*(exact ? &sample->exact_rows : &sample->averaged_rows);
    double drawn[COLUMNS], simulated[COLUMNS];
    for (guint x = 0; x < COLUMNS; x++) {
        drawn[x] = columns[x].share[TL_CPU_BUSY];
        simulated[x] = expected[x].share[DOING_USER] + expected[x].share[DOING_SYSCALL];
        if (exact)
            g_assert_cmpint(columns[x].owner == TL_MIXED
                                ? -1
                                : tl_trace_thread(sample->trace, columns[x].owner)->tid,
                            ==, MAX(expected[x].owner, -1));
    }
    assert_shares(drawn, simulated, exact,
                  edge_error(sample->trace, track, absolute(sample->trace, axis)));
}

static void check_views(Sample *sample, gint64 end, GRand *random)
{
    const TlTrace *trace = sample->trace;
    for (gint64 width = end / COLUMNS; width > 0; width /= 5) {
        gint64 begin = (gint64)(g_rand_double(random) * (double)(end - width * COLUMNS));
        TlAxis axis = {.range = {begin, begin + width * COLUMNS}, .count = COLUMNS};
        posix_fadvise(tl_store_file_descriptor(trace->file), 0, 0, POSIX_FADV_DONTNEED);
        check_thread(sample,
                     (guint32)g_rand_int_range(random, TL_FIRST_TASK, (gint32)trace->threads->len),
                     axis);
        check_cpu(sample, (guint32)g_rand_int_range(random, 0, (gint32)trace->tracks->len), axis);
    }
    g_assert_true(tl_trace_check(trace, NULL));
}

static GBytes *gather_in_windows(const TlTrace *trace, guint32 window_bytes)
{
    g_autoptr(TlStoreFile) copy = tl_cache_new_file(FALSE, NULL);
    g_autoptr(GArray) offsets = tl_gather_tracks(trace, copy, window_bytes, NULL, NULL);
    g_assert_nonnull(offsets);
    g_autoptr(GMappedFile) mapped =
        g_mapped_file_new_from_fd(tl_store_file_descriptor(copy), FALSE, NULL);
    return g_mapped_file_get_bytes(mapped);
}

/* Those of a large trace end in the middle of tracks. */
static void check_small_windows(const TlTrace *trace)
{
    g_autoptr(GBytes) whole = gather_in_windows(trace, G_MAXINT32),
                      pieced = gather_in_windows(trace, 3000);
    g_assert_true(g_bytes_equal(whole, pieced));
}

/* Returns the number of threads whose tracks were gathered. */
static guint check_workload(Workload workload)
{
    g_autoptr(GArray) spans = TL_ARRAY_NEW(Span), calls = TL_ARRAY_NEW(Call),
                      switches = TL_ARRAY_NEW(Switch), times = TL_ARRAY_NEW(gint64);
    Sample sample = {
        .history = {.spans = spans, .calls = calls, .switches = switches, .event_times = times}};
    workload.history = &sample.history;
    gint64 end = workload_write("trace", workload);
    g_autoptr(GRand) random = g_rand_new_with_seed(workload.seed);
    g_autoptr(TlTrace) fresh = load_written((TlLoadOptions){.no_cache = TRUE}),
                       built = load_written(EVERY_PAGE_WRITTEN),
                       cached = load_written(EVERY_PAGE_WRITTEN);
    g_assert_true(tl_gathered_prepare(fresh, NULL, NULL));
    g_assert_cmpint(fdatasync(tl_store_file_descriptor(built->file)), ==, 0);
    for (guint round = 0; round < 6; round++) {
        sample.trace = (TlTrace *[]){fresh, built, cached}[round % 3];
        /* The second of these finds the first's copy in the cache. */
        if (round > 3)
            g_assert_true(tl_gathered_prepare(sample.trace, NULL, NULL));
        check_views(&sample, end, random);
    }
    g_assert_true(sample.exact_rows && sample.averaged_rows);
    guint gathered = 0;
    for (guint32 thread = 0; thread < cached->threads->len; thread++)
        gathered += tl_thread_reading(cached, thread, tl_trace_everything(cached)).copy != NULL;
    check_small_windows(built);
    return gathered;
}

static void test_few_threads(void)
{
    g_assert_cmpuint(
        check_workload((Workload){.seed = 1, .cpus = 2, .threads = 5, .events = 400000}), ==, 0);
}

static void test_gathered_pages(void)
{
    g_assert_cmpuint(
        check_workload((Workload){.seed = 6, .cpus = 4, .threads = 600, .events = 2000000}), >,
        500);
}

static void test_many_threads(void)
{
    g_assert_cmpuint(
        check_workload((Workload){.seed = 2, .cpus = 4, .threads = 800, .events = 800000}), >, 700);
}

static void test_centuries_in_one_column(void)
{
    write_trace("0 0 switch idle 0 cat:7\n"
                "700000000000000000 0 switch cat:7 S idle\n"
                "2800000000000000000 0 tick\n");
    g_autoptr(TlTrace) trace = load_written((TlLoadOptions){.no_cache = TRUE});
    TlPixelColumn column;
    tl_cpu_columns(trace, 0, (TlAxis){.range = tl_trace_everything(trace), .count = 1}, &column,
                   NULL, 0);
    g_assert_cmpfloat_with_epsilon(column.share[TL_CPU_BUSY], 0.25, 1e-6);
    g_assert_cmpfloat_with_epsilon(column.share[TL_CPU_IDLE], 0.75, 1e-6);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/columns/of-few-threads", test_few_threads);
    add_case("/columns/of-many-threads", test_many_threads);
    add_case("/columns/of-gathered-pages", test_gathered_pages);
    add_case("/columns/centuries-in-one-column", test_centuries_in_one_column);
    return g_test_run();
}
