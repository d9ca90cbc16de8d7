#include "reader/merge.h"

#include "base/clones.h"
#include "base/crew.h"

enum {
    BATCH_BYTES = 1 << 20,
    /* Input that is decoded ahead: for all sources together, and the bounds for each. */
    TOTAL_BUDGET = 8 << 20,
    MIN_BUDGET = 4 << 10,
    MAX_BUDGET = 128 << 10,
    /* A lone source's batches become the log's blocks, which should not be short. */
    LONE_BUDGET = 384 << 10,
};
/* Two keys that hold no time: that of a stream whose next event is too far from the base, and that
 * of one that has no more. */
#define FAR (G_MAXUINT64 - 1)
#define ENDED G_MAXUINT64

typedef struct {
    const TlEvent *next, *end;
    /* Of the event after @next. It is made early, since the choice of each event waits for it. */
    guint64 later_key;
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
    /* NULL for a lone stream or core. The merge then decodes by itself, since to hand a batch over
     * and back would leave the one decoder idle. */
    TlCrew *decoders;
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
    if (!merge->decoders)
        decode_ahead(stream, merge);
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
    else if (merge->decoders)
        tl_crew_push(merge->decoders, stream);
    return TRUE;
}

static inline guint64 key_at(const Tournament *tournament, gint64 time, gsize index)
{
    guint64 since = (guint64)time - (guint64)tournament->base;
    guint bits = tournament->index_bits;
    return G_LIKELY(since < FAR >> bits) ? since << bits | index : FAR;
}

/* Enters a stream's next key, and returns the winner's. */
static inline guint64 replay(const Tournament *tournament, gsize index, guint64 key)
{
    guint64 *keys = tournament->keys;
    gsize node = tournament->n_leaves + index;
    for (keys[node] = key; node > 1; node /= 2)
        keys[node / 2] = key = MIN(key, keys[node ^ 1]);
    return key;
}

static void enter_stream(TlMerge *merge, guint index)
{
    const Tournament *tournament = &merge->tournament;
    Stream *stream = &merge->streams[index];
    replay(tournament, index,
           stream->next == stream->end ? ENDED : key_at(tournament, stream->next->time, index));
    if (stream->end - stream->next > 1)
        stream->later_key = key_at(tournament, stream->next[1].time, index);
}

static void move_base_to_next_event(TlMerge *merge)
{
    Tournament *tournament = &merge->tournament;
    tournament->base = G_MAXINT64;
    for (guint i = 0; i < merge->n_streams; i++)
        if (merge->streams[i].next != merge->streams[i].end)
            tournament->base = MIN(tournament->base, merge->streams[i].next->time);
    for (guint i = 0; i < merge->n_streams; i++)
        enter_stream(merge, i);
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
    merge->budget = merge->n_streams > 1
                        ? CLAMP(TOTAL_BUDGET / merge->n_streams, MIN_BUDGET, MAX_BUDGET)
                        : LONE_BUDGET;
    g_mutex_init(&merge->lock);
    g_cond_init(&merge->decoded);
    guint n_threads = MIN(merge->n_streams, g_get_num_processors());
    if (n_threads > 1)
        merge->decoders = tl_crew_new("decode", n_threads, decode_ahead, merge);
    for (guint i = 0; i < merge->n_streams; i++) {
        Stream *stream = &merge->streams[i];
        stream->source = sources->pdata[i];
        guint recording = tl_catalog_channel(input->catalog, stream->source->channel)->recording;
        stream->recording = *tl_catalog_recording(input->catalog, recording);
        stream->last_time = earliest;
        merge->bytes_total += stream->source->bytes_total;
        if (merge->decoders)
            tl_crew_push(merge->decoders, stream);
    }
    return merge;
}

