/* Reads ftrace text, as the kernel's "trace" file and "trace-cmd report" print it. */
#pragma once

#include "reader/recording.h"

gboolean tl_ftrace_text_open(TlInput *input, const TlFound *file, GError **error);
