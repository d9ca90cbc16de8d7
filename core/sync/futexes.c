#include "sync/futexes.h"

#include <linux/futex.h>

typedef enum { NO_FUTEX_CALL, CALL_WITH_OP, CALL_WAIT, CALL_WAIT_VECTOR, CALL_WAKE } CallKind;

static CallKind call_kind(const TlClass *class)
{
    static const struct {
        const char *name;
        CallKind kind;
    } calls[] = {
        {.name = "futex", .kind = CALL_WITH_OP},
        {.name = "futex_time32", .kind = CALL_WITH_OP},
        {.name = "futex_time64", .kind = CALL_WITH_OP},
        {.name = "futex_wait", .kind = CALL_WAIT},
        {.name = "futex_waitv", .kind = CALL_WAIT_VECTOR},
        {.name = "futex_wake", .kind = CALL_WAKE},
    };
    for (guint i = 0; class->detail && i < G_N_ELEMENTS(calls); i++)
        if (g_str_equal(class->detail, calls[i].name))
            return calls[i].kind;
    return NO_FUTEX_CALL;
}

gboolean tl_class_is_futex(const TlClass *class)
{
    return call_kind(class) != NO_FUTEX_CALL;
}

static gint64 argument(const TlLockEvent *event, TlSlot slot, guint position)
{
    return tl_class_has(event->class, slot)
               ? tl_slot_integer(event->class, slot, event->payload, 0)
               : tl_slot_element(event->class, TL_SLOT_ARGUMENTS, event->payload, position, -1);
}

/* Any call, in the terms of futex(2). The op is negative if it is not recorded. */
typedef struct {
    gint64 address, op, value;
} Call;

static Call read_call(const TlLockEvent *event)
{
    Call call = {.address = argument(event, TL_SLOT_ADDRESS, 0), .value = -1};
    switch (call_kind(event->class)) {
    case CALL_WAIT:
        call.op = FUTEX_WAIT_BITSET_PRIVATE;
        call.value = argument(event, TL_SLOT_STATE, 1);
        break;
    case CALL_WAIT_VECTOR:
        /* Its futexes are listed in the program's memory, so the list stands for them. */
        call.op = FUTEX_WAIT_PRIVATE;
        break;
    case CALL_WAKE:
        call.op = FUTEX_WAKE_PRIVATE;
        break;
    default:
        call.op = argument(event, TL_SLOT_FLAGS, 1);
        call.value = argument(event, TL_SLOT_STATE, 2);
    }
    if (call.address == -1)
        call.op = -1;
    return call;
}

static gboolean has_pair(GHashTable *set, guint32 high, guint32 low)
{
    return g_hash_table_contains(set, &(guint64){(guint64)high << 32 | low});
}

static void add_pair(GHashTable *set, guint32 high, guint32 low)
{
    if (!has_pair(set, high, low))
        g_hash_table_add(set, g_memdup2(&(guint64){(guint64)high << 32 | low}, sizeof(guint64)));
}

static gboolean is_sibling_id(TlLockTracker *tracker, guint32 thread, guint32 tid)
{
    const TlTrace *trace = tracker->trace;
    if (g_hash_table_size(tracker->thread_ids) == 0)
        TL_FOREACH (TlThread, each, trace->threads)
            add_pair(tracker->thread_ids, tl_address_space(trace, each), (guint32)each->first_tid);
    const TlThread *own = tl_trace_thread(trace, thread);
    return has_pair(tracker->thread_ids, tl_address_space(trace, own), tid) ||
           has_pair(tracker->thread_ids, tl_unknown_address_space(trace, own->host), tid);
}

/* Adds @thread to the waiters or the wakers of @lock, and notices if it is among the @others. */
static void note_part(TlLockTracker *tracker, guint32 lock, guint32 thread, GHashTable *own,
                      GHashTable *others)
{
    TlFutexUse *use = &tl_tracker_state(tracker, lock)->use;
    if (use->signs & TL_FUTEX_TAKEN_IN_TURN)
        return;
    if (has_pair(others, lock, thread))
        use->signs |= TL_FUTEX_TAKEN_IN_TURN;
    else
        add_pair(own, lock, thread);
}

/* Whoever wakes a mutex's waiter has held it, at least since it last changed hands. */
static void infer_hold(TlLockTracker *tracker, const TlLockEvent *event, guint32 lock)
{
    TlLockState *state = tl_tracker_state(tracker, lock);
    if (state->n_waiting && !tl_tracker_lock(tracker, lock)->has_holds) {
        TlRange when = {.begin = MAX(state->waited_since, state->last_wake), .end = event->time};
        TlSpan hold = tl_tracker_span(tracker, lock, event->thread, when);
        hold.flags = TL_LOCK_INFERRED;
        tl_span_writer_add(tracker->inferred_holds, (TlSeriesTrack){.owner = lock}, &hold);
    }
    state->last_waker = event->thread;
    state->last_wake = event->time;
}

