#include "base/text.h"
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

guint32 tl_tracker_lock(TlLockTracker *tracker, const TlLockEvent *event, guint64 address,
                        TlLockKind kind)
{
    const TlTrace *trace = tracker->trace;
    const TlThread *thread = tl_trace_thread(trace, event->thread);
    /* Threads whose process is unknown may well share one. */
    gboolean has_program =
        kind != TL_LOCK_KERNEL && tl_trace_process(trace, thread->process)->pid > 0;
    guint32 program = has_program ? tl_thread_program_at(trace, event->thread, event->time) : 0;
    Key key = {address, program ? program : ~event->host, tracker->locks->locks->len};
    const Key *known = g_hash_table_lookup(tracker->known_locks, &key);
    if (known) {
        TlLock *lock = tl_lock(tracker->locks, known->lock);
        lock->kind = MAX(lock->kind, (guint32)kind);
        return known->lock;
    }
    TL_APPEND(tracker->locks->locks, TlLock, .address = address, .program = program,
              .host = event->host, .kind = kind, .first_seen = event->time);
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

TlLockSpan *tl_tracker_end_wait(TlLockTracker *tracker, guint32 thread, TlPending *pending,
                                gint64 time)
{
    TlRange when = {pending->since, time};
    GArray *waits = tracker->locks->waits;
    pending->since = TL_UNKNOWN;
    if (when.begin == TL_UNKNOWN)
        return NULL;
    if (tl_first_loss(tracker->trace, tracker->losses, thread, when) != TL_UNKNOWN) {
        tracker->locks->n_doubtful++;
        return NULL;
    }
    TL_APPEND(waits, TlLockSpan, when, pending->lock, thread,
              waker_of(tracker->trace, thread, when), tracker->users[thread].priority);
    return TL_AT(waits, TlLockSpan, waits->len - 1);
}

static gboolean see_event(guint64 position, const TlEvent *stored, TlPayload payload, gpointer data)
{
    TlLockTracker *tracker = data;
    const TlClass *class = tl_trace_class(tracker->trace, stored->class_id);
    TlLockEvent event = {.class = class,
                         .payload = payload,
                         .time = stored->time,
                         .thread = tl_event_thread(tracker->trace, stored),
                         .host = tracker->trace->catalog->lanes[stored->lane].host};
    tracker->users[event.thread].last_event = event.time;
    if (class->role == TL_ROLE_CONTENTION_BEGIN || class->role == TL_ROLE_CONTENTION_END)
        tl_track_contention(tracker, &event);
    else if (event.thread < TL_FIRST_TASK)
        return TRUE;
    else if (class->role == TL_ROLE_SYSCALL_EXIT)
        tl_track_futex_return(tracker, &event);
    else if (class->role == TL_ROLE_SYSCALL_ENTRY)
        tl_track_futex_call(tracker, &event);
    else if (class->role != TL_ROLE_SWITCH)
        tl_track_mutex(tracker, &event);
    else if (tl_class_has(class, TL_SLOT_PRIORITY))
        tracker->users[event.thread].priority =
            (gint16)(tl_slot_integer(class, TL_SLOT_PRIORITY, payload, 0) % 1000 +
                     class->dialect.priority_bias);
    return TRUE;
}

static guint8 *choose_classes(TlLockTracker *tracker, gboolean mutexes_only)
{
    const TlTrace *trace = tracker->trace;
    guint8 *wanted = tl_classes_of_roles(
        trace,
        mutexes_only ? TL_MUTEX_ROLES : TL_MUTEX_ROLES | TL_CONTENTION_ROLES | TL_SWITCH_ROLES);
    for (guint id = 0; !mutexes_only && id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        gboolean is_futex = tl_class_is_futex(class);
        wanted[id] |= is_futex || (class->role == TL_ROLE_SYSCALL_EXIT && !class->detail);
        tracker->has_futexes |= is_futex && *TL_AT(trace->class_counts, guint64, id);
    }
    return wanted;
}

static void finish_user(TlLockTracker *tracker, guint32 thread)
{
    const TlTrace *trace = tracker->trace;
    TlLockUser *user = &tracker->users[thread];
    const TlThread *life = tl_trace_thread(trace, thread);
    gint64 end = MIN(tl_thread_life(trace, life).end,
                     tl_recorded_until(tracker->losses, life->host, user->last_event));
    TlLockSpan *wait =
        tl_tracker_end_wait(tracker, thread, &user->futex, MAX(end, user->futex.since));
    if (wait)
        wait->unfinished = TRUE;
    tl_finish_mutexes(tracker, thread, end);
    g_clear_pointer(&user->held, g_array_unref);
    g_clear_pointer(&user->contending, g_array_unref);
}

static int compare_spans(gconstpointer first, gconstpointer second)
{
    const TlLockSpan *a = first, *b = second;
    return a->lock != b->lock ? TL_COMPARE(a->lock, b->lock)
                              : TL_COMPARE(a->when.begin, b->when.begin);
}

/* A wake is a release only of what turned out to be a mutex, and is second to a record of one. */
static void drop_needless_inferences(TlLocks *locks)
{
    guint kept = 0;
    TL_FOREACH (TlLockSpan, hold, locks->holds)
        if (!hold->inferred || (tl_lock(locks, hold->lock)->kind == TL_LOCK_MUTEX &&
                                !tl_lock(locks, hold->lock)->has_holds))
            *TL_AT(locks->holds, TlLockSpan, kept++) = *hold;
    g_array_set_size(locks->holds, kept);
}

static GHashTable *number_set_new(void)
{
    return g_hash_table_new_full(hash_number, g_int64_equal, g_free, NULL);
}

TlLocks *tl_locks_new(const TlTrace *trace, gboolean mutexes_only, GCancellable *cancellable)
{
    TlLocks *locks = g_atomic_rc_box_new(TlLocks);
    *locks = (TlLocks){TL_ARRAY_NEW(TlLock), TL_ARRAY_NEW(TlLockSpan), TL_ARRAY_NEW(TlLockSpan),
                       TL_ARRAY_NEW(TlNestedRequest), TL_ARRAY_NEW(guint32)};
    g_autoptr(GArray) states = TL_ARRAY_NEW(TlLockState);
    g_autofree TlLockUser *users = g_new(TlLockUser, trace->threads->len);
    g_autoptr(GHashTable) known_locks = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    g_autoptr(GHashTable) known_requests = number_set_new();
    g_autoptr(GHashTable) thread_ids = number_set_new();
    g_autoptr(GHashTable) waiters = number_set_new();
    g_autoptr(GHashTable) wakers = number_set_new();
    g_autoptr(GArray) losses = tl_losses_of(
        trace, TL_MUTEX_ROLES | (mutexes_only ? 0 : TL_SYSCALL_ROLES | TL_CONTENTION_ROLES));
    for (guint32 i = 0; i < trace->threads->len; i++)
        users[i] = (TlLockUser){{TL_UNKNOWN}, {TL_UNKNOWN}, .priority = TL_NO_PRIORITY};
    TlLockTracker tracker = {.trace = trace,
                             .locks = locks,
                             .states = states,
                             .users = users,
                             .known_locks = known_locks,
                             .known_requests = known_requests,
                             .thread_ids = thread_ids,
                             .waiters = waiters,
                             .wakers = wakers,
                             .losses = losses};
    g_autofree guint8 *wanted = choose_classes(&tracker, mutexes_only);
    if (tracker.has_futexes ||
        trace->roles & (TL_MUTEX_ROLES | (mutexes_only ? 0 : TL_CONTENTION_ROLES)))
        tl_scan(trace, TL_MAX_TIME, wanted, see_event, &tracker, cancellable);
    for (guint32 i = 0; i < trace->threads->len; i++)
        finish_user(&tracker, i);
    tl_finish_futexes(&tracker);
    drop_needless_inferences(locks);
    g_array_sort(locks->waits, compare_spans);
    g_array_sort(locks->holds, compare_spans);
    return locks;
}

static void clear_locks(gpointer data)
{
    TlLocks *locks = data;
    GArray *arrays[] = {locks->locks, locks->waits, locks->holds, locks->requests, locks->held};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
}

TlLocks *tl_locks_ref(TlLocks *locks)
{
    return g_atomic_rc_box_acquire(locks);
}

void tl_locks_unref(TlLocks *locks)
{
    g_atomic_rc_box_release_full(locks, clear_locks);
}

static guint first_of_lock(const GArray *spans, guint32 lock)
{
    guint low = 0, high = spans->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (TL_AT(spans, TlLockSpan, middle)->lock < lock)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TlLockSpan *tl_lock_spans(const GArray *spans, guint32 lock, guint *count)
{
    guint first = first_of_lock(spans, lock);
    *count = first_of_lock(spans, lock + 1) - first;
    return *count ? TL_AT(spans, TlLockSpan, first) : NULL;
}

/* A mutex has one holder at a time, so its holds end in order too. */
guint tl_first_hold_after(const TlLockSpan *holds, guint count, gint64 time)
{
    guint low = 0;
    while (low < count) {
        guint middle = (low + count) / 2;
        if (holds[middle].when.end <= time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const char *tl_lock_kind_name(const TlLock *lock)
{
    static const char *const names[] = {"futex", "condition", "join", "mutex", "kernel"};
    return lock->kernel_kind ? lock->kernel_kind : names[lock->kind];
}

gboolean tl_lock_is_idle(const TlLock *lock)
{
    return lock->kind == TL_LOCK_CONDITION || lock->kind == TL_LOCK_JOIN;
}

const char *tl_lock_symbol(const TlLock *lock, TlSymbols *symbols)
{
    TlPlace place =
        lock->kind == TL_LOCK_KERNEL
            ? tl_symbols_kernel_place(symbols, lock->host, lock->address)
            : tl_symbols_variable_place(symbols, lock->program, lock->address, lock->first_seen);
    if (!place.symbol || place.symbol->is_code)
        return NULL;
    guint64 offset = place.address - place.symbol->start;
    return offset ? tl_intern_printf("%s+0x%" G_GINT64_MODIFIER "x", tl_symbol_name(place.symbol),
                                     offset)
                  : tl_symbol_name(place.symbol);
}

const char *tl_lock_name(const TlLock *lock, TlSymbols *symbols)
{
    const char *name = tl_lock_symbol(lock, symbols);
    return name ? name : tl_intern_printf("0x%" G_GINT64_MODIFIER "x", lock->address);
}
