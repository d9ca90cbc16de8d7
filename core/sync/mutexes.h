/* What LTTng's pthread wrapper sees of locks. A thread may get a mutex that another still seems to
 * hold, for two reasons: the wrapper records a release after making it, and it does not see a
 * condition wait release the mutex and take it back. */
#pragma once

#include "sync/tracker.h"

void tl_track_mutex(TlLockTracker *tracker, const TlLockEvent *event);
/* Ends the request and the holds that @thread still has at its @end. */
void tl_finish_mutexes(TlLockTracker *tracker, guint32 thread, gint64 end);
/* Stores the provisional hold of @lock, if it has one. */
void tl_store_provisional_hold(TlLockTracker *tracker, guint32 lock);
