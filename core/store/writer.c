#include "store/writer.h"

#include "base/crew.h"

typedef struct {
    TlPendingBlock *pending;
    guint8 *bytes; /* if there is no block */
    gsize size;
    guint64 offset;
} Job;

struct TlWriter {
    TlTrace *trace;
    GAsyncQueue *spare;
    TlCrew *crew;

    GMutex lock;
    GCond idle;
    guint pending;

    /* The writing thread's, while any job is pending. */
    TlSummaryWriter *summaries;
    GByteArray *events, *payloads;
    GArray *blocks, *groups, *class_counts;
    guint64 n_events;
    TlAppender output;
    gint failed;
};

static void write_block(TlWriter *writer, const TlPendingBlock *pending)
{
    const TlBatch *batch = &pending->batch;
    tl_log_pack(batch, writer->events, writer->payloads);
    TlLogBlock block = {.first_event = writer->n_events,
                        .first_time = batch->events[0].time,
                        .last_time = batch->events[batch->n_events - 1].time,
                        .n_events = batch->n_events,
                        .n_bytes = writer->payloads->len};
    block.events = tl_appender_put(&writer->output, writer->events->data, writer->events->len);
    block.payloads =
        tl_appender_put(&writer->output, writer->payloads->data, writer->payloads->len);
    tl_summary_writer_add(writer->summaries, batch, pending->crossing_calls, &block,
                          writer->class_counts, writer->groups);
    writer->n_events += batch->n_events;
    g_array_append_val(writer->blocks, block);
}

static void do_job(gpointer data, gpointer user_data)
{
    Job *job = data;
    TlWriter *writer = user_data;
    if (!job->pending)
        tl_appender_write_at(&writer->output, job->bytes, job->size, job->offset);
    else if (job->pending->batch.n_events)
        write_block(writer, job->pending);
    g_atomic_int_set(&writer->failed, writer->output.error != NULL);
    if (job->pending)
        g_async_queue_push_front(writer->spare, job->pending); /* its memory is the warmest */
    g_free(job->bytes);
    g_free(job);
    g_mutex_lock(&writer->lock);
    if (--writer->pending == 0)
        g_cond_signal(&writer->idle);
    g_mutex_unlock(&writer->lock);
}

static void submit(TlWriter *writer, Job job)
{
    g_mutex_lock(&writer->lock);
    writer->pending++;
    g_mutex_unlock(&writer->lock);
    tl_crew_push(writer->crew, g_memdup2(&job, sizeof job));
}

TlWriter *tl_writer_new(TlTrace *trace, GAsyncQueue *spare)
{
    TlWriter *writer = g_new0(TlWriter, 1);
    writer->trace = trace;
    writer->spare = spare;
    writer->events = g_byte_array_new();
    writer->payloads = g_byte_array_new();
    writer->blocks = TL_ARRAY_NEW(TlLogBlock);
    writer->class_counts = TL_ARRAY_NEW(guint64);
    writer->output.file = trace->file;
    writer->groups = TL_ARRAY_NEW(TlLogGroup);
    writer->summaries = tl_summary_writer_new(trace->catalog, &writer->output);
    g_mutex_init(&writer->lock);
    g_cond_init(&writer->idle);
    writer->crew = tl_crew_new("write", 1, do_job, writer);
    return writer;
}

void tl_writer_free(TlWriter *writer)
{
    tl_crew_free(writer->crew);
    g_byte_array_unref(writer->events);
    g_byte_array_unref(writer->payloads);
    g_array_unref(writer->blocks);
    g_array_unref(writer->class_counts);
    g_array_unref(writer->groups);
    tl_summary_writer_free(writer->summaries);
    tl_appender_clear(&writer->output);
    g_mutex_clear(&writer->lock);
    g_cond_clear(&writer->idle);
    g_free(writer);
}

void tl_writer_add_block(TlWriter *writer, TlPendingBlock *pending)
{
    submit(writer, (Job){.pending = pending});
}

void tl_writer_add_bytes(TlWriter *writer, guint8 *bytes, gsize size, guint64 offset)
{
    submit(writer, (Job){.bytes = bytes, .size = size, .offset = offset});
}

gboolean tl_writer_has_failed(TlWriter *writer)
{
    return g_atomic_int_get(&writer->failed);
}

gboolean tl_writer_sync(TlWriter *writer, GError **error)
{
    TlTrace *trace = writer->trace;
    g_mutex_lock(&writer->lock);
    while (writer->pending)
        g_cond_wait(&writer->idle, &writer->lock);
    g_mutex_unlock(&writer->lock);
    if (!tl_appender_flush(&writer->output, error))
        return FALSE;
    g_array_append_vals(trace->blocks, writer->blocks->data, writer->blocks->len);
    g_array_set_size(writer->blocks, 0);
    g_array_append_vals(trace->groups, writer->groups->data, writer->groups->len);
    g_array_set_size(writer->groups, 0);
    trace->n_events = writer->n_events;
    trace->n_classes = tl_catalog_count_classes(trace->catalog);
    g_array_set_size(trace->class_counts, trace->n_classes);
    for (guint id = 0; id < writer->class_counts->len; id++) {
        guint64 count = *TL_AT(writer->class_counts, guint64, id);
        *TL_AT(trace->class_counts, guint64, id) = count;
        trace->roles |= count ? TL_ROLE_BIT(trace->catalog->classes[id]->role) : 0;
    }
    return TRUE;
}

gboolean tl_writer_finish(TlWriter *writer, GError **error)
{
    if (!tl_writer_sync(writer, error))
        return FALSE;
    writer->trace->totals = tl_summary_writer_finish(writer->summaries, writer->groups);
    return tl_writer_sync(writer, error);
}
