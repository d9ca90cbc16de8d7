/* The tracepoint formats that perf copies from the kernel. */
#pragma once

#include "reader/bytes.h"

/* Adds to a table of TlTracepointFormat by id. FALSE if the data is damaged. */
gboolean tl_perf_read_tracing_data(TlBytes bytes, GHashTable *formats);
