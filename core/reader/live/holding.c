#include "reader/live/holding.h"

enum { DECODED_AT_ONCE = 1 << 20 };

typedef struct {
    TlSource source;
    TlSource *decoder;
    TlBatch held;
    guint32 next;
    gint64 horizon;
} Holding;

static gboolean has_due_event(const Holding *holding)
{
    return holding->next < holding->held.n_events &&
           holding->held.events[holding->next].time < holding->horizon;
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Holding *holding = (Holding *)source;
    for (gsize used = 0; used < budget && has_due_event(holding); holding->next++) {
        const TlEvent *event = &holding->held.events[holding->next];
        tl_batch_copy(batch, &holding->held, event);
        used += event->size + sizeof *event;
    }
    source->ended = !has_due_event(holding);
    return TRUE;
}

static void free_holding(TlSource *source)
{
    tl_batch_clear(&((Holding *)source)->held);
    g_free(source);
}

TlSource *tl_holding_new(TlSource *decoder)
{
    Holding *holding = g_new(Holding, 1);
    *holding =
        (Holding){.source = {.fill = fill, .free = free_holding, .channel = decoder->channel},
                  .decoder = decoder};
    return &holding->source;
}

const TlSource *tl_holding_decoder(const TlSource *holding)
{
    return ((const Holding *)holding)->decoder;
}

static void drop_released(Holding *holding)
{
    TlBatch rest = {0};
    for (guint32 i = holding->next; i < holding->held.n_events; i++)
        tl_batch_copy(&rest, &holding->held, &holding->held.events[i]);
    tl_batch_clear(&holding->held);
    holding->held = rest;
    holding->next = 0;
}

gboolean tl_holding_take(TlSource *source, GError **error)
{
    Holding *holding = (Holding *)source;
    if (holding->next > holding->held.n_events / 2)
        drop_released(holding);
    while (!holding->decoder->ended)
        if (!holding->decoder->fill(holding->decoder, &holding->held, DECODED_AT_ONCE, error))
            return FALSE;
    return TRUE;
}

gboolean tl_holding_release(TlSource *source, gint64 horizon)
{
    Holding *holding = (Holding *)source;
    holding->horizon = horizon;
    source->ended = !has_due_event(holding);
    return !source->ended;
}
