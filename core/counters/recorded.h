/* The analysis of the counters that a trace's events state, by the rules of rules.c. */
#pragma once

#include "counters/builder.h"

/* Whether any event may feed such a counter. Reads nothing from the disk. */
gboolean tl_has_recorded_counters(const TlTrace *trace);
TlCounterSet *tl_recorded_counters_get(const TlTrace *trace, GCancellable *cancellable,
                                       GError **error);
