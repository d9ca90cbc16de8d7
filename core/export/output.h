/* A file that is written whole or not at all. */
#pragma once

#include "store/trace.h"

#include <stdio.h>

typedef struct TlOutput TlOutput;

/* NULL or "-" is standard output. Refuses a path that is, or is inside, one of @trace's
 * recordings; @trace may be NULL. */
TlOutput *tl_output_open(const char *path, const TlTrace *trace, GError **error);
/* The same refusal, for a second trace. */
gboolean tl_output_check(const char *path, const TlTrace *trace, GError **error);
FILE *tl_output_stream(TlOutput *output);
/* Puts the file in place, if every write succeeded. */
gboolean tl_output_commit(TlOutput *output, GError **error);
/* Without a commit, leaves the old file as it was. */
void tl_output_free(TlOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlOutput, tl_output_free)
