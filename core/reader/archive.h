/* Finds the traces in an archive, and in the archives inside it. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

/* Unpacks into scratch folders that @input keeps. Returns an array of TlFound, never empty, that
 * are shown under the archive's own path; or NULL with a message that names the cause. */
GPtrArray *tl_archive_traces(TlInput *input, const TlFound *archive, GError **error);
