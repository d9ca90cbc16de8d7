/* Tracks whose index is in pages on disk, against those whose index is in memory. */
#include "query/columns.h"
#include "support/harness.h"
#include "support/loaded.h"
#include "support/workload.h"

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
    g_autoptr(TlTrace) flat = load_written((TlLoadOptions){.no_cache = TRUE});
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint32 budget = 1; budget < 1000; budget *= 20) {
        g_autoptr(TlTrace) trace =
            load_written((TlLoadOptions){.no_cache = TRUE, .track_parts_in_memory = budget});
        for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
            const TlTrack *track = &tl_trace_thread(trace, i)->track;
            g_assert_cmpuint(track->n_blocks, >, TL_TRACK_PAGE * TL_TRACK_PAGE);
            g_assert_cmpuint(tl_trace_thread(flat, i)->track.n_parts, ==, track->n_blocks);
            /* Each of the three levels may have a page that is not full yet. */
            g_assert_cmpuint(track->n_parts, <, budget + 3 * TL_TRACK_PAGE);
            check_paged_range(flat, trace, i, tl_trace_everything(trace));
            for (guint round = 0; round < 20; round++)
                check_paged_range(flat, trace, i, random_trace_range(random, trace));
        }
        g_assert_true(tl_trace_check(trace, NULL));
    }
}

static void test_damaged_page(void)
{
    enum { COLUMNS = 500 };
    workload_write("trace", long_tracks);
    g_autoptr(TlTrace) trace = load_written(EVERY_PAGE_WRITTEN);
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

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/pages/ranges", test_pages);
    add_case("/pages/damaged-page", test_damaged_page);
    return g_test_run();
}
