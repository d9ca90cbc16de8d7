/* Tracks as they are stored, and the pixel columns that are drawn from them. */
#include "load/cache.h"
#include "load/load.h"
#include "query/active.h"
#include "query/columns.h"
#include "query/follow.h"
#include "query/gathered.h"
#include "query/usage.h"
#include "store/counter.h"
#include "store/gather.h"
#include "store/packing.h"
#include "store/squeeze.h"
#include "store/validate.h"
#include "support/harness.h"
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static guint64 random_bits(GRand *random, gint32 most)
{
    guint64 all = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    gint32 bits = g_rand_int_range(random, 0, most + 1);
    return bits ? all >> (64 - bits) : 0;
}

/* Returns the count. Every field takes every length. */
static guint32 random_changes(GRand *random, TlChange *changes)
{
    guint32 count = (guint32)g_rand_int_range(random, 1, TL_TRACK_BLOCK + 1);
    gint64 time = -TL_MAX_TIME;
    for (guint32 i = 0; i < count; i++) {
        guint64 delay = random_bits(random, 63);
        time += delay <= (guint64)(TL_MAX_TIME - time) ? (gint64)delay : 0;
        changes[i] = (TlChange){time,
                                (guint32)random_bits(random, 32),
                                {(guint16)(random_bits(random, 16) - 1)},
                                (guint8)g_rand_int_range(random, 0, TL_STATE_COUNT),
                                (guint8)random_bits(random, 8)};
    }
    return count;
}

static void test_packing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 2000; round++) {
        TlChange changes[TL_TRACK_BLOCK] = {0}, unpacked[TL_TRACK_BLOCK];
        guint8 bytes[TL_PACKED_ROOM] = {0};
        guint32 count = random_changes(random, changes);
        TlRange when = {changes[0].time, changes[count - 1].time};
        gsize size = tl_changes_pack(changes, count, bytes);
        g_assert_cmpuint(size, <=, TL_PACKED_BYTES);
        g_assert_cmpuint(tl_changes_unpack(bytes, size, when, unpacked), ==, count);
        g_assert_cmpmem(unpacked, count * sizeof *changes, changes, count * sizeof *changes);

        g_assert_cmpuint(tl_changes_unpack(bytes, size - 1, when, unpacked), ==, 0);
        if (when.end-- > when.begin)
            g_assert_cmpuint(tl_changes_unpack(bytes, size, when, unpacked), ==, 0);
    }
}

/* A checksum can match by chance, and then the block must still be safe to walk. */
static void test_damaged_blocks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint accepted = 0;
    for (guint round = 0; round < 5000; round++) {
        TlChange changes[TL_TRACK_BLOCK] = {0};
        guint8 bytes[TL_PACKED_ROOM] = {0};
        guint32 count = random_changes(random, changes);
        TlRange when = {changes[0].time, changes[count - 1].time};
        gsize size = tl_changes_pack(changes, count, bytes);
        bytes[g_rand_int_range(random, 0, (gint32)size)] = (guint8)g_rand_int(random);
        count = tl_changes_unpack(bytes, size, when, changes);
        accepted += count > 0;
        for (guint32 i = 0; i < count; i++) {
            g_assert_cmpuint(changes[i].state, <, TL_STATE_COUNT);
            g_assert_cmpint(changes[i].time, >=, i ? changes[i - 1].time : when.begin);
            g_assert_cmpint(changes[i].time, <=, when.end);
        }
    }
    g_assert_cmpuint(accepted, >, 0);
}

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

static TlTrace *load(TlLoadOptions options)
{
    g_autoptr(GError) error = NULL;
    TlTrace *trace = tl_load((const char *[]){"trace", NULL}, &options, NULL, &error);
    g_assert_no_error(error);
    return trace;
}

/* Every page that can be written is. */
static const TlLoadOptions paged = {.track_parts_in_memory = 1};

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
    g_autoptr(TlTrace) fresh = load((TlLoadOptions){.no_cache = TRUE}), built = load(paged),
                       cached = load(paged);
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
    g_autoptr(TlTrace) trace = load((TlLoadOptions){.no_cache = TRUE});
    TlPixelColumn column;
    tl_cpu_columns(trace, 0, (TlAxis){.range = tl_trace_everything(trace), .count = 1}, &column,
                   NULL, 0);
    g_assert_cmpfloat_with_epsilon(column.share[TL_CPU_BUSY], 0.25, 1e-6);
    g_assert_cmpfloat_with_epsilon(column.share[TL_CPU_IDLE], 0.75, 1e-6);
}

