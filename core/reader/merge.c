#include "reader/merge.h"

#include "base/prefetch.h"

enum {
    BATCH_BYTES = 1 << 20,
    AHEAD_BYTES = 512,
    /* Input that is decoded ahead: for all sources together, and the bounds for each. */
    TOTAL_BUDGET = 8 << 20,
    MIN_BUDGET = 4 << 10,
    MAX_BUDGET = 128 << 10,
};
/* Two keys that hold no time: that of a stream whose next event is too far from the base, and that
 * of one that has no more. */
#define FAR (G_MAXUINT64 - 1)
#define ENDED G_MAXUINT64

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

/* Node i holds the lesser of nodes 2i and 2i+1, and the leaves come last. */
typedef struct {
    guint64 *keys; /* a stream's next time since @base, and in the low bits its index */
    guint index_bits, n_leaves;
    gint64 base;
} Tournament;

struct TlMerge {
    TlInput *input;
    Stream *streams;
    guint n_streams;
    Tournament tournament;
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

/* Nearly always, a batch has no notice and needs no change. */
static gboolean is_in_order(const TlCatalog *catalog, const Stream *stream)
{
    const TlBatch *batch = &stream->ahead;
    if (stream->recording.shift != 0 || stream->recording.drift != 0)
        return FALSE;
    gint64 last = stream->last_time;
    for (const TlEvent *event = batch->events; event < batch->events + batch->n_events; event++) {
        if (event->time < last || catalog->classes[event->class_id]->sideband)
            return FALSE;
        last = event->time;
    }
    return last <= TL_MAX_TIME;
}

static void put_in_order(const TlCatalog *catalog, Stream *stream)
{
    TlBatch *batch = &stream->ahead;
    if (batch->n_events && is_in_order(catalog, stream)) {
        stream->count.first = stream->count.events ? stream->count.first : batch->events[0].time;
        stream->count.last = stream->last_time = batch->events[batch->n_events - 1].time;
        stream->count.events += batch->n_events;
        return;
    }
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

static inline guint64 key_of(const Tournament *tournament, const Stream *stream, guint index)
{
    if (G_UNLIKELY(stream->next == stream->end))
        return ENDED;
    guint64 since = (guint64)stream->next->time - (guint64)tournament->base;
    guint bits = tournament->index_bits;
    return G_LIKELY(since < FAR >> bits) ? since << bits | index : FAR;
}

/* Enters a stream's next event, and returns the winner's key. */
static inline guint64 replay(const Tournament *tournament, const Stream *stream, guint index)
{
    guint64 key = key_of(tournament, stream, index), *keys = tournament->keys;
    gsize node = tournament->n_leaves + index;
    for (keys[node] = key; node > 1; node /= 2)
        keys[node / 2] = key = MIN(key, keys[node ^ 1]);
    return key;
}

static void move_base_to_next_event(TlMerge *merge)
{
    Tournament *tournament = &merge->tournament;
    tournament->base = G_MAXINT64;
    for (guint i = 0; i < merge->n_streams; i++)
        if (merge->streams[i].next != merge->streams[i].end)
            tournament->base = MIN(tournament->base, merge->streams[i].next->time);
    for (guint i = 0; i < merge->n_streams; i++)
        replay(tournament, &merge->streams[i], i);
}

TlMerge *tl_merge_new(TlInput *input, const GPtrArray *sources, gint64 earliest)
{
    TlMerge *merge = g_new0(TlMerge, 1);
    merge->input = input;
    merge->n_streams = sources->len;
    merge->streams = g_new0(Stream, merge->n_streams);
    Tournament *tournament = &merge->tournament;
    tournament->index_bits = g_bit_storage(MAX(merge->n_streams, 1) - 1);
    tournament->n_leaves = 1U << tournament->index_bits;
    tournament->keys = g_new(guint64, 2 * (gsize)tournament->n_leaves);
    for (guint i = 0; i < 2 * tournament->n_leaves; i++)
        tournament->keys[i] = ENDED;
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
    g_free(merge->tournament.keys);
    g_free(merge);
}

/* Several streams are more than the processor follows by itself. */
static inline void fetch_ahead(const TlEvent *event, const guint8 *payload)
{
    tl_prefetch((const char *)event + AHEAD_BYTES);
    tl_prefetch(payload + AHEAD_BYTES);
}

gboolean tl_merge_next(TlMerge *merge, TlBatch *batch, GError **error)
{
    for (guint i = 0; !merge->started && i < merge->n_streams; i++)
        if (!refill(merge, &merge->streams[i], error))
            return FALSE;
    if (!merge->started || merge->tournament.keys[1] == FAR)
        move_base_to_next_event(merge);
    merge->started = TRUE;
    tl_batch_empty(batch);
    tl_batch_reserve(batch, TL_MERGED_EVENTS, 0);

    const Tournament own = merge->tournament; /* no store of bytes can alter a copy */
    TlClass *const *classes = merge->input->catalog->classes;
    TlEvent *to = batch->events, *end = to + TL_MERGED_EVENTS;
    guint64 key = own.keys[1], previous = key >> own.index_bits;
    while (to < end && batch->n_bytes < BATCH_BYTES && key < FAR &&
           (key >> own.index_bits) - previous <= G_MAXUINT32) {
        guint index = key & (own.n_leaves - 1);
        Stream *stream = &merge->streams[index];
        const TlEvent *from = stream->next++;
        const guint8 *payload = stream->current.bytes + from->offset;
        /* A notice may be dropped from the batch, so it must not bridge a long gap. */
        if (G_LIKELY(!classes[from->class_id]->sideband))
            previous = key >> own.index_bits;
        fetch_ahead(from, payload);
        *to = *from;
        to++->offset = batch->n_bytes;
        tl_batch_put_padded(batch, payload, from->size);
        if (G_UNLIKELY(stream->next == stream->end) && !refill(merge, stream, error))
            return FALSE;
        key = replay(&own, stream, index);
    }
    batch->n_events = (guint32)(to - batch->events);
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
