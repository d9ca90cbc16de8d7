/* Finds the traces at or under the paths that a user gave. */
#pragma once

#include "reader/found.h"

void tl_found_free(TlFound *found);

gboolean tl_is_ctf_folder(const char *folder);

/* An array of TlFound, never empty and without repeats; NULL with a message that names the path.
 * "-" is standard input. */
GPtrArray *tl_find_traces(const char *const *paths, GCancellable *cancellable, GError **error);