/* With eight streams, the merge's keys hold times that are up to 2^61 ns apart. */
static void test_merge_over_a_century(void)
{
    write_trace("0 7 tick\n5 1 tick\n6 2 tick\n7 4 tick\n8 5 tick\n"
                "2800000000000000000 6 tick\n2800000000000000000 3 tick\n"
                "2800000000000000001 0 tick\n2800000000000000002 7 tick\n");
    assert_report("events trace",
                  "time_ns,cpu\n0,7\n5,1\n6,2\n7,4\n8,5\n2800000000000000000,3\n"
                  "2800000000000000000,6\n2800000000000000001,0\n2800000000000000002,7\n");
}

/* A block holds delays of up to 4.3 s. The notice in this gap does not stay in the log. */
static void test_merge_across_a_notice(void)
{
    write_trace("0 0 tick\n1 0 tick\n2 0 tick\n3000000000 1 lose 3000000001 2\n6000000000 0 tick\n"
                "6000000001 0 tick\n6000000002 0 tick\n6000000003 1 tick\n");
    assert_report("events trace",
                  "time_ns\n0\n1\n2\n6000000000\n6000000001\n6000000002\n6000000003\n");
}

static void test_squeezing(void)
{
    enum { MOST = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint size = 0; size < MOST; size++) {
        guint8 bytes[MOST], form[2 * MOST] = {0}, back[2 * MOST];
        guint expected = (size + 7) / 8;
        for (guint i = 0; i < size; i++) {
            bytes[i] = g_rand_int_range(random, 0, 8) < (int)size % 9 ? g_rand_int(random) : 0;
            expected += bytes[i] != 0;
        }
        guint8 plain[2 * MOST];
        tl_squeeze(bytes, size, plain, TL_VECTORS_NONE);
        for (TlVectors vectors = TL_VECTORS_NONE; vectors <= tl_best_vectors(); vectors++) {
            g_assert_cmpuint(tl_squeeze(bytes, size, form, vectors), ==, expected);
            g_assert_cmpmem(form, expected, plain, expected);
            g_assert_true(tl_unsqueeze(form, expected, back, size, vectors));
            g_assert_cmpmem(back, size, bytes, size);
            g_assert_false(tl_unsqueeze(form, expected + 1, back, size, vectors));
            g_assert_false(size && tl_unsqueeze(form, expected - 1, back, size, vectors));
        }
    }
}

static TlTrace *load_crowd(guint threads)
{
    workload_write("trace", (Workload){.seed = 3, .cpus = 4, .threads = threads, .events = 900000});
    return tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){0}, NULL, NULL);
}

static TlRange random_range(GRand *random, const TlTrace *trace)
{
    double whole = (double)(trace->end - trace->start);
    gint64 length = (gint64)(whole * pow(10, -5 * pow(g_rand_double(random), 2)));
    gint64 begin = trace->start + (gint64)(g_rand_double(random) * (whole - (double)length));
    return (TlRange){begin, begin + length};
}

static void test_active_threads(const void *path)
{
    g_autoptr(TlTrace) trace =
        path ? tl_load((const char *[]){path, NULL}, &(TlLoadOptions){0}, NULL, NULL)
             : load_crowd(4500);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_assert_cmpuint(trace->threads->len, >, 4000);
    for (guint round = 0; round < 60; round++) {
        TlRange range = random_range(random, trace);
        g_autofree guint8 *active = tl_active_threads(trace, range);
        for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++)
            g_assert_cmpint(active[i], ==, tl_follow_is_active(trace, i, range));
    }
}

static void assert_same_place(const TlTrackCursor *a, const TlTrackCursor *b)
{
    g_assert_cmpmem(&a->change, sizeof a->change, &b->change, sizeof b->change);
    g_assert_cmpint(a->end, ==, b->end);
}

