/* Times the reports of the Locks and Calls tabs as they follow a selection: bench-tabs TRACE
 * REPORT... The trace comes from bench-generate, with instrumented threads. */
#include "base/startup.h"
#include "load/load.h"
#include "report/list.h"
#include "report/overlaps.h"
#include "report/report.h"

enum { SELECTIONS = 100, LONGEST_SELECTION_NS = 1000000000 };
enum { MOST_ROWS = 10000 }; /* as in the window */

static int compare_times(const void *a, const void *b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* Prints the report's name; the milliseconds of its first run, which builds any analysis; the
 * median and the 99th percentile of the later ones; and their mean number of rows. */
static gboolean time_report(const TlTrace *trace, const TlReport *report, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(TlQuery) query = {.most_rows = MOST_ROWS};
    /* The first threads are the instrumented ones. */
    if (report->needs_thread)
        query.thread = TL_FIRST_TASK;
    if (tl_report_takes(report, &tl_parameter_span_begin)) {
        tl_arguments_set(&query.arguments, &tl_parameter_span_begin, "event ~ \"mutex_lock_req\"");
        tl_arguments_set(&query.arguments, &tl_parameter_span_end, "event ~ \"mutex_unlock\"");
    }
    gint64 duration = trace->end - trace->start, times[1 + SELECTIONS];
    guint64 rows = 0;
    for (guint i = 0; i <= SELECTIONS; i++) {
        gint64 length = MIN(duration, LONGEST_SELECTION_NS) * MAX(i, 1) / SELECTIONS;
        gint64 begin = trace->start + (gint64)(g_rand_double(random) * (double)(duration - length));
        query.range = (TlRange){.begin = begin, .end = begin + length};
        gint64 began = g_get_monotonic_time();
        g_autoptr(TlTable) table = tl_report_run(report, trace, &query, NULL, error);
        times[i] = g_get_monotonic_time() - began;
        if (!table)
            return FALSE;
        rows += i > 0 ? table->rows->len : 0;
    }
    qsort(times + 1, SELECTIONS, sizeof *times, compare_times);
    gint64 median = times[SELECTIONS / 2], p99 = times[SELECTIONS * 99 / 100];
    g_print("%s %.0f %.1f %.1f %.0f\n", report->name, (double)times[0] / 1000,
            (double)median / 1000, (double)p99 / 1000, (double)rows / SELECTIONS);
    return TRUE;
}

int main(int argc, char **argv)
{
    tl_start_up();
    gboolean is_valid = argc > 2;
    for (int i = 2; i < argc; i++)
        is_valid &= tl_report_named(argv[i]) != NULL;
    if (!is_valid) {
        g_printerr("Usage: bench-tabs TRACE REPORT...\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){argv[1], NULL}, &(TlLoadOptions){0}, NULL, &error);
    gboolean ok = trace != NULL;
    for (int i = 2; ok && i < argc; i++)
        ok = time_report(trace, tl_report_named(argv[i]), &error);
    /* A damaged store would be quick to ask. */
    if (!ok || !tl_trace_check(trace, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    return 0;
}
