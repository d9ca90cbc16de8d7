/* The gathered copy of a trace's tracks (store/gather.h) and the sketches of the long ones
 * (store/track-sketch.h), kept as an analysis. Only drawing reads them, and can do without, so a
 * load does not wait for them. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

/* Opens the copy, or builds it. @trace is complete. Never call it on the main thread. */
gboolean tl_gathered_prepare(const TlTrace *trace, GCancellable *cancellable, GError **error);

/* Each gives the way to read all of @range, which lasts as long as @trace. */
TlBlockReading tl_thread_reading(const TlTrace *trace, guint32 thread, TlRange range);
TlBlockReading tl_lane_reading(const TlTrace *trace, guint32 lane, TlRange range);
