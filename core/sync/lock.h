/* A lock, and what the members of a TlSpan mean when it is a wait for one or a hold of one. */
#pragma once

#include "series/spans.h"
#include "symbols/symbols.h"

typedef enum {
    TL_LOCK_FUTEX, /* the trace does not tell */
    TL_LOCK_CONDITION,
    TL_LOCK_JOIN,
    TL_LOCK_MUTEX,
    TL_LOCK_KERNEL,
} TlLockKind;

typedef enum {
    TL_KERNEL_LOCK_UNKNOWN,
    TL_KERNEL_RWLOCK,
    TL_KERNEL_RWSEM,
    TL_KERNEL_MUTEX,
    TL_KERNEL_SPINLOCK,
    TL_KERNEL_SEMAPHORE,
} TlKernelLockKind;

typedef struct {
    guint64 address;
    gint64 first_seen;
    guint32 program; /* 0 for the kernel's, and where the process is unknown */
    guint32 host;
    guint16 kind;        /* TlLockKind */
    guint16 kernel_kind; /* TlKernelLockKind */
    gboolean has_holds;  /* its holders are recorded, not inferred */
} TlLock;

const char *tl_lock_kind_name(const TlLock *lock);
/* Whether to wait on it is to have nothing to do, rather than to contend. */
gboolean tl_lock_is_idle(const TlLock *lock);
/* The variable that it is or lies in, such as "queue+0x28"; or NULL. Interned. */
const char *tl_lock_symbol(const TlLock *lock, TlSymbols *symbols);
/* The same, or else its address. */
const char *tl_lock_name(const TlLock *lock, TlSymbols *symbols);

/* The subject of a wait or a hold is the index of its lock. These are its flags. */
enum {
    TL_LOCK_UNFINISHED = 1 << 0, /* it lasts to the end of its thread or of the trace */
    TL_LOCK_INFERRED = 1 << 1,   /* a hold that is known only from the futex wake at its end */
};

enum { TL_NO_PRIORITY = G_MININT16 };

/* The kernel's priority of the thread, where less is more urgent; or TL_NO_PRIORITY. */
static inline gint16 tl_lock_span_priority(const TlSpan *span)
{
    return (gint16)span->extra;
}

/* The thread that ended a wait, or TL_NOBODY. */
static inline guint32 tl_wait_waker(const TlSpan *wait)
{
    return wait->detail;
}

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
