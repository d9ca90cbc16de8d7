#include "store/log.h"

#include "base/clones.h"
#include "store/squeeze.h"

/* A block is these and the payloads, each squeezed. Much of an event is like an earlier one of its
 * block, and is stored as the exclusive or with that, which is mostly zeros. */
typedef struct {
    guint32 delay; /* since the event before */
    guint32 actor; /* against the last on its lane */
    guint32 size;  /* against the last of its class; so is the payload, if their sizes are equal */
    guint16 class_id;
    guint16 lane_and_flags;
} StoredEvent;

enum { RECENT_LANES = 256, RECENT_CLASSES = 2048 };

/* Ids that differ by a table's size share an entry, which only makes the result larger. */
typedef struct {
    struct Payload {
        guint32 offset, size;
    } payloads[RECENT_CLASSES];
    guint32 actors[RECENT_LANES];
} Recent;

/* Works in whole pieces, and so spoils up to TL_BATCH_SLACK bytes after @result. Unless the two
 * @are_alike in size, it copies @bytes. */
static inline void combine(guint8 *result, const guint8 *bytes, const guint8 *earlier,
                           gboolean are_alike, gsize size)
{
    if (G_UNLIKELY(!are_alike)) {
        tl_copy_padded(result, bytes, size);
        return;
    }
    gsize done = 0;
    do {
        const TlHalfSlack *own = (const TlHalfSlack *)(bytes + done),
                          *other = (const TlHalfSlack *)(earlier + done);
        TlHalfSlack first = own[0] ^ other[0], second = own[1] ^ other[1];
        ((TlHalfSlack *)(result + done))[0] = first;
        ((TlHalfSlack *)(result + done))[1] = second;
    } while (G_UNLIKELY((done += TL_BATCH_SLACK) < size));
}

TL_CLONED void tl_log_pack(const TlBatch *batch, GByteArray *events, GByteArray *packed_payloads)
{
    g_byte_array_set_size(events, batch->n_events * sizeof(StoredEvent));
    g_byte_array_set_size(packed_payloads, batch->n_bytes + TL_BATCH_SLACK);
    StoredEvent *stored = (StoredEvent *)(void *)events->data;
    guint8 *payloads = packed_payloads->data;
    Recent recent = {0};
    gint64 previous = batch->events[0].time;
    const guint8 *bytes = batch->bytes;
    for (const TlEvent *event = batch->events, *end = event + batch->n_events; event < end;
         event++, stored++) {
        tl_batch_prefetch_after(bytes, event);
        guint32 *actor = &recent.actors[event->lane % RECENT_LANES];
        struct Payload *last = &recent.payloads[event->class_id % RECENT_CLASSES], earlier = *last;
        struct Payload own = *last = (struct Payload){.offset = event->offset, .size = event->size};
        *stored = (StoredEvent){.delay = (guint32)(event->time - previous),
                                .actor = event->actor ^ *actor,
                                .size = own.size ^ earlier.size,
                                .class_id = event->class_id,
                                .lane_and_flags = event->lane_and_flags};
        previous = event->time;
        *actor = event->actor;
        combine(payloads, bytes + own.offset, bytes + earlier.offset, own.size == earlier.size,
                own.size);
        payloads += own.size;
    }
    g_byte_array_set_size(packed_payloads, (guint)(payloads - packed_payloads->data));
}

void tl_log_reader_clear(TlLogReader *reader)
{
    tl_batch_clear(&reader->batch);
    g_clear_pointer(&reader->events, g_byte_array_unref);
    g_clear_pointer(&reader->payloads, g_byte_array_unref);
    g_clear_pointer(&reader->scratch, g_byte_array_unref);
    reader->loaded = 0;
}

/* By entry of Recent, since a payload may be stored against one of another class there. */
static void choose_payloads(const TlLogReader *reader, guint8 restores[RECENT_CLASSES])
{
    memset(restores, !reader->only_payloads_of, RECENT_CLASSES);
    for (guint id = 0; reader->only_payloads_of && id < reader->trace->n_classes; id++)
        restores[id % RECENT_CLASSES] |= reader->only_payloads_of[id];
}

