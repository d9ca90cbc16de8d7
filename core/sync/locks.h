/* Who waited for and held which lock, over the whole trace: from futex calls, LTTng's pthread
 * events and the kernel's contention events. */
#pragma once

#include "query/query.h"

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
    guint32 host;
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
    GArray *waits, *holds;     /* TlLockSpan, by lock and then by beginning */
    GArray *requests;          /* TlNestedRequest, without repeats */
    GArray *held;              /* guint32 locks */
    guint64 n_doubtful;        /* waits left out because events were lost meanwhile */
    guint64 n_condition_waits; /* that were seen to release a mutex, which the wrapper misses */
} TlLocks;

/* With @mutexes_only, reads only the pthread events, which is faster. */
TlLocks *tl_locks_new(const TlTrace *trace, gboolean mutexes_only, GCancellable *cancellable);
TlLocks *tl_locks_ref(TlLocks *locks);
void tl_locks_unref(TlLocks *locks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLocks, tl_locks_unref)

static inline TlLock *tl_lock(const TlLocks *locks, guint32 index)
{
    return TL_AT(locks->locks, TlLock, index);
}

/* The part of @spans, which is the waits or the holds, that is of one lock. */
const TlLockSpan *tl_lock_spans(const GArray *spans, guint32 lock, guint *count);
/* Of one lock's holds, the index of the first that ends after @time. */
guint tl_first_hold_after(const TlLockSpan *holds, guint count, gint64 time);
const char *tl_lock_kind_name(const TlLock *lock);
/* Whether to wait on it is to have nothing to do, rather than to contend. */
gboolean tl_lock_is_idle(const TlLock *lock);
/* The variable that it is or lies in, such as "queue+0x28"; or NULL. Interned. */
const char *tl_lock_symbol(const TlLock *lock, TlSymbols *symbols);
/* The same, or else its address. */
const char *tl_lock_name(const TlLock *lock, TlSymbols *symbols);
gboolean tl_class_is_futex(const TlClass *class);

/* Threads of one host whose process is unknown may well share one. */
static inline guint32 tl_unknown_address_space(const TlTrace *trace, guint32 host)
{
    return trace->processes->len + host;
}

/* A number that threads have in common if they may share memory. */
static inline guint32 tl_address_space(const TlTrace *trace, const TlThread *thread)
{
    return tl_trace_process(trace, thread->process)->pid > 0
               ? thread->process
               : tl_unknown_address_space(trace, thread->host);
}
