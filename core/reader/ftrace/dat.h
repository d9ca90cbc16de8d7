/* Reads trace-cmd's trace.dat: a source for the top buffer and for each instance. */
#pragma once

#include "reader/recording.h"

gboolean tl_trace_dat_open(TlInput *input, const TlFound *found, GError **error);
