#include "store/log.h"

/* A block is these, then the payloads. An event's payload reaches to the next one's. */
typedef struct {
    guint32 delay; /* since the event before */
    guint32 actor;
    guint32 offset;
    guint16 class_id;
    guint16 lane_and_flags;
} StoredEvent;

enum { LANE_BITS = 14 };

void tl_log_pack(const TlBatch *batch, GByteArray *bytes)
{
    gsize head = batch->n_events * sizeof(StoredEvent);
    g_byte_array_set_size(bytes, (guint)(head + batch->n_bytes));
    StoredEvent *stored = (StoredEvent *)(void *)bytes->data;
    gint64 previous = batch->events[0].time;
    for (guint32 i = 0; i < batch->n_events; i++) {
        const TlEvent *event = &batch->events[i];
        stored[i] = (StoredEvent){.delay = (guint32)(event->time - previous),
                                  .actor = event->actor,
                                  .offset = event->offset,
                                  .class_id = event->class_id,
                                  .lane_and_flags = event->lane | event->flags << LANE_BITS};
        previous = event->time;
    }
    memcpy(bytes->data + head, batch->bytes, batch->n_bytes);
}

void tl_log_reader_clear(TlLogReader *reader)
{
    tl_batch_clear(&reader->batch);
    reader->loaded = 0;
}

/* The payloads stay where they were read, behind the stored events. */
static gboolean unpack(TlBatch *batch, const TlLogBlock *block, const TlTrace *trace)
{
    const StoredEvent *stored = (const StoredEvent *)(void *)batch->bytes;
    guint32 head = block->n_events * (guint32)sizeof(StoredEvent), room = block->events.size - head;
    guint32 n_actors = trace->actors->len, n_classes = trace->n_classes,
            n_lanes = trace->tracks->len;
    gint64 time = block->first_time;
    gboolean wrong = FALSE;
    for (guint32 i = 0; i < block->n_events; i++) {
        guint32 end = i + 1 < block->n_events ? stored[i + 1].offset : room;
        guint lane = stored[i].lane_and_flags & ((1 << LANE_BITS) - 1);
        time += stored[i].delay;
        wrong |= (stored[i].offset > end) | (stored[i].actor >= n_actors) |
                 (stored[i].class_id >= n_classes) | (lane >= n_lanes);
        batch->events[i] = (TlEvent){.time = time,
                                     .actor = stored[i].actor,
                                     .offset = head + stored[i].offset,
                                     .size = end - stored[i].offset,
                                     .class_id = stored[i].class_id,
                                     .lane = lane,
                                     .flags = stored[i].lane_and_flags >> LANE_BITS};
    }
    return !wrong;
}

const TlBatch *tl_log_read_block(TlLogReader *reader, guint32 index)
{
    TlBatch *batch = &reader->batch;
    if (reader->loaded == index + 1)
        return batch;
    const TlLogBlock *block = tl_log_block(reader->trace, index);
    tl_batch_empty(batch);
    tl_batch_reserve(batch, block->n_events, block->events.size);
    reader->loaded = index + 1;
    if ((guint64)block->n_events * sizeof(StoredEvent) <= block->events.size &&
        tl_store_file_read(reader->trace->file, block->events, batch->bytes) &&
        unpack(batch, block, reader->trace)) {
        batch->n_events = block->n_events;
        batch->n_bytes = block->events.size;
    } else {
        tl_store_file_set_damaged(reader->trace->file);
    }
    return batch;
}

/* The first block whose @member, a 64-bit number that never falls, is above @value. */
static guint32 first_above(const TlTrace *trace, gsize member, gint64 value)
{
    guint32 low = 0, high = trace->blocks->len;
    while (low < high) {
        guint32 middle = (low + high) / 2;
        if (G_STRUCT_MEMBER(gint64, tl_log_block(trace, middle), member) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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
