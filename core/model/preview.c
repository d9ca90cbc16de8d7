#include "model/preview.h"

#include "base/prefetch.h"
#include "model/lives.h"

/* An id leads to a thread, and that to its track's tail. Each step is taken this many events after
 * the one before. */
enum { STEP_EVENTS = 8 };

/* Where a class has the id. A class without one reads as id 0, which spares a branch. */
typedef struct {
    guint32 offset, mask;
} IdPlace;

struct TlPreview {
    GArray *places; /* by class */
    const TlRecentLife *lives[STEP_EVENTS];
    guint32 threads[STEP_EVENTS];
};

TlPreview *tl_preview_new(void)
{
    static const TlRecentLife nobody;
    TlPreview *preview = g_new0(TlPreview, 1);
    preview->places = TL_ARRAY_NEW(IdPlace);
    for (guint i = 0; i < STEP_EVENTS; i++)
        preview->lives[i] = &nobody;
    return preview;
}

void tl_preview_free(TlPreview *preview)
{
    g_array_unref(preview->places);
    g_free(preview);
}

void tl_preview_follow_catalog(TlPreview *preview, TlCatalog *catalog)
{
    for (guint id = preview->places->len, end = tl_catalog_count_classes(catalog); id < end; id++) {
        const TlClass *class = catalog->classes[id];
        int field = class->slots[class->role == TL_ROLE_SWITCH ? TL_SLOT_OTHER_TID : TL_SLOT_TID];
        gboolean has_id = (TL_SWITCH_ROLES | TL_WAKE_ROLES) & TL_ROLE_BIT(class->role) &&
                          field >= 0 && class->fields[field].offset >= 0;
        TL_APPEND(preview->places, IdPlace, .offset = has_id ? class->fields[field].offset : 0,
                  .mask = has_id ? G_MAXUINT32 : 0);
    }
}

void tl_preview_step(const TlModel *model, const TlBatch *batch, guint32 position)
{
    TlPreview *preview = model->preview;
    guint turn = position % STEP_EVENTS;
    const TlTrack *track = &tl_thread(model, preview->threads[turn])->track;
    /* To prefetch from no address is slow, and so is a branch here. */
    const TlChange *const tails[] = {(const void *)track, track->tail};
    tl_prefetch_all(&tails[track->n_tail > 0][track->n_tail], 3 * sizeof(TlChange));

    guint32 thread = preview->threads[turn] = preview->lives[turn]->thread;
    tl_prefetch_all(tl_task(model, thread), sizeof(TlTask));
    tl_prefetch_all(tl_thread(model, thread), offsetof(TlThread, track.n_blocks));

    const TlEvent *event = &batch->events[MIN(position + 3 * STEP_EVENTS, batch->n_events - 1)];
    IdPlace place = *TL_AT(preview->places, IdPlace, event->class_id);
    const guint8 *id = batch->bytes + event->offset + MIN(place.offset, event->size);
    gint32 tid = (gint32)(tl_load_integer(id, sizeof tid, FALSE) & place.mask);
    tl_prefetch(preview->lives[turn] =
                    tl_recent_life(model, tl_cpu(model, event->lane)->host, tid));
}
