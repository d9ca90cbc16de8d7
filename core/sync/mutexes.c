#include "sync/mutexes.h"

/* A request that is granted this soon, and this many times sooner than the mutex had seemed to be
 * held, found it free. */
enum { UNCONTENDED_NS = 20000, UNCONTENDED_RATIO = 10 };

typedef enum {
    HELD,
    HANDED_OVER,   /* another thread has got it since */
    MAYBE_WAITING, /* the same, and without a wait, as if this one were in a condition wait */
    WAITING,       /* the same, while this one slept */
} Possession;

/* A mutex that a thread has locked and not unlocked. */
typedef struct {
    gint64 since;
    guint32 lock;
    Possession possession;
    gint64 lost_at; /* unless HELD */
} Locked;

void tl_store_provisional_hold(TlLockTracker *tracker, guint32 lock)
{
    TlSpan *hold = &tl_tracker_state(tracker, lock)->provisional_hold;
    if (hold->thread)
        tl_lock_series_add_hold(&tracker->recorded_holds, hold);
    hold->thread = TL_NOBODY;
}

static void end_hold(TlLockTracker *tracker, guint32 lock, gint64 time, guint16 flags)
{
    TlLockState *state = tl_tracker_state(tracker, lock);
    TlRange when = {.begin = state->held_since, .end = MAX(time, state->held_since)};
    gint64 lost = tl_first_loss(tracker->trace, tracker->mutex_losses, state->holder, when);
    if (lost != TL_UNKNOWN)
        when.end = lost;
    tl_store_provisional_hold(tracker, lock);
    state->provisional_hold = tl_tracker_span(tracker, lock, state->holder, when);
    state->provisional_hold.flags = flags;
    state->holder = TL_NOBODY;
}

/* A release may have been among lost events. */
static void forget_doubtful(TlLockTracker *tracker, guint32 thread, gint64 time)
{
    GArray *held = tracker->users[thread].held;
    for (guint i = held->len; i-- > 0;)
        if (tl_first_loss(tracker->trace, tracker->mutex_losses, thread,
                          (TlRange){TL_AT(held, Locked, i)->since, time}) != TL_UNKNOWN)
            g_array_remove_index(held, i);
}

static void add_request(TlLockTracker *tracker, guint32 thread, gboolean never_got_it)
{
    TlLockNesting *nesting = &tracker->nesting;
    const TlLockUser *user = &tracker->users[thread];
    guint64 fingerprint = ((guint64)thread << 32 | user->mutex.lock) * 2 + never_got_it;
    TL_FOREACH (Locked, each, user->held)
        fingerprint =
            (fingerprint ^ fingerprint >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + each->lock;
    if (!user->held->len ||
        !g_hash_table_add(tracker->known_requests, g_memdup2(&fingerprint, sizeof fingerprint)))
        return;
    TL_APPEND(nesting->requests, TlNestedRequest, .time = user->mutex.since, .thread = thread,
              .wanted = user->mutex.lock, .first_held = nesting->held->len,
              .n_held = user->held->len, .never_got_it = never_got_it);
    TL_FOREACH (Locked, each, user->held)
        g_array_append_val(nesting->held, each->lock);
}

/* A request is no wait if the mutex was free. Where the futex calls are recorded, they are the
 * waits. */
static void drop_request_unless_waiting(const TlLockTracker *tracker, TlLockUser *user)
{
    if (tracker->has_futexes || !user->mutex_was_held)
        user->mutex.since = TL_UNKNOWN;
}

/* The last sleep of @thread that touches @range, up to when it ran again. It begins at TL_UNKNOWN
 * if there is none. */
static TlRange last_sleep(const TlTrace *trace, guint32 thread, TlRange range)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &tl_trace_thread(trace, thread)->track, trace->file, range.end);
    gint64 ran = range.end;
    while (cursor.change.state != TL_THREAD_SLEEPING) {
        if (cursor.change.state != TL_THREAD_WOKEN)
            ran = cursor.change.time;
        if (cursor.change.time <= range.begin || !tl_track_cursor_previous(&cursor))
            return (TlRange){.begin = TL_UNKNOWN, .end = TL_UNKNOWN};
    }
    return (TlRange){.begin = cursor.change.time, .end = ran};
}

static gboolean state_is_known(const TlTrace *trace, guint32 thread, gint64 time)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &tl_trace_thread(trace, thread)->track, trace->file, time);
    return trace->roles & TL_SWITCH_ROLES && cursor.change.state != TL_THREAD_UNKNOWN;
}

/* Ends the hold of a thread that has not unlocked the mutex, which another got after asking for it
 * during @request. Returns when that hold ended. */
