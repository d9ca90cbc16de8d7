#include "store/writer.h"

/* Track blocks are gathered into runs of this size, each written at once. */
enum { RUN_BYTES = 256 << 10 };

typedef struct {
    TlParcel *parcel;
    guint8 *bytes; /* of track blocks, if there is no parcel */
    gsize size;
    guint64 offset;
} Job;

struct TlWriter {
    TlTrace *trace;
    GAsyncQueue *spare;
    GThreadPool *pool;
    Job run;
    gsize run_room;

    GMutex lock;
    GCond idle;
    guint pending;

    /* The writing thread's, while any job is pending. */
    TlCounter counter;
    GByteArray *packed;
    GArray *blocks, *class_counts;
    guint64 n_events;
    GError *error;
    gint failed;
};

static TlExtent write_packed(TlWriter *writer)
{
    const GByteArray *bytes = writer->packed;
    guint64 offset = tl_store_file_claim(writer->trace->file, bytes->len);
    tl_store_file_write(writer->trace->file, bytes->data, bytes->len, offset, &writer->error);
    return tl_extent_of(offset, bytes->data, bytes->len);
}

static void write_parcel(TlWriter *writer, const TlParcel *parcel)
{
    const TlBatch *batch = &parcel->batch;
    const GArray *calls = parcel->crossing_calls, *counts = writer->counter.counts;
    TlLogBlock block = {writer->n_events, batch->events[0].time,
                        batch->events[batch->n_events - 1].time, TL_MAX_TIME};
    tl_counter_empty(&writer->counter);
    tl_counter_add_batch(&writer->counter, writer->trace->catalog, batch,
                         (TlRange){-TL_MAX_TIME, TL_MAX_TIME + 1}, NULL);
    TL_FOREACH (TlCrossingCall, call, calls)
        block.earliest_call = MIN(block.earliest_call, call->when.begin);
    TL_FOREACH (TlCount, count, counts) {
        g_array_set_size(writer->class_counts, MAX(writer->class_counts->len, count->class_id + 1));
        *TL_AT(writer->class_counts, guint64, count->class_id) += count->events;
    }
    tl_log_pack(batch, writer->packed);
    block.events = write_packed(writer);
    g_byte_array_set_size(writer->packed, 0);
    g_byte_array_append(writer->packed, (guint8 *)counts->data, counts->len * sizeof(TlCount));
    g_byte_array_append(writer->packed, (guint8 *)calls->data, calls->len * sizeof(TlCrossingCall));
    block.summary = write_packed(writer);
    block.n_events = batch->n_events;
    block.n_counts = counts->len;
    block.n_calls = calls->len;
    writer->n_events += batch->n_events;
    g_array_append_val(writer->blocks, block);
}

static void do_job(gpointer data, gpointer user_data)
{
    Job *job = data;
    TlWriter *writer = user_data;
    if (!job->parcel)
        tl_store_file_write(writer->trace->file, job->bytes, job->size, job->offset,
                            &writer->error);
    else if (job->parcel->batch.n_events)
        write_parcel(writer, job->parcel);
    g_atomic_int_set(&writer->failed, writer->error != NULL);
    if (job->parcel)
        g_async_queue_push(writer->spare, job->parcel);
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
    g_thread_pool_push(writer->pool, g_memdup2(&job, sizeof job), NULL);
}

TlWriter *tl_writer_new(TlTrace *trace, GAsyncQueue *spare)
{
    TlWriter *writer = g_new0(TlWriter, 1);
    writer->trace = trace;
    writer->spare = spare;
    writer->packed = g_byte_array_new();
    writer->blocks = TL_ARRAY_NEW(TlLogBlock);
    writer->class_counts = TL_ARRAY_NEW(guint64);
    tl_counter_init(&writer->counter);
    g_mutex_init(&writer->lock);
    g_cond_init(&writer->idle);
    writer->pool = g_thread_pool_new(do_job, writer, 1, TRUE, NULL);
    return writer;
}

void tl_writer_free(TlWriter *writer)
{
    g_thread_pool_free(writer->pool, FALSE, TRUE);
    g_free(writer->run.bytes);
    g_byte_array_unref(writer->packed);
    g_array_unref(writer->blocks);
    g_array_unref(writer->class_counts);
    tl_counter_clear(&writer->counter);
    g_clear_error(&writer->error);
    g_mutex_clear(&writer->lock);
    g_cond_clear(&writer->idle);
    g_free(writer);
}

