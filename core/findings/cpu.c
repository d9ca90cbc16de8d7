/* Findings about CPU time: a long wait for it, and a function that takes most of it. */
#include "findings/detector.h"
#include "report/calls.h"
#include "report/latency.h"

#include <inttypes.h>

extern const TlReport tl_report_latency, tl_report_functions, tl_report_lines;

/* Several of the fair scheduler's periods, which are at most 24 ms unless a CPU is crowded. */
#define LEAST_WAIT (50 * TL_MILLISECOND)
#define LEAST_SELF_TIME (50 * TL_MILLISECOND)
/* The share is in millionths. */
enum { LEAST_SAMPLES = 30, LEAST_SELF_SHARE = 300000 };

void tl_detect_waits_for_cpu(TlDetection *self)
{
    TlEvidence evidence = {.report = &tl_report_latency};
    g_autoptr(TlTable) table =
        self->trace->roles & TL_SWITCH_ROLES ? tl_detection_run(self, &evidence, 1) : NULL;
    gint64 wait = table && table->rows->len ? tl_table_cell(table, 0, "latency_ns").number : 0;
    if (wait < LEAST_WAIT)
        return;
    evidence.row = *tl_table_row(table, 0);
    tl_arguments_set(&evidence.arguments, &tl_parameter_delay_kind, "cpu");
    guint32 rival = evidence.row.other_thread;
    TlTimeText ran = tl_duration_text(tl_table_cell(table, 0, "ran_ns").number);
    const char *meanwhile =
        rival >= TL_FIRST_TASK ? tl_detection_phrase(self, _(", where %s ran for %s"),
                                                     tl_detection_thread(self, rival), ran.text)
        : rival == TL_IDLE     ? tl_detection_phrase(self, _(", which was idle for %s"), ran.text)
                               : "";
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "cpu-wait",
                                       .title = N_("Long Wait for a CPU"),
                                       .severity = TL_SEVERITY_WARNING,
                                       .weight = tl_detection_share(self, wait),
                                       .evidence = evidence},
                     _("%s was runnable for %s before it got CPU %" PRId64 "%s."),
                     tl_detection_thread(self, evidence.row.thread), tl_duration_text(wait).text,
                     tl_table_cell(table, 0, "cpu").number, meanwhile);
}

/* A share of a few samples, or of a few calls, is chance. */
static gboolean is_dominant(const TlTable *table, guint row)
{
    gint64 samples = tl_table_cell(table, row, "self_samples").number;
    gint64 time = tl_table_cell(table, row, "self_ns").number;
    gboolean mostly_waits = tl_table_cell(table, row, "waiting_ns").number > time / 2;
    return tl_table_cell(table, row, "self_pct").number >= LEAST_SELF_SHARE &&
           tl_table_row(table, row)->thread != TL_IDLE &&
           (samples == TL_UNKNOWN ? time >= LEAST_SELF_TIME && !mostly_waits
                                  : samples >= LEAST_SAMPLES);
}

/* Makes @evidence the function's lines, if the costliest one is known, and returns a clause that
 * names it. Else it returns "". */
static const char *find_line(TlDetection *self, const char *function, gint64 samples,
                             TlEvidence *evidence)
{
    g_autoptr(TlArguments) arguments = NULL;
    tl_arguments_set(&arguments, &tl_parameter_lines_function, function);
    g_autoptr(TlTable) lines = tl_detection_run(
        self, &(TlEvidence){.report = &tl_report_lines, .arguments = arguments}, 0);
    if (!lines || !lines->rows->len)
        return "";
    g_autoptr(GArray) ranking =
        tl_table_sorted_rows(lines, (guint)tl_table_find_column(lines, "self_pct"), TRUE);
    guint row = *TL_AT(ranking, guint32, 0);
    if (!tl_table_cell(lines, row, "source").text)
        return "";
    evidence->report = &tl_report_lines;
    evidence->arguments = g_steal_pointer(&arguments);
    g_autofree char *file = g_path_get_basename(tl_table_cell(lines, row, "source").text);
    gint64 line = tl_table_cell(lines, row, "line").number;
    gint64 on_line = tl_table_cell(lines, row, "self_samples").number;
    return on_line == samples
               ? tl_detection_phrase(self, _(", all on line %" PRId64 " of %s"), line, file)
               : tl_detection_phrase(self, _(", %" PRId64 " of them on line %" PRId64 " of %s"),
                                     on_line, line, file);
}

static void add_function(TlDetection *self, const TlTable *table, guint row)
{
    gint64 share = tl_table_cell(table, row, "self_pct").number;
    gint64 samples = tl_table_cell(table, row, "self_samples").number;
    const char *function = tl_table_cell(table, row, "function").text;
    const char *object = tl_table_cell(table, row, "object").text;
    TlEvidence evidence = {.report = &tl_report_functions, .row = *tl_table_row(table, row)};
    const char *amount =
        samples == TL_UNKNOWN
            ? tl_detection_phrase(
                  self, "%s", tl_duration_text(tl_table_cell(table, row, "self_ns").number).text)
            : tl_detection_phrase(self, _("%" PRId64 " samples"), samples);
    const char *line = samples == TL_UNKNOWN ? "" : find_line(self, function, samples, &evidence);
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "hot-function",
                                       .title = N_("Dominant Function"),
                                       .severity = TL_SEVERITY_INFO,
                                       .weight = (double)share / 1e6,
                                       .evidence = evidence},
                     _("%s%s takes %.0f %% of the cost by itself, in %s%s."), function,
                     object ? tl_detection_phrase(self, _(" of %s"), object) : "",
                     (double)share / 1e4, amount, line);
}

void tl_detect_dominant_function(TlDetection *self)
{
    /* Stacks that only come with tracepoints, such as switches, are no profile. */
    g_autoptr(TlTable) table =
        self->trace->roles & (TL_ROLE_BIT(TL_ROLE_SAMPLE) | TL_EXACT_CALL_ROLES)
            ? tl_detection_run(self, &(TlEvidence){.report = &tl_report_functions}, 0)
            : NULL;
    for (guint row = 0; table && row < table->rows->len; row++)
        if (is_dominant(table, row))
            add_function(self, table, row);
}