/* Works out the totals and lanes of @range from a walk over @flat, which has no pages. */
static void check_paged_range(const TlTrace *flat, const TlTrace *trace, guint32 thread,
                              TlRange range)
{
    enum { LANES = 8 };
    const TlTrack *track = &tl_trace_thread(trace, thread)->track;
    TlTrackCursor expected, cursor;
    tl_track_cursor_init(&expected, &tl_trace_thread(flat, thread)->track, flat->file,
                         range.begin - 1);
    tl_track_cursor_init(&cursor, track, trace->file, range.begin - 1);
    gint64 ns[TL_STATE_COUNT] = {0};
    guint8 ran_on[LANES] = {0}, marked[LANES] = {0};
    do {
        assert_same_place(&cursor, &expected);
        TlChange change = expected.change;
        ns[change.state] +=
            tl_range_length(tl_range_clip((TlRange){change.time, expected.end}, range));
        if (tl_state_is_on_cpu(change.state) &&
            (expected.end > range.begin || change.time >= range.begin))
            ran_on[change.lane] = TRUE;
    } while (expected.end < range.end && tl_track_cursor_next(&expected) &&
             tl_track_cursor_next(&cursor));
    assert_same_place(&cursor, &expected);
    while (expected.change.time > range.begin && tl_track_cursor_previous(&expected)) {
        g_assert_true(tl_track_cursor_previous(&cursor));
        assert_same_place(&cursor, &expected);
    }
    TlTotals totals = tl_track_totals(track, trace->file, range);
    g_assert_cmpmem(totals.ns, sizeof totals.ns, ns, sizeof ns);
    tl_track_mark_lanes(track, trace->file, range, marked, LANES);
    g_assert_cmpmem(marked, LANES, ran_on, LANES);
}

static const Workload long_tracks = {.seed = 7, .cpus = 4, .threads = 5, .events = 400000};

static void test_pages(void)
{
    workload_write("trace", long_tracks);
    g_autoptr(TlTrace) flat = load((TlLoadOptions){.no_cache = TRUE});
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint32 budget = 1; budget < 1000; budget *= 20) {
        g_autoptr(TlTrace) trace =
            load((TlLoadOptions){.no_cache = TRUE, .track_parts_in_memory = budget});
        for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
            const TlTrack *track = &tl_trace_thread(trace, i)->track;
            g_assert_cmpuint(track->n_blocks, >, TL_TRACK_PAGE * TL_TRACK_PAGE);
            g_assert_cmpuint(tl_trace_thread(flat, i)->track.n_parts, ==, track->n_blocks);
            /* Each of the three levels may have a page that is not full yet. */
            g_assert_cmpuint(track->n_parts, <, budget + 3 * TL_TRACK_PAGE);
            check_paged_range(flat, trace, i, tl_trace_everything(trace));
            for (guint round = 0; round < 20; round++)
                check_paged_range(flat, trace, i, random_range(random, trace));
        }
        g_assert_true(tl_trace_check(trace, NULL));
    }
}

static void test_damaged_page(void)
{
    workload_write("trace", long_tracks);
    g_autoptr(TlTrace) trace = load(paged);
    const TlTrack *track = &tl_trace_thread(trace, TL_FIRST_TASK)->track;
    TlParts top = tl_track_top(track);
    g_assert_true(tl_part_is_page(&top, 0));
    TlExtent page = top.all[0].extent;
    guint8 bytes[TL_PAGE_ROOM];
    g_assert_true(tl_store_file_read(trace->file, page, bytes));
    bytes[page.size / 2] ^= 1;
    g_assert_true(tl_store_file_write(trace->file, bytes, page.size, page.offset, NULL));

    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, trace->file, top.all[0].time);
    g_assert_false(tl_trace_check(trace, NULL));
    do
        g_assert_cmpuint(cursor.change.state, ==, TL_THREAD_UNKNOWN);
    while (cursor.end < tl_part(&top, 1)->time && tl_track_cursor_next(&cursor));
    g_assert_cmpint(cursor.end, ==, tl_part(&top, 1)->time);
    TlPixelColumn columns[COLUMNS];
    tl_thread_columns(trace, TL_FIRST_TASK,
                      (TlAxis){.range = tl_part_range(&top, 0), .count = COLUMNS}, columns, NULL,
                      0);
    g_assert_cmpuint(columns[COLUMNS / 2].states, ==, 1U << TL_THREAD_UNKNOWN);
}

