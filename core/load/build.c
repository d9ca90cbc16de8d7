#include "load/build.h"

#include "model/model.h"
#include "net/clocks.h"
#include "reader/merge.h"
#include "store/gather.h"

#include <malloc.h>

/* In flight between the stages: enough that one works on while another is kept off its CPU. */
enum { N_PENDING_BLOCKS = 24 };
enum { SNAPSHOT_INTERVAL_US = 100000, GATHER_WINDOW_BYTES = 8 << 20 };

typedef struct {
    TlMerge *merge;
    TlPendingBlock blocks[N_PENDING_BLOCKS];
    GAsyncQueue *spare, *merged;
    gint stop;
    GError *merge_error;
} Pipeline;

/* Ends with an empty block. */
static gpointer run_merge(gpointer data)
{
    Pipeline *pipeline = data;
    for (gboolean more = TRUE; more;) {
        TlPendingBlock *pending = g_async_queue_pop(pipeline->spare);
        if (g_atomic_int_get(&pipeline->stop) ||
            !tl_merge_next(pipeline->merge, &pending->batch, &pipeline->merge_error))
            tl_batch_empty(&pending->batch);
        more = pending->batch.n_events > 0;
        g_async_queue_push(pipeline->merged, pending);
    }
    return NULL;
}

static gboolean publish(TlTrace *trace, TlWriter *writer, const TlLoadOptions *options,
                        GError **error)
{
    if (!tl_writer_sync(writer, error))
        return FALSE;
    g_autoptr(TlTrace) snapshot = tl_trace_snapshot(trace);
    options->on_snapshot(snapshot, options->data);
    return TRUE;
}

/* After a failure it only drains the merge. */
static gboolean run_model(Pipeline *pipeline, TlTrace *trace, TlWriter *writer,
                          const TlInput *input, const TlLoadOptions *options, GError **error)
{
    TlTrackWriter *tracks = tl_track_writer_new(trace->file, writer);
    TlModel *model = tl_model_new(trace, tracks);
    gint64 next_snapshot = 0;
    gboolean ok = TRUE;
    for (TlPendingBlock *pending;
         (pending = g_async_queue_pop(pipeline->merged))->batch.n_events;) {
        ok = ok && !g_cancellable_set_error_if_cancelled(input->cancellable, error) &&
             (!tl_writer_has_failed(writer) || tl_writer_sync(writer, error)) &&
             tl_model_consume(model, pending, error);
        if (!ok) {
            g_atomic_int_set(&pipeline->stop, TRUE);
            g_async_queue_push(pipeline->spare, pending);
            continue;
        }
        tl_writer_add_block(writer, pending);
        gint64 now = g_get_monotonic_time();
        if (options->on_snapshot && now >= next_snapshot) {
            trace->progress = tl_merge_progress(pipeline->merge);
            tl_track_writer_flush(tracks);
            ok = publish(trace, writer, options, error);
            /* With millions of threads a snapshot is slow, and must not crowd out the loading. */
            next_snapshot = now + MAX(SNAPSHOT_INTERVAL_US, 10 * (g_get_monotonic_time() - now));
        }
    }
    if (ok && pipeline->merge_error) {
        g_propagate_error(error, g_steal_pointer(&pipeline->merge_error));
        ok = FALSE;
    }
    if (ok)
        tl_model_finish(model);
    tl_model_free(model);
    tl_track_writer_flush(tracks);
    tl_track_writer_free(tracks);
    return ok && tl_writer_sync(writer, error);
}

static void complete(TlTrace *trace, const TlInput *input, const TlMerge *merge)
{
    for (guint i = 0; i < trace->channels->len; i++) {
        TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        TlChannelCount count = tl_merge_count(merge, i);
        *totals = (TlChannelTotals){.events = count.events,
                                    .lost_events = totals->lost_events,
                                    .first = count.first,
                                    .last = count.last};
    }
    trace->identity = g_strdup(input->identity);
    trace->progress = 1;
    trace->complete = TRUE;
}

TlTrace *tl_build(TlInput *input, TlStoreFile *file, const TlLoadOptions *options, GError **error)
{
    g_autoptr(TlTrace) trace = tl_trace_new(input->catalog, file);
    g_array_append_vals(trace->findings, input->findings->data, input->findings->len);
    if (input->catalog->hosts->len)
        trace->clock_offset = tl_catalog_host(input->catalog, 0)->clock_offset;

    g_autoptr(TlMerge) merge = tl_merge_new(input);
    g_autoptr(GAsyncQueue) spare = g_async_queue_new();
    g_autoptr(GAsyncQueue) merged = g_async_queue_new();
    Pipeline pipeline = {.merge = merge, .spare = spare, .merged = merged};
    for (guint i = 0; i < N_PENDING_BLOCKS; i++) {
        pipeline.blocks[i].crossing_calls = TL_ARRAY_NEW(TlCrossingCall);
        tl_batch_reserve(&pipeline.blocks[i].batch, 1, 1);
        g_async_queue_push(spare, &pipeline.blocks[i]);
    }
    TlWriter *writer = tl_writer_new(trace, spare);
    GThread *merging = g_thread_new("merge", run_merge, &pipeline);
    gboolean ok = run_model(&pipeline, trace, writer, input, options, error);
    g_thread_join(merging);
    tl_writer_free(writer);
    for (guint i = 0; i < N_PENDING_BLOCKS; i++) {
        tl_batch_clear(&pipeline.blocks[i].batch);
        g_array_unref(pipeline.blocks[i].crossing_calls);
    }
    g_clear_error(&pipeline.merge_error);
    /* What the stages and the tracks' tails held lies in this thread's heap, where no query would
     * use it again. */
    malloc_trim(0);
    if (!ok || !tl_gather_tracks(trace, GATHER_WINDOW_BYTES, input->cancellable, error))
        return NULL;
    tl_clocks_compare(trace, input->options->clocks != NULL, input->cancellable);
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return NULL;
    complete(trace, input, merge);
    return g_steal_pointer(&trace);
}
