/* Copies the binaries that a trace's addresses lie in, so that it can be read on another machine.
 */
#pragma once

#include "store/trace.h"

enum { TL_MAX_SAVED_BINARIES_MB = 2048 };

/* Into the folder "sysroot" of @folder. Returns how many could not be read, or were past the limit.
 */
guint tl_save_binaries(const TlTrace *trace, const char *folder);