/* Frees @counts. */
static TlCount add_up(GArray *counts)
{
    TlCount all = {0};
    TL_FOREACH (TlCount, count, counts) {
        tl_count_add(&all, count);
        all.actor +=
            (count->actor * 31 + count->class_id) * (guint32)(count->events + count->total_ns);
    }
    g_array_unref(counts);
    return all;
}

/* A filter makes the count read every event, where it would take the summaries of groups. */
static void test_groups(void)
{
    g_autoptr(TlTrace) trace = load_crowd(1500);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_assert_cmpuint(trace->groups->len, >, 2);
    g_assert_cmpuint(trace->groups->len, <, trace->blocks->len / 4);
    for (guint round = 0; round < 25; round++) {
        g_auto(TlQuery) query = {.range = round ? random_range(random, trace)
                                                : tl_trace_everything(trace)};
        TlCount summed = add_up(tl_query_count(&query, trace, NULL));
        query.filter = tl_filter_new(trace, "cpu >= 0", NULL, NULL);
        TlCount read = add_up(tl_query_count(&query, trace, NULL));
        g_assert_cmpmem(&summed, sizeof summed, &read, sizeof read);
    }
}

static void test_totals(void)
{
    g_autoptr(TlTrace) trace = load_crowd(1500);
    g_assert_cmpuint(trace->totals.count, >, 1);
    TlRange all = tl_trace_everything(trace);
    const TlQuery queries[] = {{.range = all},
                               {.range = all, .thread = TL_FIRST_TASK + 7},
                               {.range = {all.begin + 1, all.end}},
                               {.range = {all.begin, all.end - 1}}};
    for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_auto(TlQuery) query = queries[i];
        g_autoptr(TlUsage) usage = tl_usage_new(&query, trace, NULL);
        TlCount stored = add_up(g_array_ref(usage->counts));
        query.filter = tl_filter_new(trace, "cpu >= 0", NULL, NULL);
        TlCount read = add_up(tl_query_count(&query, trace, NULL));
        g_assert_cmpmem(&stored, sizeof stored, &read, sizeof read);
    }
}

static void test_finding_on_no_lane(void)
{
    write_trace("0 0 switch idle 0 a:7\n1 0 lose 5 3\n9 0 switch a:7 S idle\n");
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_true(tl_trace_is_consistent(trace));
    TlFinding *finding = TL_AT(trace->findings, TlFinding, 0);
    finding->lane = -1;
    g_assert_true(tl_trace_is_consistent(trace));
    finding->lane = -2;
    g_assert_false(tl_trace_is_consistent(trace));
    finding->lane = (gint32)trace->tracks->len;
    g_assert_false(tl_trace_is_consistent(trace));
}

static void test_block_at_no_instant(void)
{
    write_trace("0 0 switch idle 0 a:7\n9 0 switch a:7 S idle\n");
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_true(tl_trace_is_consistent(trace));
    TlLogBlock *block = TL_AT(trace->blocks, TlLogBlock, 0), sound = *block;
    block->first_time = -TL_MAX_TIME - 1;
    g_assert_false(tl_trace_is_consistent(trace));
    *block = sound;
    block->last_time = TL_MAX_TIME + 1;
    g_assert_false(tl_trace_is_consistent(trace));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/store/packing", test_packing);
    add_case("/store/squeezing", test_squeezing);
    add_case("/store/finding-on-no-lane", test_finding_on_no_lane);
    add_case("/store/block-at-no-instant", test_block_at_no_instant);
    add_case("/store/groups", test_groups);
    add_case("/store/totals", test_totals);
    add_data_case("/store/active-threads", test_active_threads, NULL);
    const char *many = "corpus/public/tracecompass/many-threads";
    add_trace_case("/store/active-threads-recorded", many, test_active_threads, many);
    add_case("/store/damaged-blocks", test_damaged_blocks);
    add_case("/store/columns-of-few-threads", test_few_threads);
    add_case("/store/columns-of-many-threads", test_many_threads);
    add_case("/store/merge-over-a-century", test_merge_over_a_century);
    add_case("/store/merge-across-a-notice", test_merge_across_a_notice);
    add_case("/store/columns-of-gathered-pages", test_gathered_pages);
    add_case("/store/pages", test_pages);
    add_case("/store/damaged-page", test_damaged_page);
    add_case("/store/centuries-in-one-column", test_centuries_in_one_column);
    return g_test_run();
}
