/* Reads perf.data, in file or pipe mode. */
#pragma once

#include "reader/recording.h"

gboolean tl_perf_open(TlInput *input, const TlFound *file, GError **error);
