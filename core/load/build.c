#include "load/build.h"

#include "base/crew.h"
#include "model/model.h"
#include "net/clocks.h"
#include "reader/merge.h"

#include <malloc.h>
#include <unistd.h>

/* In flight between the stages: enough that one works on while another is kept off its CPU. */
enum { N_PENDING_BLOCKS = 10 };
enum { SNAPSHOT_INTERVAL_US = 100000 };

struct TlBuilder {
    TlInput *input;
    const TlLoadOptions *options;
    TlTrace *trace;
    TlWriter *writer; /* NULL once the stages have ended */
    TlTrackWriter *tracks;
    TlModel *model;
    TlPendingBlock blocks[N_PENDING_BLOCKS];
    GAsyncQueue *spare, *merged;
    gint64 last_time, next_snapshot;

    /* Only during a read. */
    TlMerge *merge;
    gint stop;
    GError *merge_error;
};

/* A trace that does not fit in memory beside its store would push everything else out of the page
 * cache, to no gain. So it only passes through, and the kernel uses the same pages again. */
static void spare_page_cache_if_large(const TlInput *input, TlStoreFile *file,
                                      const TlLoadOptions *options)
{
    guint64 memory = options->memory_bytes ?: (guint64)sysconf(_SC_PHYS_PAGES) * getpagesize();
    guint64 bytes = 0;
    for (guint i = 0; i < input->sources->len; i++)
        bytes += ((const TlSource *)input->sources->pdata[i])->bytes_total;
    if (bytes <= memory / 2)
        return;
    for (guint i = 0; i < input->sources->len; i++)
        ((TlSource *)input->sources->pdata[i])->spares_page_cache = TRUE;
    if (!options->is_drawn)
        tl_store_file_spare_page_cache(file);
}

TlBuilder *tl_builder_new(TlInput *input, TlStoreFile *file, const TlLoadOptions *options)
{
    TlBuilder *builder = g_new(TlBuilder, 1);
    *builder = (TlBuilder){.input = input,
                           .options = options,
                           .trace = tl_trace_new(input->catalog, file),
                           .spare = g_async_queue_new(),
                           .merged = g_async_queue_new(),
                           .last_time = -TL_MAX_TIME};
    for (guint i = 0; i < N_PENDING_BLOCKS; i++) {
        builder->blocks[i].crossing_calls = TL_ARRAY_NEW(TlCrossingCall);
        tl_batch_reserve(&builder->blocks[i].batch, 1, 1);
        g_async_queue_push(builder->spare, &builder->blocks[i]);
    }
    spare_page_cache_if_large(input, file, options);
    builder->writer = tl_writer_new(builder->trace, builder->spare);
    builder->tracks = tl_track_writer_new(file, builder->writer, options->track_parts_in_memory);
    builder->model = tl_model_new(builder->trace, builder->tracks);
    return builder;
}

static gboolean end_stages(TlBuilder *builder, GError **error)
{
    tl_model_free(builder->model);
    tl_track_writer_free(builder->tracks);
    gboolean written = tl_writer_finish(builder->writer, error);
    g_clear_pointer(&builder->writer, tl_writer_free);
    for (guint i = 0; i < N_PENDING_BLOCKS; i++) {
        tl_batch_clear(&builder->blocks[i].batch);
        g_array_unref(builder->blocks[i].crossing_calls);
    }
    /* What the stages and the tracks' tails held lies in this thread's heap, where no query would
     * use it again. */
    malloc_trim(0);
    tl_trace_end_sharing(builder->trace);
    return written;
}

void tl_builder_free(TlBuilder *builder)
{
    if (builder->writer)
        end_stages(builder, NULL);
    g_async_queue_unref(builder->spare);
    g_async_queue_unref(builder->merged);
    tl_trace_unref(builder->trace);
    g_free(builder);
}

/* Ends with an empty block. */
static void run_merge(gpointer data, gpointer unused)
{
    TlBuilder *builder = data;
    for (gboolean more = TRUE; more;) {
        TlPendingBlock *pending = g_async_queue_pop(builder->spare);
        if (g_atomic_int_get(&builder->stop) ||
            !tl_merge_next(builder->merge, &pending->batch, &builder->merge_error))
            tl_batch_empty(&pending->batch);
        more = pending->batch.n_events > 0;
        g_async_queue_push(builder->merged, pending);
    }
}

