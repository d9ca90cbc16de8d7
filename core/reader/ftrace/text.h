/* Reads ftrace text, as the kernel's "trace" file and "trace-cmd report" print it. */
#pragma once

#include "reader/recording.h"

#include <stdio.h>

gboolean tl_ftrace_text_open(TlInput *input, const TlFound *file, GError **error);
/* For the text that another reader found in @file, as a channel of its recording. Takes @stream. */
gboolean tl_ftrace_text_add(TlInput *input, const TlFound *file, guint recording, FILE *stream,
                            GError **error);
