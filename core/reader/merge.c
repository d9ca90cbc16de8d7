#include "reader/merge.h"

enum {
    BATCH_BYTES = 1 << 20,
    /* Input that is decoded ahead: for all sources together, and the bounds for each. */
    TOTAL_BUDGET = 8 << 20,
    MIN_BUDGET = 4 << 10,
    MAX_BUDGET = 128 << 10,
};
#define ENDED G_MAXINT64

typedef struct {
    const TlEvent *next, *end;
    TlBatch current;

    /* The worker's, until it sets @ready. */
    TlSource *source;
    TlBatch ahead, held;
    TlRecording recording;
    gint64 last_time;
    TlChannelCount count;
    GError *error;
    gboolean ready;
    gboolean drained;
} Stream;

struct TlMerge {
    TlInput *input;
    Stream *streams;
    guint n_streams, n_leaves;
    /* A tournament: node i holds the earlier of nodes 2i and 2i+1, and the leaves come last. */
    gint64 *times;
    guint *winners;
    GArray *counts;
    gsize budget;
    guint64 bytes_total, bytes_done;
    gboolean started;
    GThreadPool *pool;
    GMutex lock;
    GCond decoded;
};

/* Moves the batch's last events to @held, where the source can still put a notice before them. */
static void hold_back(Stream *stream)
{
    TlBatch *batch = &stream->ahead;
    guint32 kept = stream->source->ended ? batch->n_events : batch->n_events - TL_SOURCE_LOOKBACK;
    tl_batch_empty(&stream->held);
    for (guint32 i = kept; i < batch->n_events; i++)
        tl_batch_copy(&stream->held, batch, &batch->events[i]);
    batch->n_events = kept;
}

static void put_in_order(const TlCatalog *catalog, Stream *stream)
{
    TlBatch *batch = &stream->ahead;
    TlNotice step = {.channel = stream->source->channel, .kind = TL_NOTICE_CLOCK_STEP};
    TlChannelCount count = stream->count;
    gint64 last = stream->last_time;
    guint32 decoded = batch->n_events + stream->held.n_events;
    for (guint32 i = 0; i < batch->n_events; i++) {
        TlEvent *event = &batch->events[i];
        gboolean counted = !catalog->classes[event->class_id]->sideband;
        /* Packet times are often a little wrong, and must not push events forward. */
        for (guint32 k = 1; G_UNLIKELY(!counted) && k <= TL_SOURCE_LOOKBACK && i + k < decoded; k++)
            event->time = MIN(event->time, event[k].time);
        gint64 time = tl_recording_shown_time(&stream->recording, event->time);
        if (G_UNLIKELY(time < last)) {
            step.count += counted;
            if (counted && step.count == 1)
                step.end = tl_recording_own_time(&stream->recording, last);
            time = last;
        }
        event->time = last = time;
        if (counted) {
            if (count.events++ == 0)
                count.first = time;
            count.last = time;
        }
    }
    stream->count = count;
    stream->last_time = last;
    if (step.count)
        tl_batch_add_notice(batch, last, batch->events[batch->n_events - 1].lane, step);
}

static void decode_ahead(gpointer data, gpointer user_data)
{
    Stream *stream = data;
    TlMerge *merge = user_data;
    TlSource *source = stream->source;
    guint64 done = source->bytes_done;
    tl_batch_empty(&stream->ahead);
    for (guint32 i = 0; i < stream->held.n_events; i++)
        tl_batch_copy(&stream->ahead, &stream->held, &stream->held.events[i]);
    gboolean ok = TRUE;
    while (ok && !source->ended && stream->ahead.n_events <= TL_SOURCE_LOOKBACK)
        ok = !g_cancellable_set_error_if_cancelled(merge->input->cancellable, &stream->error) &&
             source->fill(source, &stream->ahead, merge->budget, &stream->error);
    if (ok) {
        hold_back(stream);
        put_in_order(merge->input->catalog, stream);
    }
    __atomic_add_fetch(&merge->bytes_done, source->bytes_done - done, __ATOMIC_RELAXED);
    g_mutex_lock(&merge->lock);
    stream->ready = TRUE;
    g_cond_signal(&merge->decoded);
    g_mutex_unlock(&merge->lock);
}

static void finish_stream(TlMerge *merge, Stream *stream)
{
    TlChannelCount *count = TL_AT(merge->counts, TlChannelCount, stream->source->channel);
    if (stream->count.events) {
        count->first = count->events ? MIN(count->first, stream->count.first) : stream->count.first;
        count->last = count->events ? MAX(count->last, stream->count.last) : stream->count.last;
        count->events += stream->count.events;
    }
    tl_batch_clear(&stream->ahead);
    tl_batch_clear(&stream->held);
    stream->drained = TRUE;
}

