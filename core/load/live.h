/* Builds a trace from a live LTTng session while it is recorded. */
#pragma once

#include "load/options.h"

/* Returns once the session ends, the relay goes away, the store reaches its limit, or @options say
 * so. All of these give the trace so far; only @cancellable throws it away. */
TlTrace *tl_load_live(const char *address, const TlLoadOptions *options, GCancellable *cancellable,
                      GError **error);
