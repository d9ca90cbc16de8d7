/* Tells a file's format from its content. */
#pragma once

#include "reader/find.h"

/* Unless the user @named the file, archives and text without a tracer's header do not count. */
TlFormat tl_recognize_file(const char *path, gboolean named);
