#include "report/waiter.h"

#include "base/error.h"

#include <glib/gi18n.h>

guint32 tl_choose_waiter(const TlReportRun *run)
{
    const TlQuery *query = run->query;
    if (query->thread)
        return query->thread;
    if (!query->tids || query->tids->len != 1) {
        tl_fail(run->error, TL_ERROR_USAGE, _("this needs one --tid: the thread that waited"));
        return TL_NOBODY;
    }
    int tid = (int)*TL_AT(query->tids, gint64, 0);
    g_autofree guint8 *threads = tl_query_threads(query, run->trace);
    guint32 best = TL_NOBODY, best_fit = 0, ties = 0;
    for (guint32 i = TL_FIRST_TASK; i < run->trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(run->trace, i);
        gboolean lives =
            tl_range_length(tl_range_clip(tl_thread_life(run->trace, thread), query->range)) > 0;
        if (!threads[i])
            continue;
        /* Ids are reused. Prefer a thread that lives in the range, and then one born with the id.
         */
        guint32 fit = 1 + 2 * lives + (thread->first_tid == tid);
        if (fit > best_fit) {
            best = i;
            best_fit = fit;
            ties = 0;
        } else if (fit == best_fit && lives) {
            ties++;
        }
    }
    if (!best)
        tl_fail(run->error, TL_ERROR_USAGE, _("--tid: the trace has no thread %d"), tid);
    else if (ties)
        tl_fail(run->error, TL_ERROR_USAGE,
                _("--tid: %u threads have the id %d in this range; narrow it with --from and --to, "
                  "or add --pid or --host"),
                ties + 1, tid);
    return ties ? TL_NOBODY : best;
}
