/* Stores of traces that were loaded before, one file each, and the files of their analyses,
 * under the XDG cache folder. */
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

/* The file @name that belongs to a cached trace, or NULL. @contents gets what it was published
 * with. */
TlStoreFile *tl_cache_open_beside(const TlTrace *trace, const char *name, TlExtent *contents);
/* Keeps @file, whose last extent is @contents, until the trace's store is replaced. It is not kept
 * if the two are over the limit together, or on any error. */
void tl_cache_publish_beside(const TlTrace *trace, const char *name, TlStoreFile *file,
                             TlExtent contents);

char *tl_cache_folder(void);
guint64 tl_cache_size(void);
/* Traces that are open stay usable. */
gboolean tl_cache_clear(GError **error);
