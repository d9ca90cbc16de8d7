/* The loader while things happen around it: queries, cancelling, reopening, a file that shrinks.
 * ThreadSanitizer runs these too. */
#include "load/load.h"
#include "query/search.h"
#include "report/list.h"
#include "support/harness.h"
#include "support/workload.h"

#include <unistd.h>

enum { EVENTS = 300000 };

typedef struct {
    GThreadPool *queries;
    GCancellable *cancellable;
    gint n_snapshots;
    const char *to_shrink;
    gboolean cancels;
} Watcher;

static void write_workload(void)
{
    workload_write("trace", (Workload){.machine.packet_bytes = 1 << 16,
                                       .seed = 3,
                                       .cpus = 4,
                                       .threads = 40,
                                       .events = EVENTS});
}

/* Takes a reference to the trace. */
static void query_everything(gpointer snapshot, gpointer data)
{
    const Watcher *watcher = data;
    g_autoptr(TlTrace) trace = snapshot;
    TlQuery query = {.range = tl_trace_everything(trace), .most_rows = 100};
    const TlReport *const reports[] = {tl_report_named("statistics"), tl_report_named("cpus"),
                                       tl_report_named("latency"),    tl_report_named("locks"),
                                       tl_report_named("functions"),  tl_report_named("health")};
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autoptr(TlTable) table =
            tl_report_run(reports[i], trace, &query, watcher->cancellable, NULL);
        g_assert_true(table || g_cancellable_is_cancelled(watcher->cancellable));
    }
    g_autoptr(TlFilter) all = tl_filter_new(trace, "cpu >= 0", NULL, NULL);
    g_autoptr(TlHits) hits = tl_search(trace, all, NULL, NULL, watcher->cancellable);
    g_assert_true(!hits || tl_hits_count(hits) == trace->n_events);
}

static void watch(const TlTrace *snapshot, gpointer data)
{
    Watcher *watcher = data;
    g_thread_pool_push(watcher->queries, tl_trace_ref(snapshot), NULL);
    if (watcher->n_snapshots++ == 0 && watcher->to_shrink)
        g_assert_cmpint(truncate(watcher->to_shrink, 100000), ==, 0);
    if (watcher->cancels)
        g_cancellable_cancel(watcher->cancellable);
}

/* Closes the trace while its queries still run. Returns the number of events, or -1. */
static gint64 load_watched(Watcher watcher, gboolean rebuild, gboolean *damaged)
{
    g_autoptr(GCancellable) cancellable = watcher.cancellable = g_cancellable_new();
    watcher.queries = g_thread_pool_new(query_everything, &watcher, 2, TRUE, NULL);
    g_autoptr(GError) error = NULL;
    TlTrace *trace =
        tl_load((const char *[]){"trace", NULL},
                &(TlLoadOptions){.rebuild = rebuild, .on_snapshot = watch, .data = &watcher},
                cancellable, &error);
    gint64 events = trace ? (gint64)trace->n_events : -1;
    if (trace) {
        TL_FOREACH (TlFinding, finding, trace->findings)
            *damaged |= finding->kind == TL_FINDING_DAMAGE;
        g_thread_pool_push(watcher.queries, trace, NULL);
    } else {
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
    g_thread_pool_free(watcher.queries, FALSE, TRUE);
    return events;
}

static gpointer cancel_and_reopen(gpointer unused)
{
    gboolean damaged = FALSE;
    for (guint round = 0; round < 2; round++) {
        g_assert_cmpint(load_watched((Watcher){.cancels = TRUE}, TRUE, &damaged), ==, -1);
        g_assert_cmpint(load_watched((Watcher){0}, TRUE, &damaged), >=, EVENTS);
        g_assert_cmpint(load_watched((Watcher){0}, FALSE, &damaged), >=, EVENTS);
    }
    g_assert_false(damaged);
    return NULL;
}

static void test_two_windows(void)
{
    write_workload();
    GThread *other = g_thread_new("other", cancel_and_reopen, NULL);
    cancel_and_reopen(NULL);
    g_thread_join(other);
}

static void test_file_shrinks(void)
{
    gboolean damaged = FALSE;
    workload_write(
        "trace",
        (Workload){.machine.packet_bytes = 1 << 16, .cpus = 1, .threads = 4, .events = 4 * EVENTS});
    g_assert_cmpint(load_watched((Watcher){.to_shrink = "trace/kernel_0"}, TRUE, &damaged), <,
                    4 * EVENTS);
    g_assert_true(damaged);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/loading/two-windows", test_two_windows);
    add_case("/loading/file-shrinks", test_file_shrinks);
    return g_test_run();
}
