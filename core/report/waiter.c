#include "report/waiter.h"

#include "base/error.h"

guint32 tl_choose_waiter(const TlReportRun *run)
{
    const TlQuery *query = run->query;
    if (query->thread)
        return query->thread;
    if (!query->tids || query->tids->len != 1) {
        tl_fail(run->error, TL_ERROR_USAGE, "this needs one --tid: the thread that waited");
        return TL_NOBODY;
    }
    gint64 tid = *TL_AT(query->tids, gint64, 0);
    g_autofree guint8 *threads = tl_query_threads(query, run->trace);
    guint32 best = TL_NOBODY, best_fit = 0, ties = 0;
    for (guint32 i = TL_FIRST_TASK; i < run->trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(run->trace, i);
        gboolean lives =
            tl_range_length(tl_range_clip(tl_thread_life(run->trace, thread), query->range)) > 0;
        guint32 fit = threads[i] ? 1 + 2 * lives + (thread->first_tid == tid) : 0;
        ties = fit > best_fit ? 0 : ties + (threads[i] && lives && fit == best_fit);
        best = fit > best_fit ? i : best;
        best_fit = MAX(fit, best_fit);
    }
    if (!best)
        tl_fail(run->error, TL_ERROR_USAGE, "--tid: the trace has no thread %" G_GINT64_FORMAT,
                tid);
    else if (ties)
        tl_fail(run->error, TL_ERROR_USAGE,
                "--tid: %u threads have the id %" G_GINT64_FORMAT
                " in this range; narrow it with --from and --to, or add --pid",
                ties + 1, tid);
    return ties ? TL_NOBODY : best;
}
