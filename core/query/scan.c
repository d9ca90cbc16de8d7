#include "query/scan.h"

static int compare_losses(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlLoss *)a)->when.begin, ((const TlLoss *)b)->when.begin);
}

GArray *tl_losses_of(const TlTrace *trace, guint64 roles)
{
    GArray *losses = TL_ARRAY_NEW(TlLoss);
    TL_FOREACH (TlFinding, finding, trace->findings)
        if (finding->hidden_roles & roles)
            TL_APPEND(losses, TlLoss, .when = finding->when, .lane = finding->lane,
                      .roles = finding->hidden_roles);
    for (guint32 host = 0; host < trace->catalog->hosts->len; host++) {
        g_autoptr(GArray) spans = tl_trace_recorded_spans(trace, host);
        for (guint i = 0; i < spans->len; i++) {
            TlRange silence = {TL_AT(spans, TlRange, i)->end,
                               i + 1 < spans->len ? TL_AT(spans, TlRange, i + 1)->begin
                                                  : trace->end};
            if (silence.begin < silence.end)
                TL_APPEND(losses, TlLoss, .when = silence, .lane = -1, .host = host,
                          .is_silence = TRUE);
        }
    }
    g_array_sort(losses, compare_losses);
    return losses;
}

gint64 tl_recorded_until(const GArray *losses, guint32 host, gint64 time)
{
    TL_FOREACH (TlLoss, loss, losses)
        if (loss->is_silence && loss->host == host && loss->when.begin >= time)
            return loss->when.begin;
    return TL_MAX_TIME;
}

gboolean tl_loss_touches(const TlTrace *trace, const TlLoss *loss, guint32 thread)
{
    const TlThread *affected = tl_trace_thread(trace, thread);
    if (loss->is_silence)
        return thread < TL_FIRST_TASK || affected->host == loss->host;
    TlRange when = {loss->when.begin, loss->when.end + 1};
    if (loss->lane >= 0 && tl_trace_cpu(trace, loss->lane) < 0)
        return TRUE;
    g_autofree guint8 *lanes = g_new0(guint8, loss->lane + 2);
    tl_track_mark_lanes(&affected->track, trace->file, when, lanes, loss->lane + 1);
    return (loss->lane >= 0 && lanes[loss->lane]) ||
           tl_thread_totals(trace, affected, when).ns[TL_THREAD_UNKNOWN] > 0;
}

gint64 tl_first_loss(const TlTrace *trace, const GArray *losses, guint32 thread, TlRange range)
{
    TL_FOREACH (TlLoss, loss, losses) {
        if (loss->when.begin >= range.end)
            break;
        TlLoss part = *loss;
        part.when =
            (TlRange){MAX(loss->when.begin, range.begin), MIN(loss->when.end, range.end - 1)};
        if (loss->when.end - loss->is_silence >= range.begin &&
            tl_loss_touches(trace, &part, thread))
            return MAX(loss->when.begin, range.begin);
    }
    return TL_UNKNOWN;
}
