/* The state of all locks and their users while the log is scanned. futexes.c, mutexes.c and
 * kernel-locks.c each update it from their own events. */
#pragma once

#include "query/scan.h"
#include "sync/futex-kinds.h"
#include "sync/lock-order.h"
#include "sync/lock-series.h"

typedef struct {
    gint64 since; /* TL_UNKNOWN if there is none */
    guint32 lock;
} TlPending;

typedef struct {
    TlPending futex, mutex;
    gboolean mutex_was_held;
    gboolean was_woken; /* from its last futex wait */
    GArray *held;       /* the mutexes that it has locked and not unlocked */
    GArray *contending; /* TlPending: kernel locks, which nest */
    gint64 last_event, last_futex_call;
    gint16 priority;
} TlLockUser;

typedef struct {
    guint32 holder; /* or TL_NOBODY */
    gint64 held_since, last_release;
    guint32 n_waiting, last_waker;
    gint64 waited_since, last_wake;
    TlFutexUse use;
    /* The last hold is stored only when the next one ends, because a release that is recorded
     * late may lengthen it. Its thread is TL_NOBODY if there is none. */
    TlSpan provisional_hold;
} TlLockState;

typedef struct {
    const TlTrace *trace;
    GArray *locks;     /* TlLock */
    GArray *states;    /* TlLockState, by lock */
    TlLockUser *users; /* by thread */
    GHashTable *known_locks, *known_requests, *thread_ids;
    GHashTable *waiters, *wakers; /* pairs of a futex and a thread */
    GArray *losses;               /* TlLoss that may hide any event about locks */
    GArray *mutex_losses;         /* those that may hide the pthread wrapper's events */
    gboolean has_futexes;

    /* What is found. */
    TlLockSeriesWriter waits, recorded_holds;
    TlSpanWriter *inferred_holds;
    TlLockNesting nesting;
    guint64 n_doubtful, n_condition_waits; /* see TlLockCaveats */
} TlLockTracker;

typedef struct {
    const TlClass *class;
    TlPayload payload;
    gint64 time;
    guint32 thread, host;
} TlLockEvent;

/* The caller sets the writers. */
TlLockTracker *tl_tracker_new(const TlTrace *trace);
void tl_tracker_free(TlLockTracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLockTracker, tl_tracker_free)

/* The index of the lock at @address in the memory of the event's thread. It is added if new. */
guint32 tl_tracker_find_lock(TlLockTracker *tracker, const TlLockEvent *event, guint64 address,
                             TlLockKind kind);

static inline TlLock *tl_tracker_lock(const TlLockTracker *tracker, guint32 lock)
{
    return TL_AT(tracker->locks, TlLock, lock);
}

static inline TlLockState *tl_tracker_state(const TlLockTracker *tracker, guint32 lock)
{
    return TL_AT(tracker->states, TlLockState, lock);
}

/* A wait or a hold by @thread, with its present priority. */
TlSpan tl_tracker_span(const TlLockTracker *tracker, guint32 lock, guint32 thread, TlRange when);
/* Ends a pending wait, and gives it to the caller to store. Returns FALSE if none was pending, or
 * if events were lost meanwhile. */
gboolean tl_tracker_end_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending,
                             gint64 time, TlSpan *wait);
/* Stores a wait that is still pending at the @end of its thread or of the recording. */
void tl_tracker_abandon_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending,
                             gint64 end);
