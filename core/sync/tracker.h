/* What the trackers of futexes and of mutexes share while the log is scanned for locks. */
#pragma once

#include "query/scan.h"
#include "sync/futex-kinds.h"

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
} TlLockState;

typedef struct {
    const TlTrace *trace;
    TlLocks *locks;
    GArray *states;    /* TlLockState, by lock */
    TlLockUser *users; /* by thread */
    GHashTable *known_locks, *known_requests, *thread_ids;
    GHashTable *waiters, *wakers; /* pairs of a futex and a thread */
    GArray *losses;
    gboolean has_futexes;
} TlLockTracker;

typedef struct {
    const TlClass *class;
    TlPayload payload;
    gint64 time;
    guint32 thread, host;
} TlLockEvent;

guint32 tl_tracker_lock(TlLockTracker *tracker, const TlLockEvent *event, guint64 address,
                        TlLockKind kind);
/* Ends a wait that is pending, and returns it; NULL if it is left out. */
TlLockSpan *tl_tracker_end_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending,
                                gint64 time);

static inline TlLockState *tl_tracker_state(const TlLockTracker *tracker, guint32 lock)
{
    return TL_AT(tracker->states, TlLockState, lock);
}

/* futexes.c */
void tl_track_futex_call(TlLockTracker *tracker, const TlLockEvent *event);
void tl_track_futex_return(TlLockTracker *tracker, const TlLockEvent *event);
/* Gives each futex its kind. */
void tl_finish_futexes(TlLockTracker *tracker);
/* kernel-locks.c */
void tl_track_contention(TlLockTracker *tracker, const TlLockEvent *event);
/* mutexes.c */
void tl_track_mutex(TlLockTracker *tracker, const TlLockEvent *event);
void tl_finish_mutexes(TlLockTracker *tracker, guint32 thread, gint64 end);
