/* The analysis that counts, for each host, the threads that are known to wait for a CPU. It reads
 * every thread's whole track, so it is built only on request. */
#pragma once

#include "counters/builder.h"

TlCounterSet *tl_runnable_counters_get(const TlTrace *trace, GCancellable *cancellable,
                                       GError **error);
