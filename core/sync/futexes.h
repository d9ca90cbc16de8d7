/* What the kernel sees of a program's locks: futex calls. */
#pragma once

#include "sync/tracker.h"

gboolean tl_class_is_futex(const TlClass *class);

void tl_track_futex_call(TlLockTracker *tracker, const TlLockEvent *event);
void tl_track_futex_return(TlLockTracker *tracker, const TlLockEvent *event);
/* After the scan, gives @lock its kind if it is a futex. @waits is the series by lock. */
void tl_classify_futex(TlLockTracker *tracker, guint32 lock, const TlSpans *waits);