/* Inlined, so that each value of @has_payloads gets a loop of its own. */
G_ALWAYS_INLINE static inline gboolean unpack(TlLogReader *reader, const TlLogBlock *block,
                                              gboolean has_payloads)
{
    const TlTrace *trace = reader->trace;
    const StoredEvent *stored = (const StoredEvent *)(const void *)reader->events->data;
    const guint8 *payloads = reader->payloads->data;
    guint8 *bytes = reader->batch.bytes, restores[RECENT_CLASSES];
    const guint32 n_actors = trace->actors->len, n_classes = trace->n_classes,
                  n_lanes = trace->tracks->len, n_bytes = reader->batch.n_bytes;
    guint32 offset = 0;
    Recent recent = {0};
    gint64 time = block->first_time;
    if (has_payloads)
        choose_payloads(reader, restores);
    for (TlEvent *event = reader->batch.events, *end = event + block->n_events; event < end;
         event++, stored++) {
        guint16 class_id = stored->class_id, lane_and_flags = stored->lane_and_flags;
        guint lane = (TlEvent){.lane_and_flags = lane_and_flags}.lane;
        struct Payload *last = &recent.payloads[class_id % RECENT_CLASSES], earlier = *last;
        guint32 actor = recent.actors[lane % RECENT_LANES] ^= stored->actor;
        guint32 size = has_payloads ? stored->size ^ earlier.size : 0;
        if (G_UNLIKELY(size > n_bytes - offset || actor >= n_actors || class_id >= n_classes ||
                       lane >= n_lanes))
            return FALSE;
        *event = (TlEvent){.time = time += stored->delay,
                           .actor = actor,
                           .offset = offset,
                           .size = size,
                           .class_id = class_id,
                           .lane_and_flags = lane_and_flags};
        if (has_payloads && restores[class_id % RECENT_CLASSES])
            combine(bytes + offset, payloads + offset, bytes + earlier.offset, size == earlier.size,
                    size);
        if (has_payloads)
            *last = (struct Payload){.offset = offset, .size = size};
        offset += size;
    }
    return offset == n_bytes;
}

TL_CLONED const TlBatch *tl_log_read_block(TlLogReader *reader, guint32 index)
{
    G_STATIC_ASSERT((int)TL_SQUEEZE_SLACK >= (int)TL_BATCH_SLACK);
    TlBatch *batch = &reader->batch;
    if (reader->loaded == index + 1)
        return batch;
    const TlLogBlock *block = tl_log_block(reader->trace, index);
    reader->events = reader->events ?: g_byte_array_new();
    reader->payloads = reader->payloads ?: g_byte_array_new();
    reader->scratch = reader->scratch ?: g_byte_array_new();
    reader->loaded = index + 1;
    tl_batch_empty(batch);
    TlStoreFile *file = reader->trace->file;
    guint32 n_bytes = reader->omits_payloads ? 0 : block->n_bytes;
    if (!tl_store_file_get(file, block->events, (gsize)block->n_events * sizeof(StoredEvent),
                           reader->events, reader->scratch) ||
        (!reader->omits_payloads &&
         !tl_store_file_get(file, block->payloads, n_bytes, reader->payloads, reader->scratch)))
        return batch;
    tl_batch_reserve(batch, block->n_events, n_bytes);
    batch->n_events = block->n_events;
    batch->n_bytes = n_bytes;
    if (!(reader->omits_payloads ? unpack(reader, block, FALSE) : unpack(reader, block, TRUE))) {
        tl_batch_empty(batch);
        tl_store_file_set_damaged(file);
    }
    return batch;
}

/* The first block whose @member, a 64-bit number that never falls, is above @value. */
static guint32 first_above(const TlTrace *trace, gsize member, gint64 value)
{
    return TL_COUNT_WHILE(i, trace->blocks->len,
                          G_STRUCT_MEMBER(gint64, tl_log_block(trace, i), member) <= value);
}

guint32 tl_log_block_at_time(const TlTrace *trace, gint64 time)
{
    return first_above(trace, offsetof(TlLogBlock, last_time), MAX(time, -TL_MAX_TIME) - 1);
}

guint32 tl_log_block_of_event(const TlTrace *trace, guint64 position)
{
    return position < trace->n_events
               ? first_above(trace, offsetof(TlLogBlock, first_event), (gint64)position) - 1
               : trace->blocks->len;
}

const TlEvent *tl_log_event(TlLogReader *reader, guint64 position)
{
    guint32 block = tl_log_block_of_event(reader->trace, position);
    if (block >= reader->trace->blocks->len)
        return NULL;
    const TlBatch *batch = tl_log_read_block(reader, block);
    position -= tl_log_block(reader->trace, block)->first_event;
    return position < batch->n_events ? &batch->events[position] : NULL;
}

guint64 tl_log_find(TlLogReader *reader, gint64 time)
{
    guint32 index = tl_log_block_at_time(reader->trace, time);
    if (index == reader->trace->blocks->len)
        return reader->trace->n_events;
    const TlLogBlock *block = tl_log_block(reader->trace, index);
    return block->first_event +
           (time <= block->first_time ? 0 : tl_batch_find(tl_log_read_block(reader, index), time));
}
