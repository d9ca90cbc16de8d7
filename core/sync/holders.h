/* Who held the locks that one thread waited for. A wait chain follows wake-ups instead, and so
 * misses a thread that took the lock without having slept. */
#pragma once

#include "sync/locks.h"

typedef struct {
    guint32 lock;
    guint32 thread;    /* TL_NOBODY for the time in which the lock was free or its holder unknown */
    gint64 ns, holds;  /* within the waits */
    TlRange longest;   /* of those holds */
    gboolean inferred; /* from futex wakes */
} TlHolder;

/* An array of TlHolder that adds up to the time in @range that @thread waited for locks: the known
 * holders first, and the longest first. Conditions and joins have no holder, and are left out. */
GArray *tl_holders_find(const TlLocks *locks, guint32 thread, TlRange range);
/* FALSE if there can be no known holder, which is quicker to tell than to find the locks. */
gboolean tl_may_have_holders(const TlTrace *trace, guint32 thread, TlRange range);
