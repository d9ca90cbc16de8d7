/* A filter or a CPU chooses a lock's waits and holds by the events that began them. */
#pragma once

#include "query/query.h"
#include "sync/locks.h"

/* The chosen events that may have begun a span in the query's range. NULL if @query has neither a
 * filter nor CPUs. */
GArray *tl_beginnings_chosen(const TlTrace *trace, const TlLocks *locks, const TlQuery *query,
                             GCancellable *cancellable);
gboolean tl_beginnings_have(const GArray *beginnings, const TlSpan *span);
