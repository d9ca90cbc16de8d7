/* What makes one process go before another: fork, wait, pipes, sockets, signals, futexes and locks
 * on files. The threads of a process count as one, since a trace cannot show what orders them. */
#pragma once

#include "io/ids.h"
#include "io/kernel.h"
#include "io/vector-clock.h"

/* A point in the history of a process. */
typedef struct {
    guint32 process, tick;
} TlEpoch;

typedef struct TlHappensBefore TlHappensBefore;

TlHappensBefore *tl_order_new(const TlTrace *trace, const TlIds *ids);
void tl_order_free(TlHappensBefore *order);

/* For something that @process does now. */
TlEpoch tl_order_stamp(TlHappensBefore *order, guint32 process);
/* Whether @epoch must come before what @process does now. */
gboolean tl_order_is_past(const TlHappensBefore *order, TlEpoch epoch, guint32 process);

/* What @process has done so far comes before what a later acquirer of @clock does. */
void tl_order_release(TlHappensBefore *order, guint32 process, TlVectorClock **clock);
void tl_order_acquire(TlHappensBefore *order, guint32 process, TlVectorClock *clock);

/* These are those of a TlReplayObserver. */
void tl_order_entered(TlHappensBefore *order, const TlFileCall *call);
void tl_order_returned(TlHappensBefore *order, const TlFileCall *call);
/* For a fork, a signal or a wake-up. */
void tl_order_hand_over(TlHappensBefore *order, guint32 from, guint32 to);
void tl_order_closing(TlHappensBefore *order, guint32 process, TlOpenFile *file);
void tl_order_ended(TlHappensBefore *order, guint32 process);
