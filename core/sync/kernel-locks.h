/* Contention on the kernel's own locks. */
#pragma once

#include "sync/tracker.h"

void tl_track_contention(TlLockTracker *tracker, const TlLockEvent *event);
