#include "store/log-scan.h"

#include "base/prefetch.h"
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

/* A second thread reads the next blocks while the visitor works on one. */
enum { BLOCKS_AHEAD = 4, PREVIEWED_EVENTS = 128 };

typedef struct {
    const TlTrace *trace;
    gint64 end;
    const guint8 *wanted;
    GCancellable *cancellable;
    GAsyncQueue *spare, *read; /* TlLogReader; one with no block is the last to be read */
    gint has_enough;           /* the visitor has said so */
} ReadAhead;

static gboolean goes_on(ReadAhead *ahead)
{
    return !g_atomic_int_get(&ahead->has_enough) && !g_cancellable_is_cancelled(ahead->cancellable);
}

static gpointer read_ahead(gpointer data)
{
    ReadAhead *ahead = data;
    const TlTrace *trace = ahead->trace;
    g_auto(TlSummaryReader) summary = {.trace = trace};
    TlLogReader *reader = g_async_queue_pop(ahead->spare);
    for (guint32 block = 0; block < trace->blocks->len &&
                            tl_log_block(trace, block)->first_time < ahead->end && goes_on(ahead);
         block++) {
        tl_progress_report(ahead->cancellable, (double)block / trace->blocks->len);
        if (!block_has(trace, block, ahead->wanted, &summary))
            continue;
        tl_log_read_block(reader, block);
        g_async_queue_push(ahead->read, reader);
        reader = g_async_queue_pop(ahead->spare);
    }
    reader->loaded = 0;
    g_async_queue_push(ahead->read, reader);
    return NULL;
}

static gboolean visit_block(const ReadAhead *ahead, const TlLogReader *reader,
                            TlEventPreview preview, TlEventVisitor visit, gpointer data)
{
    const TlBatch *batch = &reader->batch;
    guint64 first = tl_log_block(ahead->trace, reader->loaded - 1)->first_event;
    for (guint32 i = 0, count = tl_batch_find(batch, ahead->end); i < count; i++) {
        const TlEvent *event = &batch->events[i];
        if (preview && i % PREVIEWED_EVENTS == 0)
            preview(batch, i, MIN(i + PREVIEWED_EVENTS, count), data);
        tl_prefetch(event + 2 * PREVIEWED_EVENTS);
        tl_prefetch(batch->bytes + batch->events[MIN(i + PREVIEWED_EVENTS, count - 1)].offset);
        if (ahead->wanted[event->class_id] &&
            !tl_trace_class(ahead->trace, event->class_id)->is_repeat &&
            !visit(first + i, event, tl_batch_payload(batch, event), data))
            return FALSE;
    }
    return TRUE;
}

void tl_scan_with_preview(const TlTrace *trace, gint64 end, const guint8 *wanted,
                          TlEventPreview preview, TlEventVisitor visit, gpointer data,
                          GCancellable *cancellable)
{
    g_autoptr(GAsyncQueue) spare = g_async_queue_new(), read = g_async_queue_new();
    TlLogReader readers[BLOCKS_AHEAD];
    for (guint i = 0; i < BLOCKS_AHEAD; i++) {
        readers[i] = (TlLogReader){.trace = trace, .only_payloads_of = wanted};
        g_async_queue_push(spare, &readers[i]);
    }
    ReadAhead ahead = {.trace = trace,
                       .end = end,
                       .wanted = wanted,
                       .cancellable = cancellable,
                       .spare = spare,
                       .read = read};
    GThread *reading = g_thread_new("read-ahead", read_ahead, &ahead);
    for (TlLogReader *reader; (reader = g_async_queue_pop(read))->loaded;) {
        if (goes_on(&ahead) && !visit_block(&ahead, reader, preview, visit, data))
            g_atomic_int_set(&ahead.has_enough, TRUE);
        g_async_queue_push(spare, reader);
    }
    g_thread_join(reading);
    for (guint i = 0; i < BLOCKS_AHEAD; i++)
        tl_log_reader_clear(&readers[i]);
}

void tl_scan(const TlTrace *trace, gint64 end, const guint8 *wanted, TlEventVisitor visit,
             gpointer data, GCancellable *cancellable)
{
    tl_scan_with_preview(trace, end, wanted, NULL, visit, data, cancellable);
}
