/* A filter or a CPU chooses a lock's waits and holds by the events that began them. */
#pragma once

#include "query/query.h"
#include "sync/locks.h"

/* NULL if @query has neither. */
GArray *tl_beginnings_chosen(const TlTrace *trace, const TlQuery *query, GCancellable *cancellable);
gboolean tl_beginnings_have(const GArray *beginnings, const TlLockSpan *span);