static gint64 take_over(TlLockTracker *tracker, guint32 lock, TlRange request)
{
    TlLockState *state = tl_tracker_state(tracker, lock);
    Possession possession = HANDED_OVER;
    gint64 end = request.end, waited = tl_range_length(request);
    if (state_is_known(tracker->trace, state->holder, end)) {
        TlRange sleep = last_sleep(tracker->trace, state->holder,
                                   (TlRange){.begin = state->held_since, .end = end});
        if (sleep.end == end) {
            possession = WAITING;
            end = sleep.begin;
        }
    } else if (waited < UNCONTENDED_NS &&
               waited * UNCONTENDED_RATIO < request.begin - state->held_since) {
        possession = MAYBE_WAITING;
        end = state->held_since;
    }
    tracker->n_condition_waits += possession != HANDED_OVER;
    TL_FOREACH (Locked, each, tracker->users[state->holder].held)
        if (each->lock == lock) {
            each->possession = possession;
            each->lost_at = request.end;
        }
    state->last_waker = state->holder;
    end_hold(tracker, lock, end, 0);
    return end;
}

/* The thread of @event is back from whatever lost it the mutex. If that was a condition wait, it
 * has held the mutex since it ran again, and not before the last release. */
static void take_back(TlLockTracker *tracker, const TlLockEvent *event, Locked *locked,
                      gboolean is_unlock)
{
    TlLockState *state = tl_tracker_state(tracker, locked->lock);
    Possession possession = locked->possession;
    TlRange away = {.begin = locked->lost_at, .end = event->time};
    TlRange sleep = last_sleep(tracker->trace, event->thread, away);
    locked->possession = HELD;
    if (tl_first_loss(tracker->trace, tracker->mutex_losses, event->thread,
                      (TlRange){.begin = locked->since, .end = away.end}) != TL_UNKNOWN)
        return;
    if (is_unlock && possession == MAYBE_WAITING && state->holder &&
        state->held_since == away.begin) {
        /* The next holder still has it, so this is only a late record. */
        if (state->provisional_hold.thread == event->thread)
            state->provisional_hold.when.end = away.begin;
        tracker->n_condition_waits--;
    }
    if (is_unlock && (state->holder || (possession == HANDED_OVER && sleep.begin == TL_UNKNOWN)))
        return;
    if (state->holder == event->thread)
        return;
    gint64 since = MAX(MAX(away.begin, state->last_release), sleep.end);
    if (state->holder) {
        take_over(tracker, locked->lock, (TlRange){.begin = away.end, .end = away.end});
        since = away.end;
    }
    state->holder = event->thread;
    state->held_since = since;
}

static void acquire(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    TlLockUser *user = &tracker->users[event->thread];
    TlLockState *state = tl_tracker_state(tracker, lock);
    gboolean has_asked = user->mutex.since != TL_UNKNOWN && user->mutex.lock == lock;
    TlRange request = {.begin = has_asked ? user->mutex.since : event->time, .end = event->time};
    if (state->holder && state->holder != event->thread &&
        take_over(tracker, lock, request) < request.begin)
        user->mutex_was_held = FALSE;
    if (state->last_release > request.begin)
        user->mutex_was_held = TRUE;
    drop_request_unless_waiting(tracker, user);
    TlSpan wait;
    if (tl_tracker_end_wait(tracker, event->thread, &user->mutex, event->time, &wait)) {
        wait.detail = state->last_waker;
        tl_lock_series_add_wait(&tracker->waits, &wait);
    }
    if (!state->holder) {
        state->holder = event->thread;
        state->held_since = event->time;
    }
    tl_tracker_lock(tracker, lock)->has_holds = TRUE;
    if (user->held->len == TL_MAX_HELD_LOCKS)
        g_array_remove_index(user->held, 0);
    TL_APPEND(user->held, Locked, .since = event->time, .lock = lock);
}

static void release(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    GArray *held = tracker->users[event->thread].held;
    guint found = 0; /* more than one of a recursive mutex */
    for (guint i = held->len; i-- > 0;)
        if (TL_AT(held, Locked, i)->lock == lock && found++ == 0)
            g_array_remove_index(held, i);
    TlLockState *state = tl_tracker_state(tracker, lock);
    if (found <= 1 && state->holder == event->thread) {
        state->last_waker = event->thread;
        state->last_release = event->time;
        end_hold(tracker, lock, event->time, 0);
    }
}

void tl_track_mutex(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    guint32 lock = tl_tracker_find_lock(
        tracker, event, tl_slot_integer(event->class, TL_SLOT_ADDRESS, event->payload, 0),
        TL_LOCK_MUTEX);
    if (!user->held)
        user->held = TL_ARRAY_NEW(Locked);
    TL_FOREACH (Locked, each, user->held)
        if (each->possession != HELD)
            take_back(tracker, event, each,
                      event->class->role == TL_ROLE_MUTEX_RELEASE && each->lock == lock);
    if (event->class->role == TL_ROLE_MUTEX_REQUEST) {
        guint32 holder = tl_tracker_state(tracker, lock)->holder;
        user->mutex = (TlPending){.since = event->time, .lock = lock};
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
        tl_first_loss(tracker->trace, tracker->mutex_losses, thread,
                      (TlRange){user->mutex.since, end}) == TL_UNKNOWN)
        add_request(tracker, thread, TRUE);
    drop_request_unless_waiting(tracker, user);
    tl_tracker_abandon_wait(tracker, thread, &user->mutex, end);
    TL_FOREACH (Locked, each, user->held)
        if (tl_tracker_state(tracker, each->lock)->holder == thread)
            end_hold(tracker, each->lock, end, TL_LOCK_UNFINISHED);
}
