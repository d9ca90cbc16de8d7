/* When each thread and lane has events. A trace without scheduler events shows nothing else on its
 * rows, and to read the log for that is too slow for a frame. */
#pragma once

#include "analysis/analysis.h"

/* Events are joined into a run if less than this part of their log block's time lies between. */
enum { TL_ACTIVITY_PARTS_OF_BLOCK = 128 };

typedef struct {
    TlAnalysis analysis;
    const TlSpans *runs; /* from a first event to a last; owned as spans are, see record.h */
} TlActivity;

TlActivity *tl_activity_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
