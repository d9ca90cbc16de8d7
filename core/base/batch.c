#include "base/batch.h"

#include "base/array.h"

void tl_batch_clear(TlBatch *batch)
{
    g_free(batch->events);
    g_free(batch->bytes);
    *batch = (TlBatch){0};
}

void tl_batch_grow(TlBatch *batch, guint32 more_events, guint32 more_bytes)
{
    if (batch->n_events + more_events > batch->event_capacity) {
        batch->event_capacity = MAX(batch->n_events + more_events, batch->event_capacity * 2);
        batch->events = g_renew(TlEvent, batch->events, batch->event_capacity);
    }
    if (batch->n_bytes + more_bytes >= batch->byte_capacity) {
        batch->byte_capacity = MAX(batch->n_bytes + more_bytes + 1, batch->byte_capacity * 2);
        batch->bytes = g_realloc(batch->bytes, batch->byte_capacity + TL_BATCH_SLACK);
    }
}

guint32 tl_batch_find(const TlBatch *batch, gint64 time)
{
    return TL_COUNT_WHILE(i, batch->n_events, batch->events[i].time < time);
}
