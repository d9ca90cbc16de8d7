/* The two rows of one lock: who holds it, and how many wait for it. */
#pragma once

#include "paint/scene.h"
#include "sync/locks.h"

typedef struct {
    const char *name; /* interned */
    GArray *holds;    /* TlLockSpan */
    GArray *waits;    /* TlLockSpan, which overlap */
    gboolean inferred;

    /* Private. */
    GArray *queue;
    guint longest_queue;
} TlLockLane;

TlLockLane *tl_lock_lane_new(const TlLocks *locks, guint32 lock, TlSymbols *symbols);
void tl_lock_lane_free(TlLockLane *lane);
/* The hold at @time, or NULL. */
const TlLockSpan *tl_lock_lane_hold_at(const TlLockLane *lane, gint64 time);

void tl_draw_holder_row(cairo_t *cr, const TlScene *scene, guint index);
void tl_draw_queue_row(cairo_t *cr, const TlScene *scene, guint index);
