/* Reads the symbol files that a trace will likely need, on another thread, while the trace loads.
 * Files stay parsed for the life of the program, so a wrong guess costs only time. */
#pragma once

#include "symbols/symbols.h"

typedef struct TlReadAhead TlReadAhead;

TlReadAhead *tl_read_ahead_new(const char *trace_path, TlSymbolPaths paths);
/* Waits for the file that is being read, and leaves the rest. */
void tl_read_ahead_free(TlReadAhead *ahead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlReadAhead, tl_read_ahead_free)
