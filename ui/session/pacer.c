#include "session/pacer.h"

#include "session/job.h"

enum { POLL_MS = 70, SHORTEST_REST_US = 500000 };

static gboolean poll(gpointer data)
{
    TlPacer *pacer = data;
    gint64 now = g_get_monotonic_time();
    if (tl_jobs_are_querying())
        return G_SOURCE_CONTINUE;
    if (pacer->is_busy)
        pacer->rests_until = now + MAX(now - pacer->began, SHORTEST_REST_US);
    pacer->is_busy = FALSE;
    if (!pacer->is_wanted) {
        pacer->timer = 0;
        return G_SOURCE_REMOVE;
    }
    if (now >= pacer->rests_until) {
        pacer->is_wanted = FALSE;
        pacer->is_busy = TRUE;
        pacer->began = now;
        pacer->due(pacer->data);
    }
    return G_SOURCE_CONTINUE;
}

void tl_pacer_request(TlPacer *pacer)
{
    pacer->is_wanted = TRUE;
    if (!pacer->timer)
        pacer->timer = g_timeout_add(POLL_MS, poll, pacer);
}

void tl_pacer_stop(TlPacer *pacer)
{
    g_clear_handle_id(&pacer->timer, g_source_remove);
    *pacer = (TlPacer){.due = pacer->due, .data = pacer->data};
}
