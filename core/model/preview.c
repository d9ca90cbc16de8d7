#include "model/preview.h"

#include "base/prefetch.h"
#include "model/lives.h"

/* Fewer stay in the processor's cache by themselves. */
enum { MANY_THREADS = 2048 };

/* An id leads to a thread, and that to its track's tail. Each step is a loop of its own, so that
 * its waits overlap. */
void tl_model_preview(const TlModel *model, const TlBatch *batch, guint32 first)
{
    if (model->tasks->len < MANY_THREADS)
        return;
    TlClass *const *classes = model->trace->catalog->classes;
    guint32 positions[TL_PREVIEWED_EVENTS] = {0};
    guint count = 0;
    for (guint32 i = first; i < MIN(first + TL_PREVIEWED_EVENTS, batch->n_events); i++) {
        const TlEvent *event = &batch->events[i];
        positions[count] = i;
        count += (TL_SWITCH_ROLES | TL_WAKE_ROLES) >> classes[event->class_id]->role & 1;
        tl_prefetch(batch->bytes + event->offset);
        tl_prefetch(event + TL_PREVIEWED_EVENTS);
    }
    const TlRecentLife *lives[TL_PREVIEWED_EVENTS];
    for (guint i = 0; i < count; i++) {
        const TlEvent *event = &batch->events[positions[i]];
        const TlClass *class = classes[event->class_id];
        TlSlot slot = class->role == TL_ROLE_SWITCH ? TL_SLOT_OTHER_TID : TL_SLOT_TID;
        gint64 tid = tl_slot_integer(class, slot, tl_batch_payload(batch, event), 0);
        lives[i] = tl_recent_life(model, tl_cpu(model, event->lane)->host, (gint32)tid);
        tl_prefetch(lives[i]);
    }
    for (guint i = 0; i < count; i++) {
        tl_prefetch_all(tl_task(model, lives[i]->thread), offsetof(TlTask, virtual_tid));
        tl_prefetch_all(&tl_thread(model, lives[i]->thread)->end,
                        offsetof(TlThread, track.parts) - offsetof(TlThread, end));
    }
    for (guint i = 0; i < count; i++) {
        const TlTrack *track = &tl_thread(model, lives[i]->thread)->track;
        if (track->tail)
            tl_prefetch_all(&track->tail[track->n_tail], 3 * sizeof(TlChange));
        /* The block will soon be sealed. */
        if (G_UNLIKELY(track->n_tail > TL_TRACK_BLOCK - 4)) {
            tl_prefetch_all(&track->parts, sizeof *track - offsetof(TlTrack, parts));
            tl_prefetch_all(track->tail, TL_TRACK_BLOCK * sizeof(TlChange));
        }
    }
}
