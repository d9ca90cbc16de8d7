/* Stores of traces that were loaded before, one file each, under the XDG cache folder. */
#pragma once

#include "reader/source.h"
#include "store/trace.h"

/* Names the files of @found (an array of TlFound) as they are now, the options and our version. */
char *tl_cache_key(GPtrArray *found, const TlReadOptions *options);
/* NULL if there is no intact store for @key. */
TlTrace *tl_cache_open(const char *key);

/* A file without a name, which vanishes with the process unless it is published. */
TlStoreFile *tl_cache_new_file(gboolean in_cache_folder, GError **error);
/* Completes the trace's file, names it, and removes the least recently used past the size limit.
 * A file that is over the limit by itself is not kept, which is a TL_ERROR_STORE. */
gboolean tl_cache_publish(const TlTrace *trace, const char *key, GError **error);

char *tl_cache_folder(void);
guint64 tl_cache_size(void);
/* Traces that are open stay usable. */
gboolean tl_cache_clear(GError **error);
