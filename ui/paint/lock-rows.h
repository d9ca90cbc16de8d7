/* The two rows of one lock: who holds it, and how many wait for it. */
#pragma once

#include "paint/rows.h"
#include "sync/locks.h"

typedef struct {
    TlOverlay overlay;
    const char *name; /* interned */
    TlLocks *locks;
    guint32 index; /* of the lock that is shown */
} TlLockOverlay;

extern const TlOverlayClass tl_lock_overlay_class;

TlOverlay *tl_lock_overlay_new(const TlLocks *locks, guint32 index, TlSymbols *symbols);

/* NULL if no lock is shown. */
static inline const TlLockOverlay *tl_overlays_get_lock(const TlOverlays *overlays)
{
    return (const TlLockOverlay *)tl_overlays_find(overlays, &tl_lock_overlay_class);
}

void tl_add_lock_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
