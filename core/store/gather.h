/* Among thousands of threads, each block of one is a disk request of its own. This copies such
 * tracks to another file, each in one piece. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

#define TL_NOT_GATHERED G_MAXUINT64

/* Returns where in @copy each thread's track begins, and then each lane's, as guint64. @trace is
 * complete. About @window_bytes are put together in memory at a time. */
GArray *tl_gather_tracks(const TlTrace *trace, TlStoreFile *copy, guint32 window_bytes,
                         GCancellable *cancellable, GError **error);
