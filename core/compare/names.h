/* Evens out the parts of names and paths that differ between any two runs. Results are interned. */
#pragma once

#include "store/trace.h"

/* "worker-17" and "kworker/2:1H" become "worker-#" and "kworker/#:#H". "cc1" stays. */
const char *tl_even_name(const char *name);
/* "#" stands for the id of @process or of a near ancestor, and "*" for the random part of a
 * temporary name. */
const char *tl_even_path(const char *path, const TlTrace *trace, guint32 process);
/* For the name of a pipe or socket, which keeps only a port that is not ephemeral. */
const char *tl_even_channel(const char *name);
