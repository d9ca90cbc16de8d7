/* Names the call chain of an event, whether perf, LTTng or ftrace recorded it. */
#pragma once

#include "base/batch.h"
#include "calls/functions.h"

/* Appends guint32 functions to @frames, the innermost first. Returns FALSE if a copy of the user
 * stack could not be unwound to its start. */
gboolean tl_chain_append(const TlTrace *trace, TlFunctions *functions, const TlEvent *event,
                         TlPayload payload, GArray *frames);
/* The same, but it empties @frames first. A sample without a chain gets one frame, at address 0. */
gboolean tl_chain_of_sample(const TlTrace *trace, TlFunctions *functions, const TlEvent *event,
                            TlPayload payload, GArray *frames);
