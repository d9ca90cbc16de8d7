/* The names of the flags, commands and errors of system calls. */
#pragma once

#include "io/signatures.h"

/* FALSE, and it appends nothing, if that argument has no names. */
gboolean tl_append_constant(GString *text, guint32 architecture, TlFileOp op, TlArg arg,
                            gint64 value);
/* Such as "-2 ENOENT". */
void tl_append_error(GString *text, int code);