static void leave_queue(TlLockTracker *tracker, const TlPending *pending)
{
    if (pending->since != TL_UNKNOWN)
        tl_tracker_state(tracker, pending->lock)->n_waiting--;
}

static void begin_wait(TlLockTracker *tracker, const TlLockEvent *event, Call call)
{
    TlLockUser *user = &tracker->users[event->thread];
    guint32 lock = tl_tracker_find_lock(tracker, event, call.address, TL_LOCK_FUTEX);
    if (user->was_woken)
        tl_tracker_state(tracker, user->futex.lock)->use.signs |= TL_FUTEX_LEFT;
    user->was_woken = FALSE;
    user->futex = (TlPending){.since = event->time, .lock = lock};
    TlLockState *state = tl_tracker_state(tracker, lock);
    if (state->n_waiting++)
        state->use.signs |= TL_FUTEX_QUEUED;
    else
        state->waited_since = event->time;
    tl_futex_note_wait(&state->use, (guint32)call.op, (guint32)call.value,
                       is_sibling_id(tracker, event->thread, call.value & FUTEX_TID_MASK));
    note_part(tracker, lock, event->thread, tracker->waiters, tracker->wakers);
}

void tl_track_futex_call(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    Call call = read_call(event);
    guint32 lock;
    leave_queue(tracker, &user->futex);
    user->futex.since = TL_UNKNOWN;
    user->last_futex_call = event->time;
    switch (call.op < 0 ? -1 : call.op & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
    case FUTEX_WAIT_REQUEUE_PI:
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
        begin_wait(tracker, event, call);
        break;
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
    case FUTEX_WAKE_OP:
    case FUTEX_UNLOCK_PI:
        lock = tl_tracker_find_lock(tracker, event, call.address, TL_LOCK_FUTEX);
        infer_hold(tracker, event, lock);
        note_part(tracker, lock, event->thread, tracker->wakers, tracker->waiters);
        break;
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
        lock = tl_tracker_find_lock(tracker, event, call.address, TL_LOCK_FUTEX);
        tl_tracker_state(tracker, lock)->use.signs |= TL_FUTEX_REQUEUED;
        break;
    default:
        break;
    }
}

void tl_track_futex_return(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    leave_queue(tracker, &user->futex);
    TlSpan wait;
    if (!tl_tracker_end_wait(tracker, event->thread, &user->futex, event->time, &wait))
        return;
    if (tl_slot_integer(event->class, TL_SLOT_RESULT, event->payload, 0) == 0) {
        user->was_woken = TRUE;
        const TlLockState *state = tl_tracker_state(tracker, wait.subject);
        if (!(tracker->trace->roles & TL_WAKE_ROLES))
            wait.detail = state->last_wake >= wait.when.begin ? state->last_waker : TL_NOBODY;
    }
    tl_lock_series_add_wait(&tracker->waits, &wait);
}

/* The waker ended, with no futex call after this wake, and the waiter lived on. */
static gboolean is_woken_by_exit(const TlLockTracker *tracker, const TlSpan *wait)
{
    guint32 waker = tl_wait_waker(wait);
    gint64 waker_end = tl_trace_thread(tracker->trace, waker)->end;
    gint64 waiter_end = tl_trace_thread(tracker->trace, wait->thread)->end;
    return !(wait->flags & TL_LOCK_UNFINISHED) && waker_end != TL_UNKNOWN &&
           (waiter_end == TL_UNKNOWN || waiter_end > waker_end) &&
           tracker->users[waker].last_futex_call <= wait->when.end;
}

/* The sign stays only if every known waker was ending. */
static gboolean note_exit(const TlSpan *wait, gpointer data)
{
    const TlLockTracker *tracker = data;
    TlFutexUse *use = &tl_tracker_state(tracker, wait->subject)->use;
    if (tl_wait_waker(wait) < TL_FIRST_TASK)
        return TRUE;
    if (is_woken_by_exit(tracker, wait)) {
        use->signs |= TL_FUTEX_WOKEN_BY_EXIT;
        return TRUE;
    }
    use->signs &= ~(guint32)TL_FUTEX_WOKEN_BY_EXIT;
    return FALSE;
}

void tl_classify_futex(TlLockTracker *tracker, guint32 lock, const TlSpans *waits)
{
    if (tl_tracker_lock(tracker, lock)->kind != TL_LOCK_FUTEX)
        return;
    tl_spans_visit_owner(waits, lock, TL_ALL_TIME, note_exit, tracker);
    tl_tracker_lock(tracker, lock)->kind = tl_futex_kind(&tl_tracker_state(tracker, lock)->use);
}
