/* Times queries for the events of a millisecond, as the SQL tab runs them: bench-sql TRACE */
#include "base/startup.h"
#include "load/load.h"
#include "sql/statement.h"

enum { QUERIES = 100, MILLISECOND = 1000000 };

static int compare_times(const void *a, const void *b)
{
    return TL_COMPARE(*(const double *)a, *(const double *)b);
}

static gboolean ask(const TlTrace *trace, gint64 begin, GError **error)
{
    g_autofree char *text = g_strdup_printf(
        "SELECT * FROM events WHERE time_ns BETWEEN %" G_GINT64_FORMAT " AND %" G_GINT64_FORMAT,
        begin, begin + MILLISECOND);
    g_autoptr(TlStatement) statement = tl_statement_new(trace, text, NULL, error);
    g_autoptr(TlTable) table =
        statement ? tl_report_run(tl_statement_report(statement), trace,
                                  &(TlQuery){.range = tl_trace_everything(trace)}, NULL, error)
                  : NULL;
    return table != NULL;
}

int main(int argc, char **argv)
{
    tl_start_up();
    if (argc != 2) {
        g_printerr("Usage: bench-sql TRACE\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){argv[1], NULL}, &(TlLoadOptions){0}, NULL, &error);
    double ms[QUERIES] = {0};
    for (guint i = 0; trace && !error && i < QUERIES; i++) {
        gint64 began = g_get_monotonic_time();
        if (ask(trace, (trace->end - trace->start) / QUERIES * i, &error))
            ms[i] = (double)(g_get_monotonic_time() - began) / 1000;
    }
    if (error) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    qsort(ms, QUERIES, sizeof *ms, compare_times);
    g_print("events_median_ms %.1f\nevents_p99_ms %.1f\n", ms[QUERIES / 2], ms[QUERIES - 2]);
    return 0;
}
