/* Call chains that the tracer printed as text, as ftrace does. */
#pragma once

#include "calls/functions.h"

/* Sets @frames to the guint32 functions of "inner <- outer", the innermost first. */
void tl_printed_chain_frames(TlFunctions *functions, TlPayload chain, gboolean in_kernel,
                             guint32 host, GArray *frames);
