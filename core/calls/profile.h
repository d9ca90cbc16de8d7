/* Makes the call tree of a query, from exact calls, samples or blocked time. */
#pragma once

#include "calls/sampled-events.h"
#include "calls/tree.h"
#include "query/query.h"

gboolean tl_has_calls(const TlTrace *trace);

typedef struct {
    const char *event; /* the sampled event; NULL for exact calls, or else the most frequent one */
    gboolean by_process;
    gboolean by_blocked_time; /* in place of @event */
    gboolean by_line;         /* a node for each address, for tl_profile_lines() */
} TlProfileOptions;

TlProfile *tl_profile_new(const TlTrace *trace, const TlQuery *query, TlProfileOptions options,
                          GCancellable *cancellable, GError **error);
