#include "findings/detector.h"

#include "report/cells.h"

extern const TlReport tl_report_wait_summary;

TlTable *tl_detection_run(TlDetection *self, const TlEvidence *evidence, guint64 most_rows)
{
    if (self->error)
        return NULL;
    TlQuery query = *self->query;
    query.arguments = evidence->arguments;
    query.most_rows = most_rows;
    if (evidence->report->needs_thread) {
        query.thread = evidence->row.thread;
        query.range = evidence->row.when;
    }
    return tl_report_run(evidence->report, self->trace, &query, self->cancellable, &self->error);
}

void tl_detection_add(TlDetection *self, TlRankedFinding finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(self->findings, finding);
}

double tl_detection_share(const TlDetection *self, gint64 ns)
{
    return (double)ns /
           (double)MAX(tl_range_length(tl_trace_clip(self->trace, self->query->range)), 1);
}

const char *tl_detection_phrase(TlDetection *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *phrase = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(self->phrases, phrase);
    return phrase;
}

const char *tl_detection_thread(TlDetection *self, guint32 thread)
{
    const TlThread *task = tl_trace_thread(self->trace, thread);
    const char *name = tl_cell_name(task->name) ?: _("thread");
    const char *host = tl_cell_thread_host(self->trace, thread);
    return self->trace->catalog->hosts->len > 1 && host
               /* Translators: a thread's name, its id and its host. */
               ? tl_detection_phrase(self, _("%s %d on %s"), name, task->tid, host)
               : tl_detection_phrase(self, "%s %d", name, task->tid);
}

const char *tl_detection_lock(TlDetection *self, const char *symbol, gint64 address)
{
    return symbol ? tl_detection_phrase(self, _("“%s”"), symbol)
                  : tl_detection_phrase(self, "0x%" G_GINT64_MODIFIER "x", (guint64)address);
}

const char *tl_detection_blame(TlDetection *self, TlEvidence *evidence)
{
    enum { HALF = 500000 };
    TlEvidence wait = {.report = &tl_report_wait_summary, .row = evidence->row};
    if (wait.row.thread < TL_FIRST_TASK || !(self->trace->roles & TL_WAKE_ROLES))
        return "";
    g_autoptr(TlTable) causes = tl_detection_run(self, &wait, 0);
    if (!causes || !causes->rows->len || tl_table_cell(causes, 0, "duration_pct").number < HALF)
        return "";
    wait.row.other_thread = tl_table_row(causes, 0)->thread;
    if (wait.row.other_thread < TL_FIRST_TASK || wait.row.other_thread == wait.row.thread)
        return "";
    tl_arguments_free(evidence->arguments);
    *evidence = wait;
    const char *who = tl_detection_thread(self, wait.row.other_thread);
    const char *span = tl_table_cell(causes, 0, "span").text;
    const char *reason = tl_table_cell(causes, 0, "reason").text;
    return span     ? tl_detection_phrase(self, _(", waiting for %s in “%s”"), who, span)
           : reason ? tl_detection_phrase(self, _(", waiting for %s (%s)"), who, reason)
                    : tl_detection_phrase(self, _(", waiting for %s"), who);
}
