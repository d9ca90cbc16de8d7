/* perf record --off-cpu. A BPF program sums each thread's waits by stack, and perf writes the sums
 * last, as samples with no real time. From Linux 6.16, long waits are samples of their own. */
#pragma once

#include "reader/perf/record.h"

typedef struct TlPerfOffCpu TlPerfOffCpu;

TlPerfOffCpu *tl_perf_off_cpu_new(void);
void tl_perf_off_cpu_free(TlPerfOffCpu *off_cpu);

/* In the first pass. */
void tl_perf_off_cpu_see(TlPerfOffCpu *off_cpu, const TlPerfRecord *record);
/* Where a thread's sums go: the last instant at which it and its memory maps exist. */
guint64 tl_perf_off_cpu_time_of_sums(const TlPerfOffCpu *off_cpu, gint64 tid);
/* Some perfs swap the thread and the process in the sample of a single wait. */
void tl_perf_off_cpu_order_ids(const TlPerfOffCpu *off_cpu, TlPerfRecord *sample);