/* Leaves @next equal to @end if the stream has no more. */
static gboolean refill(TlMerge *merge, Stream *stream, GError **error)
{
    if (stream->drained)
        return TRUE;
    g_mutex_lock(&merge->lock);
    while (!stream->ready)
        g_cond_wait(&merge->decoded, &merge->lock);
    stream->ready = FALSE;
    g_mutex_unlock(&merge->lock);
    if (stream->error) {
        g_propagate_error(error, g_steal_pointer(&stream->error));
        return FALSE;
    }
    TlBatch used = stream->current;
    stream->current = stream->ahead;
    stream->ahead = used;
    stream->next = stream->current.events;
    stream->end = stream->next ? stream->next + stream->current.n_events : NULL;
    if (stream->source->ended)
        finish_stream(merge, stream);
    else
        g_thread_pool_push(merge->pool, stream, NULL);
    return TRUE;
}

static inline void replay(TlMerge *merge, guint index)
{
    const Stream *stream = &merge->streams[index];
    gint64 *times = merge->times, time = stream->next < stream->end ? stream->next->time : ENDED;
    guint *winners = merge->winners, node = merge->n_leaves + index;
    for (;; node /= 2) {
        times[node] = time;
        winners[node] = index;
        if (node == 1)
            break;
        /* Which side wins is a coin toss to the processor, so select without a branch. The left
         * side wins a tie. */
        gint64 rival = times[node ^ 1];
        guint rival_wins = -(guint)(rival - (node & 1) < time);
        index ^= (index ^ winners[node ^ 1]) & rival_wins;
        time = MIN(time, rival);
    }
}

TlMerge *tl_merge_new(TlInput *input, const GPtrArray *sources, gint64 earliest)
{
    TlMerge *merge = g_new0(TlMerge, 1);
    merge->input = input;
    merge->n_streams = sources->len;
    merge->streams = g_new0(Stream, merge->n_streams);
    merge->n_leaves = 1U << g_bit_storage(MAX(merge->n_streams, 1) - 1);
    merge->times = g_new(gint64, 2 * (gsize)merge->n_leaves);
    merge->winners = g_new0(guint, 2 * (gsize)merge->n_leaves);
    for (guint i = 0; i < 2 * merge->n_leaves; i++)
        merge->times[i] = ENDED;
    merge->counts = g_array_set_size(TL_ARRAY_NEW(TlChannelCount), input->catalog->channels->len);
    merge->budget = CLAMP(TOTAL_BUDGET / MAX(merge->n_streams, 1), MIN_BUDGET, MAX_BUDGET);
    g_mutex_init(&merge->lock);
    g_cond_init(&merge->decoded);
    guint n_threads = CLAMP(merge->n_streams, 1, g_get_num_processors());
    merge->pool = g_thread_pool_new(decode_ahead, merge, (int)n_threads, TRUE, NULL);
    for (guint i = 0; i < merge->n_streams; i++) {
        Stream *stream = &merge->streams[i];
        stream->source = sources->pdata[i];
        guint recording = tl_catalog_channel(input->catalog, stream->source->channel)->recording;
        stream->recording = *tl_catalog_recording(input->catalog, recording);
        stream->last_time = earliest;
        merge->bytes_total += stream->source->bytes_total;
        g_thread_pool_push(merge->pool, stream, NULL);
    }
    return merge;
}

void tl_merge_free(TlMerge *merge)
{
    g_thread_pool_free(merge->pool, TRUE, TRUE);
    for (guint i = 0; i < merge->n_streams; i++) {
        tl_batch_clear(&merge->streams[i].current);
        tl_batch_clear(&merge->streams[i].ahead);
        tl_batch_clear(&merge->streams[i].held);
        g_clear_error(&merge->streams[i].error);
    }
    g_mutex_clear(&merge->lock);
    g_cond_clear(&merge->decoded);
    g_array_unref(merge->counts);
    g_free(merge->streams);
    g_free(merge->times);
    g_free(merge->winners);
    g_free(merge);
}

gboolean tl_merge_next(TlMerge *merge, TlBatch *batch, GError **error)
{
    for (guint i = 0; !merge->started && i < merge->n_streams; i++) {
        if (!refill(merge, &merge->streams[i], error))
            return FALSE;
        replay(merge, i);
    }
    merge->started = TRUE;
    tl_batch_empty(batch);
    gint64 previous = merge->times[1];
    while (batch->n_events < TL_MERGED_EVENTS && batch->n_bytes < BATCH_BYTES &&
           merge->times[1] != ENDED && merge->times[1] - previous <= G_MAXUINT32) {
        guint index = merge->winners[1];
        Stream *stream = &merge->streams[index];
        /* A notice may be dropped from the batch, so it must not bridge a long gap. */
        if (!merge->input->catalog->classes[stream->next->class_id]->sideband)
            previous = merge->times[1];
        tl_batch_copy(batch, &stream->current, stream->next++);
        if (G_UNLIKELY(stream->next == stream->end) && !refill(merge, stream, error))
            return FALSE;
        replay(merge, index);
    }
    return TRUE;
}

double tl_merge_progress(const TlMerge *merge)
{
    guint64 done = __atomic_load_n(&merge->bytes_done, __ATOMIC_RELAXED);
    return merge->bytes_total ? MIN((double)done / (double)merge->bytes_total, 1) : 0;
}

TlChannelCount tl_merge_count(const TlMerge *merge, guint channel)
{
    return *TL_AT(merge->counts, TlChannelCount, channel);
}
