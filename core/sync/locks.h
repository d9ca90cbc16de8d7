/* Who waited for and held which lock, over the whole trace: from futex calls, LTTng's pthread
 * events and the kernel's contention events. */
#pragma once

#include "query/query.h"

/* What a futex is used for shows in how it is waited on. Of several signs, the later kind wins. */
typedef enum {
    TL_LOCK_FUTEX, /* the trace does not tell */
    TL_LOCK_CONDITION,
    TL_LOCK_JOIN,
    TL_LOCK_MUTEX,
    TL_LOCK_KERNEL,
} TlLockKind;

typedef struct {
    guint64 address;
    guint32 program; /* 0 for the kernel's, and where the process is unknown */
    guint32 kind;
    const char *kernel_kind; /* such as "kernel-spinlock", or NULL */
    gint64 first_seen;
    gboolean has_holds; /* its holders are recorded, not inferred */
} TlLock;

/* The priority is the kernel's, where less is more urgent; or TL_NO_PRIORITY. */
typedef struct {
    TlRange when;
    guint32 lock, thread;
    guint32 waker; /* of a wait, or TL_NOBODY */
    gint16 priority;
    guint8 unfinished; /* it lasts to the end of its thread or the trace */
    guint8 inferred;   /* a hold that is known only from the futex wake at its end */
} TlLockSpan;

enum { TL_NO_PRIORITY = G_MININT16 };

/* A thread asked for a mutex while it held others. */
typedef struct {
    gint64 time;
    guint32 thread, wanted;
    guint32 first_held, n_held; /* in TlLocks.held */
    gboolean never_got_it;
} TlNestedRequest;

typedef struct {
    GArray *locks; /* TlLock; an index is the same each time that this is built the same way */
    GArray *waits, *holds; /* TlLockSpan, by lock and then by beginning */
    GArray *requests;      /* TlNestedRequest, without repeats */
    GArray *held;          /* guint32 locks */
    guint64 n_doubtful;    /* waits left out because events were lost meanwhile */
} TlLocks;

/* With @mutexes_only, reads only the pthread events, which is faster. */
TlLocks *tl_locks_new(const TlTrace *trace, gboolean mutexes_only, GCancellable *cancellable);
void tl_locks_free(TlLocks *locks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLocks, tl_locks_free)

static inline TlLock *tl_lock(const TlLocks *locks, guint32 index)
{
    return TL_AT(locks->locks, TlLock, index);
}

/* The part of @spans, which is the waits or the holds, that is of one lock. */
const TlLockSpan *tl_lock_spans(const GArray *spans, guint32 lock, guint *count);
const char *tl_lock_kind_name(const TlLock *lock);
/* Whether to wait on it is to have nothing to do, rather than to contend. */
gboolean tl_lock_is_idle(const TlLock *lock);
/* The variable that it is or lies in, such as "queue+0x28"; or NULL. Interned. */
const char *tl_lock_symbol(const TlLock *lock, TlSymbols *symbols);
gboolean tl_class_is_futex(const TlClass *class);
