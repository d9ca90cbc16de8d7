/* What the kernel sees of locks: futex calls, and contention on its own. */
#include "sync/tracker.h"

#include <linux/futex.h>

/* What glibc and Rust keep in a mutex that has waiters. */
enum { GLIBC_CONTENDED = 2 };

static gint64 argument(const TlLockEvent *event, TlSlot slot, guint position)
{
    return tl_class_has(event->class, slot)
               ? tl_slot_integer(event->class, slot, event->payload, 0)
               : tl_slot_element(event->class, TL_SLOT_ARGUMENTS, event->payload, position, -1);
}

static gboolean is_sibling_id(TlLockTracker *tracker, guint32 thread, guint32 tid)
{
    const TlTrace *trace = tracker->trace;
    if (g_hash_table_size(tracker->thread_ids) == 0)
        TL_FOREACH (TlThread, each, trace->threads) {
            guint32 process = tl_trace_process(trace, each->process)->pid > 0 ? each->process : 0;
            g_hash_table_add(
                tracker->thread_ids,
                g_memdup2(&(guint64){(guint64)process << 32 | (guint32)each->first_tid}, 8));
        }
    guint32 process = tl_trace_thread(trace, thread)->process;
    return g_hash_table_contains(tracker->thread_ids, &(guint64){(guint64)process << 32 | tid}) ||
           g_hash_table_contains(tracker->thread_ids, &(guint64){tid});
}

/* A join waits for the kernel to clear a thread's id, which it does on a shared futex. */
static TlLockKind kind_of_wait(TlLockTracker *tracker, guint32 thread, gint64 op, guint32 value)
{
    gint64 command = op & FUTEX_CMD_MASK;
    if (command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 ||
        (value == GLIBC_CONTENDED && command != FUTEX_WAIT_REQUEUE_PI))
        return TL_LOCK_MUTEX;
    if (!(op & FUTEX_PRIVATE_FLAG) && value > GLIBC_CONTENDED &&
        is_sibling_id(tracker, thread, value))
        return TL_LOCK_JOIN;
    return command == FUTEX_WAIT_REQUEUE_PI || (command == FUTEX_WAIT_BITSET && value == 0)
               ? TL_LOCK_CONDITION
               : TL_LOCK_FUTEX;
}

/* Whoever wakes a mutex's waiter has held it, at least since it last changed hands. */
static void infer_hold(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    TlLockState *state = tl_tracker_state(tracker, lock);
    if (state->n_waiting)
        TL_APPEND(tracker->locks->holds, TlLockSpan,
                  {MAX(state->waited_since, state->last_wake), event->time}, lock, event->thread,
                  .priority = tracker->users[event->thread].priority, .inferred = TRUE);
    state->last_waker = event->thread;
    state->last_wake = event->time;
}

static void leave_queue(TlLockTracker *tracker, const TlPending *pending)
{
    if (pending->since != TL_UNKNOWN)
        tl_tracker_state(tracker, pending->lock)->n_waiting--;
}

void tl_track_futex_call(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlPending *pending = &tracker->users[event->thread].futex;
    gint64 address = argument(event, TL_SLOT_ADDRESS, 0), op = argument(event, TL_SLOT_FLAGS, 1);
    leave_queue(tracker, pending);
    pending->since = TL_UNKNOWN;
    switch (op < 0 ? -1 : op & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
    case FUTEX_WAIT_REQUEUE_PI:
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2: {
        TlLockKind kind =
            kind_of_wait(tracker, event->thread, op, (guint32)argument(event, TL_SLOT_STATE, 2));
        *pending = (TlPending){event->time, tl_tracker_lock(tracker, event, address, kind)};
        TlLockState *state = tl_tracker_state(tracker, pending->lock);
        state->waited_since = state->n_waiting++ ? state->waited_since : event->time;
        break;
    }
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
    case FUTEX_WAKE_OP:
    case FUTEX_UNLOCK_PI:
        infer_hold(tracker, event, tl_tracker_lock(tracker, event, address, TL_LOCK_FUTEX));
        break;
    default:
        break;
    }
}

void tl_track_futex_return(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlPending *pending = &tracker->users[event->thread].futex;
    leave_queue(tracker, pending);
    TlLockSpan *wait = tl_tracker_end_wait(tracker, event->thread, pending, event->time);
    if (!wait || tracker->trace->roles & TL_WAKE_ROLES ||
        tl_slot_integer(event->class, TL_SLOT_RESULT, event->payload, 0))
        return;
    const TlLockState *state = tl_tracker_state(tracker, wait->lock);
    wait->waker = state->last_wake >= wait->when.begin ? state->last_waker : TL_NOBODY;
}

static const char *kernel_kind(gint64 flags)
{
    enum { SPIN = 1, READ = 2, WRITE = 4, REAL_TIME = 8, PER_CPU = 16, MUTEX = 32 };
    if (flags & (MUTEX | REAL_TIME))
        return "kernel-mutex";
    if (flags & (READ | WRITE | PER_CPU))
        return flags & SPIN ? "kernel-rwlock" : "kernel-rwsem";
    return flags & SPIN ? "kernel-spinlock" : NULL;
}

void tl_track_contention(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    guint32 lock = tl_tracker_lock(
        tracker, event, tl_slot_integer(event->class, TL_SLOT_ADDRESS, event->payload, 0),
        TL_LOCK_KERNEL);
    if (!user->contending)
        user->contending = TL_ARRAY_NEW(TlPending);
    /* A mutex spins before it sleeps, and begins twice. All CPUs' idle tasks count as one thread,
     * so there a second beginning is a second wait. */
    guint at = 0;
    while (at < user->contending->len && TL_AT(user->contending, TlPending, at)->lock != lock)
        at++;
    gboolean is_open = at < user->contending->len;
    if (event->class->role == TL_ROLE_CONTENTION_END && is_open) {
        tl_tracker_end_wait(tracker, event->thread, TL_AT(user->contending, TlPending, at),
                            event->time);
        g_array_remove_index(user->contending, at);
    } else if (event->class->role == TL_ROLE_CONTENTION_BEGIN &&
               (!is_open || event->thread < TL_FIRST_TASK)) {
        if (user->contending->len == TL_MAX_HELD_LOCKS)
            g_array_remove_index(user->contending, 0);
        TL_APPEND(user->contending, TlPending, event->time, lock);
        tl_lock(tracker->locks, lock)->kernel_kind =
            kernel_kind(tl_slot_integer(event->class, TL_SLOT_FLAGS, event->payload, 0));
    }
}
