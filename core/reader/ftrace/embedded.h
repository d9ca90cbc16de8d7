/* ftrace text inside another file: a systrace page, or the output of "atrace -z". */
#pragma once

#include "reader/recording.h"

/* Whether the file that begins with the text @head is such a file. */
gboolean tl_ftrace_is_embedded(const char *path, const char *head);

/* Sets @text to the ftrace text inside the file, or to NULL if the file is plain text. Whatever
 * else was recorded in the file becomes a finding. */
gboolean tl_ftrace_extract(TlInput *input, const TlFound *file, GString **text, GError **error);
