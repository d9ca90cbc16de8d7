/* The two rows of a lock: who holds it, and how many wait for it. */
#pragma once

#include "paint/rows.h"
#include "sync/locks.h"

/* Of a longer cycle, the rows would crowd out the threads. */
enum { TL_MAX_SHOWN_LOCKS = 4 };

/* Indexes into the locks of tl_locks_get(). */
typedef struct {
    guint32 indexes[TL_MAX_SHOWN_LOCKS];
    guint count;
} TlLockChoice;

typedef struct {
    const char *name; /* interned */
    TlLocks *locks;
    guint32 index;
} TlShownLock;

typedef struct {
    TlOverlay overlay;
    TlLocks *locks;
    TlShownLock shown[TL_MAX_SHOWN_LOCKS]; /* by a row's item */
    guint n_shown;
} TlLockOverlay;

extern const TlOverlayClass tl_lock_overlay_class;

/* NULL if a lock of @choice does not exist. */
TlOverlay *tl_lock_overlay_new(const TlLocks *locks, const TlLockChoice *choice,
                               TlSymbols *symbols);

/* NULL if no lock is shown. */
static inline const TlLockOverlay *tl_overlays_get_lock(const TlOverlays *overlays)
{
    return (const TlLockOverlay *)tl_overlays_find(overlays, &tl_lock_overlay_class);
}

void tl_add_lock_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
