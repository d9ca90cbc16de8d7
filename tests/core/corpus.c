/* What must hold on every shared trace: its event count, and the model's invariants. */
#include "support/shared-traces.h"
#include "support/table.h"

static gint64 duration_of(const char *path)
{
    const Table *cpus = report("cpus %s", path);
    return number(cpus, 0, "busy_ns") + number(cpus, 0, "idle_ns") + number(cpus, 0, "unknown_ns");
}

static void assert_no_overlap(const Table *slices, const char *owner_column)
{
    g_autoptr(GHashTable) last_row = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < slices->rows->len; row++) {
        const char *owner = cell(slices, row, owner_column);
        gpointer previous;
        if (g_hash_table_lookup_extended(last_row, owner, NULL, &previous) &&
            number(slices, row, "begin_ns") <
                number(slices, GPOINTER_TO_UINT(previous), "end_ns")) {
            fail("slices of %s %s overlap at %s", owner_column, owner,
                 cell(slices, row, "begin_ns"));
            return;
        }
        g_hash_table_insert(last_row, (char *)owner, GUINT_TO_POINTER(row));
    }
}

static void assert_thread_sums(const Table *threads, gint64 from, gint64 to)
{
    for (guint row = 0; row < threads->rows->len && !g_test_failed(); row++) {
        gint64 on_cpu = number(threads, row, "cpu_ns");
        gint64 total = on_cpu + number(threads, row, "runnable_ns") +
                       number(threads, row, "blocked_ns") + number(threads, row, "unknown_ns");
        gint64 birth = MAX(from, number(threads, row, "birth_ns"));
        gint64 end = *cell(threads, row, "end_ns") ? MIN(to, number(threads, row, "end_ns")) : to;
        /* Without a birth, the life may have begun where an earlier one with that id ended. */
        gboolean reused = !*cell(threads, row, "birth_ns") && total < end - birth &&
                          where(threads, "tid", cell(threads, row, "tid"))->rows->len > 1;
        if (total != MAX(0, end - birth) && !reused)
            fail("thread %s lives from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                 ", but its states add up to %" G_GINT64_FORMAT,
                 cell(threads, row, "tid"), birth, end, total);
        g_assert_cmpint(number(threads, row, "user_ns") + number(threads, row, "syscall_ns") +
                            number(threads, row, "irq_ns"),
                        <=, on_cpu);
    }
}

/* Returns the time that CPUs were busy. */
static gint64 assert_sums(const char *path, gint64 from, gint64 to)
{
    const char *range =
        text("%s --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT, path, from, to);
    const Table *cpus = report("cpus %s", range), *threads = report("threads %s", range);
    for (guint row = 0; row < cpus->rows->len; row++)
        g_assert_cmpint(number(cpus, row, "busy_ns") + number(cpus, row, "idle_ns") +
                            number(cpus, row, "unknown_ns"),
                        ==, to - from);
    assert_thread_sums(threads, from, to);
    g_assert_cmpint(sum(threads, "cpu_ns"), ==, sum(cpus, "busy_ns"));
    g_assert_cmpint(sum(report("processes %s", range), "cpu_ns"), ==, sum(cpus, "busy_ns"));
    return sum(cpus, "busy_ns");
}

static void assert_consistent_schedule(const char *path)
{
    const Table *slices = report("slices %s --sort begin_ns", path);
    g_assert_cmpuint(slices->rows->len, >, 0);
    assert_no_overlap(slices, "cpu");
    assert_no_overlap(slices, "tid");

    gint64 duration = duration_of(path), cut = duration / 3;
    gint64 busy = assert_sums(path, 0, duration);
    g_assert_cmpint(sum(slices, "end_ns") - sum(slices, "begin_ns"), ==, busy);
    g_assert_cmpint(assert_sums(path, 0, cut) + assert_sums(path, cut, duration), ==, busy);
}

static void test_trace(const void *data)
{
    const SharedTrace *trace = data;
    const char *path = text("corpus/%s", trace->path);
    g_assert_cmpint(sum(report("info %s", path), "events"), ==, trace->events);
    g_assert_cmpint(sum(report("event-types %s", path), "count"), ==, trace->events);
    g_assert_cmpint(sum(report("channels %s", path), "events"), ==, trace->events);
    if (trace->events)
        g_assert_cmpuint(where(report("health %s", path), "kind", "damage")->rows->len, ==, 0);
    if (trace->traits & KERNEL)
        assert_consistent_schedule(path);
}

/* Keeps the list complete when the corpus grows. */
static void test_every_trace_is_listed(void)
{
    char **folders =
        split(shell("cd \"$THREADLINE_CORPUS\" && find -L recorded public -name metadata"), "\n");
    g_assert_nonnull(folders[0]);
    for (; *folders; folders++) {
        const SharedTrace *trace = shared_traces;
        while (trace->path && !g_str_has_prefix(*folders, text("%s/", trace->path)))
            trace++;
        if (!trace->path)
            fail("%s is not in shared-traces.c", *folders);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_corpus_case("/corpus/complete", test_every_trace_is_listed);
    for (const SharedTrace *trace = shared_traces; trace->path; trace++)
        add_trace_case(text("/corpus/%s", trace->path), trace->path, test_trace, trace);
    return g_test_run();
}
