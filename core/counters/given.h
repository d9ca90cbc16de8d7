/* A counter whose samples are worked out elsewhere, as by a query. */
#pragma once

#include "counters/builder.h"

/* @points are TlCounterPoint, in order of time. */
TlCounterSet *tl_given_counter_get(const TlTrace *trace, const GArray *points,
                                   GCancellable *cancellable, GError **error);
