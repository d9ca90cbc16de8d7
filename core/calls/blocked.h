/* Costs from the time that threads were blocked: an off-CPU profile. */
#pragma once

#include "calls/tree.h"
#include "query/query.h"

/* Charges each wait, clipped to @query's range, to the stack in which its thread blocked. */
void tl_profile_add_blocked_time(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                                 gboolean by_process, TlFunctions *functions,
                                 GCancellable *cancellable);
