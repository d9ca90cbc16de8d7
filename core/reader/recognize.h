/* Tells a file's format from its content. */
#pragma once

#include "reader/found.h"

/* Unless the user @named the file, archives and text without a tracer's header do not count. */
TlFormat tl_recognize_file(const char *path, gboolean named);
/* For a file of no format that is read: what it is and what to do with it, or NULL. */
const char *tl_recognize_foreign(const char *path);
/* Why such a file is refused, worded to follow "FILE: ". */
const char *tl_recognize_refusal(const char *path);
