/* Makes the call tree of a query, from exact calls, samples or blocked time. */
#pragma once

#include "calls/sampled-events.h"
#include "calls/tree.h"
#include "query/query.h"

gboolean tl_has_calls(const TlTrace *trace);

/* What will be asked of a profile's functions. */
typedef enum {
    TL_PROFILE_NAMES,
    TL_PROFILE_SOURCES, /* tl_function_source(), which is begun in the background */
    TL_PROFILE_LINES,   /* tl_profile_lines(), which needs a node for each address */
} TlProfileDetail;

typedef struct {
    const char *event; /* the sampled event; NULL for exact calls, or else the most frequent one */
    gboolean by_process;
    gboolean by_blocked_time; /* in place of @event */
    TlProfileDetail detail;
} TlProfileOptions;

TlProfile *tl_profile_new(const TlTrace *trace, const TlQuery *query, TlProfileOptions options,
                          GCancellable *cancellable, GError **error);
