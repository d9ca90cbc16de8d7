/* Follows the kernel's own calls through the events of the function_graph tracer. */
#pragma once

#include "series/spans.h"
#include "store/trace.h"

#include <gio/gio.h>

/* Writes the calls as frames.h describes. Appends a TlSite to @sites for each function, and its
 * interned name to @names. */
void tl_kernel_frames_write(const TlTrace *trace, TlSpanWriter *writer, GArray *sites,
                            GPtrArray *names, GCancellable *cancellable);