void tl_writer_add_parcel(TlWriter *writer, TlParcel *parcel)
{
    submit(writer, (Job){.parcel = parcel});
}

gboolean tl_writer_has_failed(TlWriter *writer)
{
    return g_atomic_int_get(&writer->failed);
}

/* What is left of the run's place in the file stays for the next blocks. */
static void flush_run(TlWriter *writer)
{
    Job run = writer->run;
    if (run.size == 0)
        return;
    submit(writer, run);
    writer->run = (Job){.offset = run.offset + run.size};
}

gboolean tl_writer_sync(TlWriter *writer, GError **error)
{
    TlTrace *trace = writer->trace;
    flush_run(writer);
    g_mutex_lock(&writer->lock);
    while (writer->pending)
        g_cond_wait(&writer->idle, &writer->lock);
    g_mutex_unlock(&writer->lock);
    if (writer->error) {
        g_propagate_error(error, g_error_copy(writer->error));
        return FALSE;
    }
    g_array_append_vals(trace->blocks, writer->blocks->data, writer->blocks->len);
    g_array_set_size(writer->blocks, 0);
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

static TlExtent add_to_run(TlWriter *writer, const void *bytes, gsize size)
{
    Job *run = &writer->run;
    if (size > writer->run_room) {
        flush_run(writer);
        run->offset = tl_store_file_claim(writer->trace->file, RUN_BYTES);
        writer->run_room = RUN_BYTES;
    }
    if (!run->bytes)
        run->bytes = g_malloc(RUN_BYTES);
    TlExtent extent = tl_extent_of(run->offset + run->size, bytes, size);
    memcpy(run->bytes + run->size, bytes, size);
    run->size += size;
    writer->run_room -= size;
    return extent;
}

/* Snapshots may hold the old memory, so it is never resized or reused. */
static gpointer replace(gpointer old, gsize size, gconstpointer content, gsize content_size)
{
    gpointer fresh = g_atomic_rc_box_alloc(size);
    if (content_size)
        memcpy(fresh, content, content_size);
    if (old)
        g_atomic_rc_box_release(old);
    return fresh;
}

/* Makes a block of the tail's first @count changes, the last of which lasts until @end. */
static void seal(TlWriter *writer, TlTrack *track, guint32 count, gint64 end)
{
    const TlChange *changes = track->tail;
    TlTrackBlock block = {changes[0].time, add_to_run(writer, changes, count * sizeof *changes), 0,
                          track->before_tail};
    TlTotals totals = track->before_tail;
    for (guint32 i = 0; i < count; i++) {
        tl_totals_add(&totals, &changes[i], i + 1 < count ? changes[i + 1].time : end);
        block.lanes |= (guint64)tl_state_is_on_cpu(changes[i].state) << MIN(changes[i].lane, 63);
    }
    track->before_tail = totals;
    gsize used = track->n_blocks * sizeof block;
    if ((track->n_blocks & (track->n_blocks - 1)) == 0)
        track->blocks = replace(track->blocks, MAX(used * 2, sizeof block), track->blocks, used);
    track->blocks[track->n_blocks++] = block;
    track->n_tail -= count;
    track->tail = replace(track->tail, TL_TAIL_SMALL * sizeof *changes, changes + count,
                          track->n_tail * sizeof *changes);
}

void tl_writer_make_room(TlWriter *writer, TlTrack *track, gint64 time)
{
    guint32 count = track->n_tail;
    if (count == TL_TRACK_BLOCK) {
        seal(writer, track, count, time);
        return;
    }
    gsize room = count == 0               ? TL_TAIL_SMALL
                 : count == TL_TAIL_SMALL ? TL_TAIL_MEDIUM
                                          : TL_TRACK_BLOCK;
    track->tail =
        replace(track->tail, room * sizeof(TlChange), track->tail, count * sizeof(TlChange));
}

void tl_writer_rest_track(TlWriter *writer, TlTrack *track)
{
    if (track->n_tail > TL_TAIL_MEDIUM)
        seal(writer, track, track->n_tail - 1, tl_track_last_time(track));
}
