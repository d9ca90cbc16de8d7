/* What a picture or a report calls its trace. */
#pragma once

#include "store/trace.h"

/* The last part of @path that tells one recording from another, such as "run" for
 * "/tmp/run/trace/kernel" and "run/perf.data" for "/tmp/run/perf.data". */
char *tl_name_of_path(const char *path);
/* The names of its recordings, and then of its hosts: "client, server on a, b". */
char *tl_trace_caption(const TlTrace *trace);
