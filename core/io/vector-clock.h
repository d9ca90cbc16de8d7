/* A vector clock: for each process, the last of its ticks that is known to lie in the past.
 *
 * A build has many processes that each know nearly the same, so a clock is an immutable tree whose
 * parts are shared. A copy costs nothing, and a join only visits the parts that differ. NULL is the
 * clock that knows nothing. */
#pragma once

#include <glib.h>

typedef struct TlVectorClock TlVectorClock;

/* What all clocks of one analysis have in common. */
typedef struct {
    guint height;
    guint64 n_made;
} TlClockSpace;

TlClockSpace tl_clock_space(guint32 n_processes);

/* Both take NULL. */
TlVectorClock *tl_vector_clock_ref(TlVectorClock *clock);
void tl_vector_clock_unref(TlVectorClock *clock);

guint32 tl_vector_clock_get(const TlVectorClock *clock, guint32 process);
/* These two replace *@clock. */
void tl_vector_clock_set(TlClockSpace *space, TlVectorClock **clock, guint32 process, guint32 tick);
void tl_vector_clock_join(TlClockSpace *space, TlVectorClock **clock, TlVectorClock *source);
