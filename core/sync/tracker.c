#include "sync/tracker.h"

typedef struct {
    guint64 address;
    guint32 space, lock;
} Key;

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return g_int64_hash(&key->address) + key->space * 2654435761U;
}

/* Both halves are small numbers, which g_int64_hash() would fold into few values. */
static guint hash_number(gconstpointer data)
{
    return (guint)(*(const guint64 *)data * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static gboolean keys_equal(gconstpointer first, gconstpointer second)
{
    const Key *a = first, *b = second;
    return a->address == b->address && a->space == b->space;
}

static GHashTable *number_set_new(void)
{
    return g_hash_table_new_full(hash_number, g_int64_equal, g_free, NULL);
}

TlLockTracker *tl_tracker_new(const TlTrace *trace)
{
    TlLockTracker *tracker = g_new(TlLockTracker, 1);
    *tracker = (TlLockTracker){
        .trace = trace,
        .locks = TL_ARRAY_NEW(TlLock),
        .states = TL_ARRAY_NEW(TlLockState),
        .users = g_new(TlLockUser, trace->threads->len),
        .known_locks = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL),
        .known_requests = number_set_new(),
        .thread_ids = number_set_new(),
        .waiters = number_set_new(),
        .wakers = number_set_new(),
        .losses = tl_losses_of(trace, TL_MUTEX_ROLES | TL_SYSCALL_ROLES | TL_CONTENTION_ROLES),
        .mutex_losses = tl_losses_of(trace, TL_MUTEX_ROLES),
        .nesting = {.requests = TL_ARRAY_NEW(TlNestedRequest), .held = TL_ARRAY_NEW(guint32)},
    };
    for (guint32 i = 0; i < trace->threads->len; i++)
        tracker->users[i] = (TlLockUser){
            .futex.since = TL_UNKNOWN, .mutex.since = TL_UNKNOWN, .priority = TL_NO_PRIORITY};
    return tracker;
}

void tl_tracker_free(TlLockTracker *tracker)
{
    for (guint32 i = 0; i < tracker->trace->threads->len; i++) {
        g_clear_pointer(&tracker->users[i].held, g_array_unref);
        g_clear_pointer(&tracker->users[i].contending, g_array_unref);
    }
    g_free(tracker->users);
    g_array_unref(tracker->locks);
    g_array_unref(tracker->states);
    g_hash_table_unref(tracker->known_locks);
    g_hash_table_unref(tracker->known_requests);
    g_hash_table_unref(tracker->thread_ids);
    g_hash_table_unref(tracker->waiters);
    g_hash_table_unref(tracker->wakers);
    g_array_unref(tracker->losses);
    g_array_unref(tracker->mutex_losses);
    g_array_unref(tracker->nesting.requests);
    g_array_unref(tracker->nesting.held);
    g_free(tracker);
}

guint32 tl_tracker_find_lock(TlLockTracker *tracker, const TlLockEvent *event, guint64 address,
                             TlLockKind kind)
{
    const TlTrace *trace = tracker->trace;
    const TlThread *thread = tl_trace_thread(trace, event->thread);
    /* Threads whose process is unknown may well share one. */
    gboolean has_program =
        kind != TL_LOCK_KERNEL && tl_trace_process(trace, thread->process)->pid > 0;
    guint32 program = has_program ? tl_thread_program_at(trace, event->thread, event->time) : 0;
    Key key = {
        .address = address, .space = program ? program : ~event->host, .lock = tracker->locks->len};
    const Key *known = g_hash_table_lookup(tracker->known_locks, &key);
    if (known) {
        TlLock *lock = tl_tracker_lock(tracker, known->lock);
        lock->kind = MAX(lock->kind, (guint16)kind);
        return known->lock;
    }
    TL_APPEND(tracker->locks, TlLock, .address = address, .program = program, .host = event->host,
              .kind = kind, .first_seen = event->time);
    TL_APPEND(tracker->states, TlLockState, .last_release = TL_UNKNOWN, .last_wake = TL_UNKNOWN);
    g_hash_table_add(tracker->known_locks, g_memdup2(&key, sizeof key));
    return key.lock;
}

static guint32 waker_of(const TlTrace *trace, guint32 thread, TlRange wait)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &tl_trace_thread(trace, thread)->track, trace->file, wait.end);
    while (cursor.change.time >= wait.begin && cursor.change.state != TL_THREAD_WOKEN &&
           tl_track_cursor_previous(&cursor))
        continue;
    return cursor.change.time >= wait.begin ? tl_change_waker(&cursor.change) : TL_NOBODY;
}

TlSpan tl_tracker_span(const TlLockTracker *tracker, guint32 lock, guint32 thread, TlRange when)
{
    return (TlSpan){.when = when,
                    .subject = lock,
                    .thread = thread,
                    .extra = (guint16)tracker->users[thread].priority};
}

gboolean tl_tracker_end_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending,
                             gint64 time, TlSpan *wait)
{
    TlRange when = {.begin = pending->since, .end = time};
    pending->since = TL_UNKNOWN;
    if (when.begin == TL_UNKNOWN)
        return FALSE;
    if (tl_first_loss(tracker->trace, tracker->losses, thread, when) != TL_UNKNOWN) {
        tracker->n_doubtful++;
        return FALSE;
    }
    *wait = tl_tracker_span(tracker, pending->lock, thread, when);
    wait->detail = waker_of(tracker->trace, thread, when);
    return TRUE;
}

void tl_tracker_abandon_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending, gint64 end)
{
    TlSpan wait;
    if (tl_tracker_end_wait(tracker, thread, pending, MAX(end, pending->since), &wait)) {
        wait.flags = TL_LOCK_UNFINISHED;
        tl_lock_series_add_wait(&tracker->waits, &wait);
    }
}
