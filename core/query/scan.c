#include "query/scan.h"

#include "base/progress.h"
#include "store/summary.h"

guint8 *tl_classes_of_roles(const TlTrace *trace, guint64 roles)
{
    guint8 *wanted = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        wanted[id] = (roles & TL_ROLE_BIT(tl_trace_class(trace, id)->role)) != 0;
    return wanted;
}

static gboolean block_has(const TlTrace *trace, guint32 block, const guint8 *wanted,
                          TlSummary *summary)
{
    tl_summary_read(summary, trace, block);
    for (guint32 i = 0; i < summary->n_counts; i++)
        if (summary->counts[i].class_id < trace->n_classes && wanted[summary->counts[i].class_id])
            return TRUE;
    return FALSE;
}

void tl_scan(const TlTrace *trace, gint64 end, const guint8 *wanted, TlEventVisitor visit,
             gpointer data, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {.trace = trace};
    g_auto(TlSummary) summary = {0};
    for (guint32 block = 0;
         block < trace->blocks->len && tl_log_block(trace, block)->first_time < end &&
         !g_cancellable_is_cancelled(cancellable);
         block++) {
        tl_progress_report(cancellable, (double)block / trace->blocks->len);
        if (!block_has(trace, block, wanted, &summary))
            continue;
        const TlBatch *batch = tl_log_read_block(&reader, block);
        for (guint32 i = 0, count = tl_batch_find(batch, end); i < count; i++) {
            const TlEvent *event = &batch->events[i];
            if (wanted[event->class_id] && !tl_trace_class(trace, event->class_id)->is_repeat &&
                !visit(tl_log_block(trace, block)->first_event + i, event,
                       tl_batch_payload(batch, event), data))
                return;
        }
    }
}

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
