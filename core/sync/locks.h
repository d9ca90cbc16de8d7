/* The analysis of who waited for and held which lock: from futex calls, LTTng's pthread events and
 * the kernel's contention events. */
#pragma once

#include "analysis/analysis.h"
#include "sync/cycles.h"
#include "sync/lock-series.h"
#include "sync/lock.h"

/* Where the results fall short. */
typedef struct {
    guint64 n_doubtful;        /* waits left out because events were lost meanwhile */
    guint64 n_condition_waits; /* that were seen to release a mutex, which the wrapper misses */
    guint64 may_miss_cycles;   /* not 0 if the search for cycles gave up */
} TlLockCaveats;

typedef struct {
    TlAnalysis analysis;
    GArray *locks; /* TlLock */
    TlLockSeries waits, recorded_holds;
    const TlSpans *inferred_holds; /* by lock; read them through tl_locks_holds() */
    const TlCounters *queues;      /* by lock: the number of threads that wait for it */
    GArray *cycles;                /* TlCycleMember */
    TlLockCaveats caveats;
} TlLocks;

/* See tl_analysis_get(). */
TlLocks *tl_locks_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLocks, tl_analysis_unref)

static inline const TlLock *tl_lock(const TlLocks *locks, guint32 index)
{
    return TL_AT(locks->locks, TlLock, index);
}

/* The series with the holds of @lock, or NULL if its holders are unknown. They follow one another
 * on level 0 of the owner @lock. */
const TlSpans *tl_locks_holds(const TlLocks *locks, guint32 lock);

/* Finds the mutex that either of two threads is recorded to hold for longest during @when. */
gboolean tl_locks_find_held(const TlLocks *locks, const guint32 threads[2], TlRange when,
                            guint32 *lock);
