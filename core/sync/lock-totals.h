/* What each lock's waits and holds add up to in a range. */
#pragma once

#include "query/query.h"
#include "sync/locks.h"

/* Times are clipped to the range. Unfinished waits count only where they are named. */
typedef struct {
    guint32 lock;
    gint64 waits, wait_ns, median_ns, p99_ns, waiters;
    gint64 unfinished, unfinished_ns;
    gint64 holds, hold_ns; /* that are recorded */
    TlSpan longest;        /* wait, and not clipped; an unfinished one only if there is no other */
    char *wakers;          /* their ids, the most frequent first; or NULL */
} TlLockTotals;

/* An array of TlLockTotals, for the locks with a wait or a hold that @query chooses. */
GArray *tl_lock_totals(const TlTrace *trace, const TlLocks *locks, const TlQuery *query,
                       GCancellable *cancellable);
