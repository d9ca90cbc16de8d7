/* Costs from sampled call chains. */
#pragma once

#include "calls/tree.h"
#include "query/query.h"

/* Adds the samples of @profile->event that @query chooses. */
void tl_profile_add_samples(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                            gboolean by_process, TlFunctions *functions, GCancellable *cancellable);
