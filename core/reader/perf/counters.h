/* Leader sampling (perf record -e '{cycles,instructions}:S'): each sample holds the running counts
 * of a group of events, and stands for what each of them counted since the last sample. */
#pragma once

#include "reader/perf/record.h"

typedef struct {
    const TlPerfAttr *attr;
    guint64 period; /* never 0 */
} TlPerfIncrease;

typedef struct TlPerfCounters TlPerfCounters;

TlPerfCounters *tl_perf_counters_new(const TlPerfHeader *header);
void tl_perf_counters_free(TlPerfCounters *counters);
/* The TlPerfIncrease of each event whose count rose, valid until the next call. Samples must come
 * in order of time. */
const GArray *tl_perf_counters_advance(TlPerfCounters *counters, const TlPerfRecord *sample);
