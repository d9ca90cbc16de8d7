/* Among thousands of threads, each block of one is a disk request of its own. So a finished store
 * gets a second copy of such tracks, each in one piece, for drawing a row. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

/* Every block must be in the file, and none may be added afterwards. Each core puts together
 * about @window_bytes in memory at a time. */
gboolean tl_gather_tracks(TlTrace *trace, guint32 window_bytes, GCancellable *cancellable,
                          GError **error);
