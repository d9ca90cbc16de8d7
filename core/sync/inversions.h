/* Priority inversion: a thread waits for a lock whose less urgent holder could run, but does not.
 */
#pragma once

#include "sync/locks.h"

typedef struct {
    TlSpan wait, hold;
    TlRange when;       /* in which both last */
    gint64 runnable_ns; /* of the holder, in that time */
} TlInversion;

/* An array of TlInversion within @range, the longest first, for the waiters that @threads chooses.
 * Each waiter may meet each holder, so only the first @most are looked for; 0 means all. */
GArray *tl_inversions_find(const TlTrace *trace, const TlLocks *locks, TlRange range,
                           const guint8 *threads, guint64 most, GCancellable *cancellable);
