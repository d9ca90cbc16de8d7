#include "sync/kernel-locks.h"

enum { SPIN = 1, READ = 2, WRITE = 4, REAL_TIME = 8, PER_CPU = 16, MUTEX = 32 };

/* -1 if they are not recorded. As text they are names, such as "SPIN|MUTEX". */
static gint64 flags_of(const TlLockEvent *event)
{
    static const char *const bit_names[] = {"SPIN", "READ", "WRITE", "RT", "PERCPU", "MUTEX"};
    if (tl_class_has(event->class, TL_SLOT_FLAGS))
        return tl_slot_integer(event->class, TL_SLOT_FLAGS, event->payload, -1);
    int field = tl_class_find_field(event->class, "flags");
    if (field < 0)
        return -1;
    TlPayload text = tl_class_field(event->class, (guint)field, event->payload);
    gint64 flags = 0;
    for (guint bit = 0; bit < G_N_ELEMENTS(bit_names); bit++)
        if (g_strstr_len((const char *)text.data, text.size, bit_names[bit]))
            flags |= 1 << bit;
    return flags || !text.size ? flags : -1;
}

static TlKernelLockKind kernel_kind(gint64 flags)
{
    if (flags < 0)
        return TL_KERNEL_LOCK_UNKNOWN;
    if (flags & (READ | WRITE | PER_CPU))
        return flags & (SPIN | REAL_TIME) ? TL_KERNEL_RWLOCK : TL_KERNEL_RWSEM;
    if (flags & (MUTEX | REAL_TIME))
        return TL_KERNEL_MUTEX;
    if (flags & SPIN)
        return TL_KERNEL_SPINLOCK;
    return flags ? TL_KERNEL_LOCK_UNKNOWN : TL_KERNEL_SEMAPHORE;
}

void tl_track_contention(TlLockTracker *tracker, const TlLockEvent *event)
{
    TlLockUser *user = &tracker->users[event->thread];
    guint32 lock = tl_tracker_find_lock(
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
        TlSpan wait;
        if (tl_tracker_end_wait(tracker, event->thread, TL_AT(user->contending, TlPending, at),
                                event->time, &wait))
            tl_lock_series_add_wait(&tracker->waits, &wait);
        g_array_remove_index(user->contending, at);
    } else if (event->class->role == TL_ROLE_CONTENTION_BEGIN &&
               (!is_open || event->thread < TL_FIRST_TASK)) {
        if (user->contending->len == TL_MAX_HELD_LOCKS)
            g_array_remove_index(user->contending, 0);
        TL_APPEND(user->contending, TlPending, .since = event->time, .lock = lock);
        tl_tracker_lock(tracker, lock)->kernel_kind = kernel_kind(flags_of(event));
    }
}
