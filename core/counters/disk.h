/* The analysis that makes each disk's queue depth and throughput. */
#pragma once

#include "counters/builder.h"

TlCounterSet *tl_disk_counters_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
