/* Costs from function entries and exits. */
#pragma once

#include "calls/calls.h"
#include "calls/tree.h"
#include "query/query.h"

void tl_profile_add_calls(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                          gboolean by_process, const TlCalls *calls, GCancellable *cancellable);
