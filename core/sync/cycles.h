/* Threads that each want a mutex that the next one holds. */
#pragma once

#include "sync/lock-order.h"

enum { TL_LONGEST_INVERSION = 6 };

typedef struct {
    guint32 cycle;        /* from 1; its members are adjacent */
    gboolean is_deadlock; /* else the requests were made at different times, and could deadlock */
    guint32 thread, holds, wants;
    guint32 padding; /* so that all its stored bytes are set */
    gint64 time;
} TlCycleMember;

/* An array of TlCycleMember, deadlocks first and then the shortest. @complete tells whether the
 * search ended by itself.
 */
GArray *tl_lock_cycles(const TlLockNesting *nesting, guint32 n_locks, gboolean *complete);
