/* One stray or truncated file makes libbabeltrace2 refuse a whole trace, so it is given a scratch
 * folder of links and trimmed copies. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

/* Returns a folder, owned by @input, that the library opens, and adds its size to @bytes. Call
 * with the library's lock held. */
char *tl_babeltrace_stage(TlInput *input, const TlFound *trace, guint64 *bytes, GError **error);
