/* Times what the window asks of a loaded trace: bench-query TRACE FILTER... */
#include "base/startup.h"
#include "load/load.h"
#include "query/search.h"
#include "report/list.h"
#include "report/report.h"

enum { SELECTIONS = 100, SEARCHES = 5 };

static int compare_times(const void *a, const void *b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static double percentile_ms(gint64 *microseconds, guint count, guint percent)
{
    qsort(microseconds, count, sizeof *microseconds, compare_times);
    gint64 chosen = microseconds[(count * percent + 99) / 100 - 1];
    return (double)chosen / 1000;
}

static gboolean time_selections(const TlTrace *trace, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double duration = (double)(trace->end - trace->start);
    gint64 times[SELECTIONS];
    for (guint i = 0; i < SELECTIONS; i++) {
        double a = g_rand_double(random) * duration, b = g_rand_double(random) * duration;
        TlQuery query = {
            .range = {trace->start + (gint64)MIN(a, b), trace->start + (gint64)MAX(a, b)}};
        gint64 began = g_get_monotonic_time();
        g_autoptr(TlTable) table =
            tl_report_run(tl_report_named("statistics"), trace, &query, NULL, error);
        times[i] = g_get_monotonic_time() - began;
        if (!table)
            return FALSE;
    }
    g_print("statistics_median_ms %.1f\n", percentile_ms(times, SELECTIONS, 50));
    g_print("statistics_p99_ms %.1f\n", percentile_ms(times, SELECTIONS, 99));
    return TRUE;
}

static gboolean time_search(const TlTrace *trace, const char *text, GError **error)
{
    gint64 times[SEARCHES];
    guint64 count = 0;
    for (guint i = 0; i < SEARCHES; i++) {
        gint64 began = g_get_monotonic_time();
        g_autoptr(TlFilter) filter = tl_filter_new(trace, text, NULL, error);
        if (!filter)
            return FALSE;
        g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
        times[i] = g_get_monotonic_time() - began;
        count = tl_hits_count(hits);
    }
    g_print("filter_ms %.1f %" G_GUINT64_FORMAT " %s\n", percentile_ms(times, SEARCHES, 50), count,
            text);
    return TRUE;
}

int main(int argc, char **argv)
{
    tl_start_up();
    if (argc < 2) {
        g_printerr("Usage: bench-query TRACE FILTER...\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){argv[1], NULL}, &(TlLoadOptions){0}, NULL, &error);
    gboolean ok = trace && time_selections(trace, &error);
    for (int i = 2; ok && i < argc; i++)
        ok = time_search(trace, argv[i], &error);
    if (!ok)
        g_printerr("%s\n", error->message);
    return !ok;
}
