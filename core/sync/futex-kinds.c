#include "sync/futex-kinds.h"

#include <linux/futex.h>

enum {
    /* In a mutex of glibc, bionic, Go or Rust that has waiters. musl's conditions and joins wait on
     * it too, as does a newer glibc's join, and any counter passes through it. */
    CONTENDED = 2,
    GLIBC_WRITE_LOCKED = 3,
    MUSL_LOCKED = 16,
    /* From here up, a value is flags rather than a count. */
    LARGEST_COUNT = 1 << 29,
};

/* The signs that a wait's arguments give. They continue TlFutexBehaviour. */
enum {
    HAS_OWNER = 1 << 8,
    AWAITS_THREAD = 1 << 9,
    AWAITS_SIGNAL = 1 << 10,
    PLAIN_CONTENDED = 1 << 11, /* FUTEX_WAIT */
    PLAIN_OTHER = 1 << 12,
    BITSET_CONTENDED = 1 << 13, /* FUTEX_WAIT_BITSET */
    BITSET_OTHER = 1 << 14,
    /* By the time of day, which is how glibc waits for everything but an untimed mutex. */
    REALTIME = 1 << 15,
    SHARED = 1 << 16,
};

static guint32 signs_of_bitset_wait(const TlFutexUse *use, guint32 op, guint32 value)
{
    gboolean is_realtime = (op & FUTEX_CLOCK_REALTIME) != 0;
    gboolean may_be_lock = value == CONTENDED || value == GLIBC_WRITE_LOCKED;
    gboolean counts_up = use->signs & (BITSET_CONTENDED | BITSET_OTHER) && value > use->last_value;
    /* On a shared futex it may be a thread's id, as a container knows it. */
    gboolean may_be_count = op & FUTEX_PRIVATE_FLAG && !may_be_lock && value < LARGEST_COUNT;
    gboolean is_signal = value == 0 || (may_be_count && (is_realtime || counts_up));
    return (value == CONTENDED ? BITSET_CONTENDED : BITSET_OTHER) | (is_realtime ? REALTIME : 0) |
           (is_signal ? AWAITS_SIGNAL : 0);
}

void tl_futex_note_wait(TlFutexUse *use, guint32 op, guint32 value, gboolean names_thread)
{
    guint32 command = op & FUTEX_CMD_MASK;
    gboolean is_shared = !(op & FUTEX_PRIVATE_FLAG);
    gboolean names_owner =
        value & FUTEX_WAITERS && (names_thread || (value & FUTEX_TID_MASK) == MUSL_LOCKED);
    if (command == FUTEX_WAIT_REQUEUE_PI)
        use->signs |= AWAITS_SIGNAL;
    else if (command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 || names_owner)
        use->signs |= HAS_OWNER;
    /* The kernel clears the id of a thread that ends, and wakes it as a shared futex. */
    else if (is_shared && value > CONTENDED && value <= FUTEX_TID_MASK && names_thread)
        use->signs |= AWAITS_THREAD;
    else if (command == FUTEX_WAIT_BITSET)
        use->signs |= signs_of_bitset_wait(use, op, value);
    else
        use->signs |= value == CONTENDED ? PLAIN_CONTENDED : PLAIN_OTHER;
    use->signs |= is_shared ? SHARED : 0;
    use->last_value = value;
}

static TlLockKind kind_without_value(guint32 signs)
{
    guint32 glibc_join = SHARED | REALTIME | TL_FUTEX_WOKEN_BY_EXIT;
    return (signs & glibc_join) == glibc_join ? TL_LOCK_JOIN : TL_LOCK_FUTEX;
}

/* Whoever gets a mutex after a wait wakes it on release. A thread that goes on without ever doing
 * so, alone on its futex, was waiting for something else. */
static TlLockKind kind_of_contended(guint32 signs)
{
    if (signs & TL_FUTEX_TAKEN_IN_TURN)
        return TL_LOCK_MUTEX;
    if (signs & REALTIME && !(signs & PLAIN_CONTENDED))
        return kind_without_value(signs);
    if (signs & TL_FUTEX_QUEUED)
        return TL_LOCK_MUTEX;
    if (signs & TL_FUTEX_WOKEN_BY_EXIT)
        return TL_LOCK_JOIN;
    return signs & TL_FUTEX_LEFT ? TL_LOCK_FUTEX : TL_LOCK_MUTEX;
}

TlLockKind tl_futex_kind(const TlFutexUse *use)
{
    guint32 signs = use->signs;
    if (signs & HAS_OWNER)
        return TL_LOCK_MUTEX;
    if (signs & TL_FUTEX_REQUEUED)
        return TL_LOCK_CONDITION;
    if ((signs & (PLAIN_CONTENDED | PLAIN_OTHER)) == PLAIN_CONTENDED ||
        (signs & (BITSET_CONTENDED | BITSET_OTHER | PLAIN_OTHER)) == BITSET_CONTENDED)
        return kind_of_contended(signs);
    if (signs & AWAITS_THREAD)
        return TL_LOCK_JOIN;
    return signs & AWAITS_SIGNAL ? TL_LOCK_CONDITION : kind_without_value(signs);
}
