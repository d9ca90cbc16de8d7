/* What a load does for the sake of very large traces. */
#include "query/columns.h"
#include "query/gathered.h"
#include "store/log.h"
#include "support/harness.h"
#include "support/loaded.h"
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

#include <sys/mman.h>
#include <unistd.h>

/* From 0 to 1. */
static double cached_share(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize size = g_mapped_file_get_length(file), n_pages = (size - 1) / getpagesize() + 1;
    g_autofree guint8 *pages = g_malloc(n_pages);
    g_assert_cmpint(mincore(g_mapped_file_get_contents(file), size, pages), ==, 0);
    gsize cached = 0;
    for (gsize i = 0; i < n_pages; i++)
        cached += pages[i] & 1;
    return (double)cached / (double)n_pages;
}

static void test_trace_passes_through_memory(void)
{
    static const char path[] = "trace/kernel_0";
    workload_write("trace", (Workload){.seed = 1, .cpus = 2, .threads = 20, .events = 1000000});
    shell("sync %s && dd if=%s iflag=nocache count=0 status=none", path, path);
    if (cached_share(path) > 0.1) {
        g_test_skip("this file system keeps its files in memory");
        return;
    }
    g_autoptr(TlTrace) large =
        load_written((TlLoadOptions){.no_cache = TRUE, .memory_bytes = 1 << 20});
    g_assert_cmpfloat(cached_share(path), <, 0.5);
    g_autoptr(TlTrace) small = load_written((TlLoadOptions){.no_cache = TRUE});
    g_assert_cmpfloat(cached_share(path), >, 0.5);
    g_assert_cmpuint(large->n_events, ==, small->n_events);
}

static gboolean is_gathered(const TlTrace *trace, guint32 thread)
{
    return tl_thread_reading(trace, thread, tl_trace_everything(trace)).copy != NULL;
}

static void test_damaged_gathered_copy(void)
{
    enum { THREAD = TL_FIRST_TASK + 5, COLUMNS = 1000 };
    workload_write("trace", (Workload){.seed = 2, .cpus = 4, .threads = 800, .events = 800000});
    g_autoptr(TlTrace) trace = load_written((TlLoadOptions){0});
    g_assert_false(is_gathered(trace, THREAD));
    g_assert_true(tl_gathered_prepare(trace, NULL, NULL));
    g_assert_true(is_gathered(trace, THREAD));

    TlAxis axis = {.range = tl_trace_everything(trace), .count = COLUMNS};
    g_autofree TlPixelColumn *columns = g_new(TlPixelColumn, COLUMNS);
    tl_thread_columns(trace, THREAD, axis, columns, NULL, 0);
    g_assert_true(tl_trace_check(trace, NULL));
    TlBlockReading reading = tl_thread_reading(trace, THREAD, axis.range);
    g_assert_true(tl_store_file_write(reading.copy, "damage", 6, reading.copy_offset + 9, NULL));
    tl_thread_columns(trace, THREAD, axis, columns, NULL, 0);
    g_assert_false(tl_trace_check(trace, NULL));
}

/* Its batches become blocks as they are, unless they span more than a block can. */
static void test_lone_stream(void)
{
    enum { EVENTS = 200000, STEP_US = 3, PAUSE_US = 5000000, EVENTS_BETWEEN_PAUSES = 70001 };
    g_autoptr(GString) script = g_string_new(NULL);
    for (gint64 i = 0; i < EVENTS; i++)
        g_string_append_printf(script, "%" G_GINT64_FORMAT " 0 tick\n",
                               1000 * (i * STEP_US + i / EVENTS_BETWEEN_PAUSES * PAUSE_US));
    write_trace(script->str);
    g_autoptr(TlTrace) trace = load_written((TlLoadOptions){.no_cache = TRUE});
    g_assert_cmpuint(trace->n_events, ==, EVENTS);
    g_auto(TlLogReader) reader = {.trace = trace};
    for (gint64 i = 0; i < EVENTS; i++)
        g_assert_cmpint(tl_log_event(&reader, i)->time - trace->start, ==,
                        1000 * (i * STEP_US + i / EVENTS_BETWEEN_PAUSES * PAUSE_US));
}

/* The tournament has each depth from 1 to 6. Payloads are shorter and longer
 * than one copy of the merge's. */
static void test_merge_of_any_width(void)
{
    enum { EVENTS = 6000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int n_cpus = 2; n_cpus < 40; n_cpus = 2 * n_cpus - 1) {
        g_autoptr(GString) script = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new("time_ns,cpu,fields\n");
        for (int i = 0; i < EVENTS; i++) {
            int cpu = g_rand_int_range(random, 0, n_cpus), width = g_rand_int_range(random, 1, 150);
            g_string_append_printf(script, "%d %d note msg=x%0*d\n", 7 * i, cpu, width, i);
            g_string_append_printf(expected, "%d,%d,\"msg=\"\"x%0*d\"\"\"\n", 7 * i, cpu, width, i);
        }
        shell("rm -rf trace");
        write_trace(script->str);
        assert_report("events trace", expected->str);
    }
}

static int compare_tens(gconstpointer a, gconstpointer b, gpointer unused)
{
    return TL_COMPARE(*(const int *)a / 10, *(const int *)b / 10);
}

static void test_sorting_what_is_nearly_sorted(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GArray) numbers = TL_ARRAY_NEW(int);
        for (int i = 0, in_order = g_rand_int_range(random, 0, 30); i < round % 30; i++)
            TL_APPEND(numbers, int, i < in_order ? 4 * i : g_rand_int_range(random, 0, 120));
        g_autoptr(GArray) expected = g_array_copy(numbers);
        g_array_sort_with_data(expected, compare_tens, NULL);
        tl_array_sort_if_needed(numbers, compare_tens, NULL);
        g_assert_cmpmem(numbers->data, numbers->len * sizeof(int), expected->data,
                        expected->len * sizeof(int));
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/large-loads/trace-passes-through-memory", test_trace_passes_through_memory);
    add_case("/large-loads/damaged-gathered-copy", test_damaged_gathered_copy);
    add_case("/large-loads/lone-stream", test_lone_stream);
    add_case("/large-loads/merge-of-any-width", test_merge_of_any_width);
    add_case("/large-loads/sorting-what-is-nearly-sorted", test_sorting_what_is_nearly_sorted);
    return g_test_run();
}
