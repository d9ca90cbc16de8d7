/* Compares the clocks of a trace's hosts, by the packets between them. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

/* For a trace that has just been read, and is not shared yet. Fills its "clocks", and adds health
 * findings. With @is_synchronized, a host that no packets tie to the first is one. */
void tl_clocks_compare(TlTrace *trace, gboolean is_synchronized, GCancellable *cancellable);

/* Whether a time on one host can be compared with a time on another, as they are shown. */
gboolean tl_clocks_agree(const TlTrace *trace, guint32 host, guint32 other);
