/* Reads the layouts of kernel tracepoints from the copies of tracefs's "format" files that
 * perf.data and trace.dat hold. */
#pragma once

#include "reader/bytes.h"
#include "reader/tracepoint/layout.h"

/* The next three take a part of the tracing data off the front of @bytes. */

/* The ring buffer's headers. Returns the size of the kernel's long, or else @fallback. */
guint tl_tracepoint_take_headers(TlBytes *bytes, guint fallback);
/* Adds one system's formats to @formats, a table of TlTracepointFormat by id, unless it is NULL.
 * One that makes no sense is left out. */
void tl_tracepoint_take_system(TlBytes *bytes, const char *system, guint long_size,
                               GHashTable *formats);
/* The same for a list of named systems. */
void tl_tracepoint_take_systems(TlBytes *bytes, guint long_size, GHashTable *formats);
