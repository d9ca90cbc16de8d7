/* The length of a lock's queue over time. It follows from the stored waits, because only the end of
 * a wait tells whether it counts. */
#pragma once

#include "series/counters.h"
#include "series/spans.h"

/* @lock is the owner in both series. */
void tl_count_queue(const TlSpans *waits, guint32 lock, TlCounterWriter *queues);
