/* Costs from function entries and exits. */
#pragma once

#include "calls/tree.h"

void tl_profile_add_calls(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                          gboolean by_process, TlFunctions *functions, GCancellable *cancellable);
