/* What LTTng's pthread wrapper sees of locks. */
#include "sync/tracker.h"

static void end_hold(TlLockTracker *tracker, guint32 lock, gint64 time, gboolean unfinished)
{
    TlLockState *state = tl_tracker_state(tracker, lock);
    TlRange when = {state->held_since, MAX(time, state->held_since)};
    gint64 lost = tl_first_loss(tracker->trace, tracker->losses, state->holder, when);
    when.end = lost == TL_UNKNOWN ? when.end : lost;
    TL_APPEND(tracker->locks->holds, TlLockSpan, when, lock, state->holder,
              .priority = tracker->users[state->holder].priority, .unfinished = unfinished);
    state->holder = TL_NOBODY;
}

/* A release may have been among lost events. */
static void forget_doubtful(TlLockTracker *tracker, guint32 thread, gint64 time)
{
    GArray *held = tracker->users[thread].held;
    for (guint i = held->len; i-- > 0;)
        if (tl_first_loss(tracker->trace, tracker->losses, thread,
                          (TlRange){TL_AT(held, TlPending, i)->since, time}) != TL_UNKNOWN)
            g_array_remove_index(held, i);
}

static void add_request(TlLockTracker *tracker, guint32 thread, gboolean never_got_it)
{
    TlLocks *locks = tracker->locks;
    const TlLockUser *user = &tracker->users[thread];
    guint64 fingerprint = ((guint64)thread << 32 | user->mutex.lock) * 2 + never_got_it;
    TL_FOREACH (TlPending, each, user->held)
        fingerprint =
            (fingerprint ^ fingerprint >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + each->lock;
    if (!user->held->len ||
        !g_hash_table_add(tracker->known_requests, g_memdup2(&fingerprint, sizeof fingerprint)))
        return;
    TL_APPEND(locks->requests, TlNestedRequest, user->mutex.since, thread, user->mutex.lock,
              locks->held->len, user->held->len, never_got_it);
    TL_FOREACH (TlPending, each, user->held)
        g_array_append_val(locks->held, each->lock);
}

/* Where the futex calls are recorded, they are the waits. */
static TlLockSpan *end_request(TlLockTracker *tracker, guint32 thread, gint64 time)
{
    TlLockUser *user = &tracker->users[thread];
    if (tracker->has_futexes || !user->mutex_was_held)
        user->mutex.since = TL_UNKNOWN;
    return tl_tracker_end_wait(tracker, thread, &user->mutex, time);
}

static void acquire(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    TlLockUser *user = &tracker->users[event->thread];
    TlLockState *state = tl_tracker_state(tracker, lock);
    /* The wrapper records a release after making it, so the next holder may be seen first. */
    if (state->holder && state->holder != event->thread) {
        state->last_waker = state->holder;
        end_hold(tracker, lock, event->time, FALSE);
    }
    TlLockSpan *wait = end_request(tracker, event->thread, event->time);
    if (wait)
        wait->waker = state->last_waker;
    if (!state->holder) {
        state->holder = event->thread;
        state->held_since = event->time;
    }
    tl_lock(tracker->locks, lock)->has_holds = TRUE;
    if (user->held->len == TL_MAX_HELD_LOCKS)
        g_array_remove_index(user->held, 0);
    TL_APPEND(user->held, TlPending, event->time, lock);
}

static void release(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    GArray *held = tracker->users[event->thread].held;
    guint found = 0; /* more than one of a recursive mutex */
    for (guint i = held->len; i-- > 0;)
        if (TL_AT(held, TlPending, i)->lock == lock && found++ == 0)
            g_array_remove_index(held, i);
    TlLockState *state = tl_tracker_state(tracker, lock);
    if (found <= 1 && state->holder == event->thread) {
        state->last_waker = event->thread;
        end_hold(tracker, lock, event->time, FALSE);
    }
}

void tl_track_mutex(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    guint32 lock = tl_tracker_lock(
        tracker, event, tl_slot_integer(event->class, TL_SLOT_ADDRESS, event->payload, 0),
        TL_LOCK_MUTEX);
    if (!user->held)
        user->held = TL_ARRAY_NEW(TlPending);
    if (event->class->role == TL_ROLE_MUTEX_REQUEST) {
        guint32 holder = tl_tracker_state(tracker, lock)->holder;
        user->mutex = (TlPending){event->time, lock};
        user->mutex_was_held = holder && holder != event->thread;
        forget_doubtful(tracker, event->thread, event->time);
        add_request(tracker, event->thread, FALSE);
    } else if (tl_slot_integer(event->class, TL_SLOT_RESULT, event->payload, 0) != 0) {
        user->mutex.since = TL_UNKNOWN;
    } else if (event->class->role == TL_ROLE_MUTEX_ACQUIRE) {
        acquire(tracker, event, lock);
    } else {
        release(tracker, event, lock);
    }
}

void tl_finish_mutexes(TlLockTracker *tracker, guint32 thread, gint64 end)
{
    TlLockUser *user = &tracker->users[thread];
    if (!user->held)
        return;
    if (user->mutex.since != TL_UNKNOWN &&
        tl_first_loss(tracker->trace, tracker->losses, thread, (TlRange){user->mutex.since, end}) ==
            TL_UNKNOWN)
        add_request(tracker, thread, TRUE);
    TlLockSpan *wait = end_request(tracker, thread, MAX(end, user->mutex.since));
    if (wait)
        wait->unfinished = TRUE;
    TL_FOREACH (TlPending, each, user->held)
        if (tl_tracker_state(tracker, each->lock)->holder == thread)
            end_hold(tracker, each->lock, end, TRUE);
}
