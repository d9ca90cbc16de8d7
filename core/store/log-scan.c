#include "store/log-scan.h"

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
                          TlSummaryReader *summary)
{
    guint32 count;
    const guint16 *classes = tl_summary_classes(summary, tl_log_block(trace, block), &count);
    for (guint32 i = 0; i < count; i++)
        if (classes[i] < trace->n_classes && wanted[classes[i]])
            return TRUE;
    return FALSE;
}

void tl_scan(const TlTrace *trace, gint64 end, const guint8 *wanted, TlEventVisitor visit,
             gpointer data, GCancellable *cancellable)
{
    g_auto(TlLogReader) reader = {.trace = trace};
    g_auto(TlSummaryReader) summary = {.trace = trace};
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
