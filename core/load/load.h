/* Loads traces: from the cache if it has them, else through the readers and the model. */
#pragma once

#include "load/options.h"

/* Blocks until the trace is complete. Errors name the file and the cause. A path may be
 * the address of a live session. */
TlTrace *tl_load(const char *const *paths, const TlLoadOptions *options, GCancellable *cancellable,
                 GError **error);

/* An empty array of TlOffset that frees their names. */
GArray *tl_offsets_new(void);
/* Parses "HOST=TIME" or "PATH=TIME" onto it. */
gboolean tl_offsets_add(GArray *offsets, const char *text, GError **error);