void tl_merge_free(TlMerge *merge)
{
    g_clear_pointer(&merge->decoders, tl_crew_free);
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

/* Moves events whose keys are below @limit, for as long as nothing else is to be done: no stream
 * runs out, and @batch has room. */
TL_CLONED static void move_events(TlMerge *merge, TlBatch *batch, guint64 limit)
{
    const Tournament own = merge->tournament; /* no store of bytes can alter a copy */
    Stream *const streams = merge->streams;
    TlEvent *to = batch->events + batch->n_events, *const end = batch->events + TL_MERGED_EVENTS;
    guint8 *const bytes = batch->bytes;
    const gsize room = MIN(batch->byte_capacity, BATCH_BYTES);
    gsize used = batch->n_bytes;
    for (guint64 key = own.keys[1]; key < limit && to < end; to++) {
        gsize index = key & (own.n_leaves - 1);
        Stream *stream = &streams[index];
        const TlEvent *from = stream->next;
        gsize size = from->size;
        if (G_UNLIKELY(stream->end - from <= 2 || used + size >= room))
            break;
        key = replay(&own, index, stream->later_key);
        stream->later_key = key_at(&own, from[2].time, index);
        stream->next = from + 1;
        const guint8 *payload = stream->current.bytes + from->offset;
        tl_batch_prefetch_after(stream->current.bytes, from);
        tl_batch_prefetch_room(to, bytes + used);
        *to = *from;
        to->offset = (guint32)used;
        tl_copy_padded(bytes + used, payload, size);
        used += size;
    }
    batch->n_events = (guint32)(to - batch->events);
    batch->n_bytes = (guint32)used;
}

static guint winner_of(const Tournament *tournament)
{
    return tournament->keys[1] & (tournament->n_leaves - 1);
}

/* Moves the one event that move_events() would not. */
static gboolean move_any_event(TlMerge *merge, TlBatch *batch, GError **error)
{
    guint index = winner_of(&merge->tournament);
    Stream *stream = &merge->streams[index];
    tl_batch_copy(batch, &stream->current, stream->next++);
    if (stream->next == stream->end && !refill(merge, stream, error))
        return FALSE;
    enter_stream(merge, index);
    return TRUE;
}

/* The first key that is too long after @time to be in the same block of the log. */
static guint64 limit_after(const Tournament *tournament, gint64 time)
{
    guint64 since = (guint64)time - (guint64)tournament->base + G_MAXUINT32 + 1;
    return since < FAR >> tournament->index_bits ? since << tournament->index_bits : FAR;
}

/* A notice may be dropped from the batch, so it must not bridge a long gap. */
static gint64 last_event_time(const TlCatalog *catalog, const TlBatch *batch, guint32 first,
                              gint64 otherwise)
{
    for (guint32 i = batch->n_events; i-- > first;)
        if (!catalog->classes[batch->events[i].class_id]->sideband)
            return batch->events[i].time;
    return otherwise;
}

/* Whether the only stream's batch would make a block as it is. */
static gboolean can_pass_whole(const TlMerge *merge)
{
    const Stream *stream = merge->streams;
    return merge->n_streams == 1 && stream->next == stream->current.events &&
           stream->current.n_events <= TL_MERGED_EVENTS && stream->current.n_bytes <= BATCH_BYTES &&
           stream->end[-1].time - stream->next->time <= G_MAXUINT32;
}

static gboolean pass_whole(TlMerge *merge, TlBatch *batch, GError **error)
{
    Stream *stream = merge->streams;
    TlBatch spare = *batch;
    *batch = stream->current;
    stream->current = spare;
    stream->next = stream->end = NULL;
    if (!refill(merge, stream, error))
        return FALSE;
    enter_stream(merge, 0);
    return TRUE;
}

gboolean tl_merge_next(TlMerge *merge, TlBatch *batch, GError **error)
{
    const Tournament *tournament = &merge->tournament;
    for (guint i = 0; !merge->started && i < merge->n_streams; i++)
        if (!refill(merge, &merge->streams[i], error))
            return FALSE;
    if (!merge->started || tournament->keys[1] == FAR)
        move_base_to_next_event(merge);
    merge->started = TRUE;
    tl_batch_empty(batch);
    tl_batch_reserve(batch, TL_MERGED_EVENTS, 0);
    if (tournament->keys[1] == ENDED)
        return TRUE;
    if (can_pass_whole(merge))
        return pass_whole(merge, batch, error);

    gint64 last = merge->streams[winner_of(tournament)].next->time;
    while (batch->n_events < TL_MERGED_EVENTS && batch->n_bytes < BATCH_BYTES &&
           tournament->keys[1] < limit_after(tournament, last) && !can_pass_whole(merge)) {
        guint32 first = batch->n_events;
        move_events(merge, batch, limit_after(tournament, last));
        if (batch->n_events == first && !move_any_event(merge, batch, error))
            return FALSE;
        last = last_event_time(merge->input->catalog, batch, first, last);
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
