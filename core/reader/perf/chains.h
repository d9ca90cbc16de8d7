/* Completes call chains whose user part lies elsewhere: in a later record, if the kernel put off
 * unwinding until the return to user space, or in the branch stack, with --call-graph lbr. */
#pragma once

#include "reader/perf/record.h"

typedef struct TlPerfChains TlPerfChains;

TlPerfChains *tl_perf_chains_new(void);
void tl_perf_chains_free(TlPerfChains *chains);

/* In the first pass. @record was read from @fd, where its header is at @offset. */
void tl_perf_chains_see(TlPerfChains *chains, const TlPerfRecord *record, int fd, guint64 offset);
/* After the first pass. Returns how many samples' deferred parts never came. */
guint tl_perf_chains_finish(TlPerfChains *chains);

/* Points @sample's chain at the whole of it, which is valid until the next call. */
void tl_perf_chains_complete(TlPerfChains *chains, TlPerfRecord *sample);
