/* A run of events with their payloads: what readers fill, trackers walk and the log stores. */
#pragma once

#include "base/field.h"
#include "base/prefetch.h"

typedef enum {
    /* A system call's exit whose entry is the same actor's last one in this batch. */
    TL_EVENT_PAIRED = 1,
    /* A system call's exit that reports an error. */
    TL_EVENT_FAILED = 2,
} TlEventFlags;

typedef struct {
    gint64 time;
    guint32 actor; /* who was running; set by the model */
    guint32 offset;
    guint32 size;
    guint16 class_id;
    union {
        struct {
            guint16 lane : 14;
            guint16 flags : 2;
        };
        guint16 lane_and_flags;
    };
} TlEvent;

typedef struct {
    TlEvent *events;
    guint32 n_events, event_capacity;
    guint8 *bytes;
    guint32 n_bytes, byte_capacity;
} TlBatch;

/* The most events in a batch that comes from the merge, and so in a block of the log. */
enum { TL_MERGED_EVENTS = 16384 };

/* Bytes that may be read or written past any reservation, so that small copies have one size. */
enum { TL_BATCH_SLACK = 64 };

void tl_batch_clear(TlBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlBatch, tl_batch_clear)
void tl_batch_grow(TlBatch *batch, guint32 more_events, guint32 more_bytes);

static inline void tl_batch_empty(TlBatch *batch)
{
    batch->n_events = batch->n_bytes = 0;
}

static inline void tl_batch_reserve(TlBatch *batch, guint32 more_events, guint32 more_bytes)
{
    if (G_UNLIKELY(batch->n_events + more_events > batch->event_capacity ||
                   batch->n_bytes + more_bytes >= batch->byte_capacity))
        tl_batch_grow(batch, more_events, more_bytes);
}

static inline void tl_batch_put(TlBatch *batch, const void *bytes, guint32 size)
{
    tl_batch_reserve(batch, 0, size);
    memcpy(batch->bytes + batch->n_bytes, bytes, size);
    batch->n_bytes += size;
}

/* Half of the slack, which is one register in a function that is TL_CLONED. */
typedef guint8 TlHalfSlack __attribute__((vector_size(TL_BATCH_SLACK / 2), aligned(1), may_alias));

/* These two are faster, for memory that has TL_BATCH_SLACK more bytes after it. They make no call,
 * which would cost the loop around them its registers. */
static inline void tl_copy_padded(void *to, const void *from, gsize size)
{
    gsize done = 0;
    do {
        const TlHalfSlack *source = (const TlHalfSlack *)((const guint8 *)from + done);
        TlHalfSlack *target = (TlHalfSlack *)((guint8 *)to + done);
        target[0] = source[0];
        target[1] = source[1];
    } while (G_UNLIKELY((done += TL_BATCH_SLACK) < size));
}

static inline void tl_batch_put_padded(TlBatch *batch, const void *bytes, guint32 size)
{
    tl_batch_reserve(batch, 0, size);
    tl_copy_padded(batch->bytes + batch->n_bytes, bytes, size);
    batch->n_bytes += size;
}

static inline void tl_batch_put_integer(TlBatch *batch, guint64 value, guint width)
{
    value = GUINT64_TO_LE(value);
    tl_batch_reserve(batch, 0, width);
    memcpy(batch->bytes + batch->n_bytes, &value, sizeof value);
    batch->n_bytes += width;
}

/* Puts text of at most @length bytes, and a NUL. */
static inline void tl_batch_put_text(TlBatch *batch, const char *text, gsize length)
{
    tl_batch_put(batch, text, (guint32)strnlen(text, length));
    tl_batch_put_integer(batch, 0, 1);
}

/* Adds an event whose payload is what was put since the batch had @offset bytes. */
static inline void tl_batch_add(TlBatch *batch, gint64 time, guint class_id, guint lane,
                                guint32 offset)
{
    tl_batch_reserve(batch, 1, 0);
    batch->events[batch->n_events++] = (TlEvent){.time = time,
                                                 .offset = offset,
                                                 .size = batch->n_bytes - offset,
                                                 .class_id = (guint16)class_id,
                                                 .lane = lane};
}

static inline TlPayload tl_batch_payload(const TlBatch *batch, const TlEvent *event)
{
    return (TlPayload){batch->bytes + event->offset, event->size};
}

enum { TL_BATCH_AHEAD_BYTES = 1536 };

/* For a walk over a batch that another core wrote: the processor alone fetches it too late. */
static inline void tl_batch_prefetch_after(const guint8 *bytes, const TlEvent *event)
{
    tl_prefetch((const char *)event + TL_BATCH_AHEAD_BYTES);
    tl_prefetch(bytes + event->offset + TL_BATCH_AHEAD_BYTES);
}

/* The same for a walk that writes, at @event and @payload, to a batch that another core has had. */
static inline void tl_batch_prefetch_room(const TlEvent *event, const guint8 *payload)
{
    tl_prefetch_to_write((const char *)event + TL_BATCH_AHEAD_BYTES);
    tl_prefetch_to_write(payload + TL_BATCH_AHEAD_BYTES);
}

/* Appends a copy of an event of another batch. */
static inline void tl_batch_copy(TlBatch *batch, const TlBatch *from, const TlEvent *event)
{
    tl_batch_reserve(batch, 1, 0);
    batch->events[batch->n_events] = *event;
    batch->events[batch->n_events++].offset = batch->n_bytes;
    tl_batch_put_padded(batch, from->bytes + event->offset, event->size);
}

/* The position of the first event at or after @time; n_events if there is none. */
guint32 tl_batch_find(const TlBatch *batch, gint64 time);