TlTrace *tl_builder_snapshot(TlBuilder *builder, GError **error)
{
    tl_track_writer_flush(builder->tracks);
    return tl_writer_sync(builder->writer, error) ? tl_trace_snapshot(builder->trace) : NULL;
}

static gboolean publish_if_due(TlBuilder *builder, GError **error)
{
    const TlLoadOptions *options = builder->options;
    gint64 now = g_get_monotonic_time();
    if (!options->on_snapshot || now < builder->next_snapshot)
        return TRUE;
    builder->trace->progress = tl_merge_progress(builder->merge);
    g_autoptr(TlTrace) snapshot = tl_builder_snapshot(builder, error);
    if (snapshot)
        options->on_snapshot(snapshot, options->data);
    /* With millions of threads a snapshot is slow, and must not crowd out the loading. */
    builder->next_snapshot = now + MAX(SNAPSHOT_INTERVAL_US, 10 * (g_get_monotonic_time() - now));
    return snapshot != NULL;
}

/* After a failure it only drains the merge. */
static gboolean run_model(TlBuilder *builder, GError **error)
{
    gboolean ok = TRUE;
    TlPendingBlock *pending;
    while ((pending = g_async_queue_pop(builder->merged))->batch.n_events) {
        builder->last_time = pending->batch.events[pending->batch.n_events - 1].time;
        ok = ok && !g_cancellable_set_error_if_cancelled(builder->input->cancellable, error) &&
             (!tl_writer_has_failed(builder->writer) || tl_writer_sync(builder->writer, error)) &&
             tl_model_consume(builder->model, pending, error);
        if (ok) {
            gboolean has_events = pending->batch.n_events > 0; /* and not only notices */
            tl_writer_add_block(builder->writer, pending);
            ok = !has_events || publish_if_due(builder, error);
        } else {
            g_atomic_int_set(&builder->stop, TRUE);
            g_async_queue_push(builder->spare, pending);
        }
    }
    g_async_queue_push(builder->spare, pending);
    if (ok && builder->merge_error) {
        g_propagate_error(error, g_steal_pointer(&builder->merge_error));
        ok = FALSE;
    }
    g_clear_error(&builder->merge_error);
    return ok;
}

static void take_in_input(const TlBuilder *builder)
{
    const TlCatalog *catalog = builder->input->catalog;
    GArray *findings = builder->input->findings;
    TlTrace *trace = builder->trace;
    g_array_append_vals(trace->findings, findings->data, findings->len);
    g_array_set_size(findings, 0);
    g_array_set_size(trace->channels, catalog->channels->len);
    if (catalog->hosts->len)
        trace->clock_offset = tl_catalog_host(catalog, 0)->clock_offset;
    tl_model_follow_catalog(builder->model);
}

static void add_counts(TlTrace *trace, const TlMerge *merge)
{
    for (guint i = 0; i < trace->channels->len; i++) {
        TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        TlChannelCount count = tl_merge_count(merge, i);
        if (!count.events)
            continue;
        totals->first = totals->events ? totals->first : count.first;
        totals->last = count.last;
        totals->events += count.events;
    }
}

gboolean tl_builder_read(TlBuilder *builder, const GPtrArray *sources, GError **error)
{
    take_in_input(builder);
    g_autoptr(TlMerge) merge = tl_merge_new(builder->input, sources, builder->last_time);
    builder->merge = merge;
    TlCrew *merging = tl_crew_new("merge", 1, run_merge, NULL);
    tl_crew_push(merging, builder);
    gboolean ok = run_model(builder, error);
    tl_crew_free(merging);
    add_counts(builder->trace, merge);
    return ok && tl_writer_sync(builder->writer, error);
}

TlTrace *tl_builder_finish(TlBuilder *builder, GError **error)
{
    const TlInput *input = builder->input;
    TlTrace *trace = builder->trace;
    take_in_input(builder);
    tl_model_finish(builder->model);
    if (!end_stages(builder, error))
        return NULL;
    tl_clocks_compare(trace, input->options->clocks != NULL, input->cancellable);
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return NULL;
    trace->identity = g_strdup(input->identity);
    trace->progress = 1;
    trace->complete = TRUE;
    return tl_trace_ref(trace);
}
