/* What a futex is used for. The kernel does not know, and each C library keeps other values in it,
 * so the kind follows from all the calls that were made on it. */
#pragma once

#include "sync/lock.h"

/* Zeroed before the first call. */
typedef struct {
    guint32 signs;
    guint32 last_value;
} TlFutexUse;

/* What threads did with a futex, apart from the arguments of their waits. */
typedef enum {
    TL_FUTEX_TAKEN_IN_TURN = 1 << 0, /* a thread both waited on it and woke it */
    TL_FUTEX_QUEUED = 1 << 1,        /* several waited at once */
    TL_FUTEX_LEFT = 1 << 2,          /* a thread that it woke went on to another wait */
    TL_FUTEX_REQUEUED = 1 << 3,      /* its waiters were moved to another futex */
    TL_FUTEX_WOKEN_BY_EXIT = 1 << 4, /* the last thing that its waker did */
} TlFutexBehaviour;

/* @names_thread: whether the bits FUTEX_TID_MASK of @value are the id of a thread of the process.
 */
void tl_futex_note_wait(TlFutexUse *use, guint32 op, guint32 value, gboolean names_thread);
TlLockKind tl_futex_kind(const TlFutexUse *use);
