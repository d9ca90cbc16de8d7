/* Checks what the rest of the program takes for granted of a trace that was read from a file. */
#pragma once

#include "store/trace.h"

gboolean tl_trace_is_consistent(const TlTrace *trace);
