/* Traces that a test loads in its own process. */
#pragma once

#include "load/load.h"

/* Every page of a track's index that can go to disk does. */
#define EVERY_PAGE_WRITTEN ((TlLoadOptions){.track_parts_in_memory = 1})

/* The folder "trace", which must load. */
TlTrace *load_written(TlLoadOptions options);
/* From a hundred-thousandth of the trace to all of it. */
TlRange random_trace_range(GRand *random, const TlTrace *trace);
