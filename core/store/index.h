/* The stored form of everything that a trace keeps in memory. It is private to one build: the
 * cache's key changes with the code. It is streamed, since it can be hundreds of megabytes. */
#pragma once

#include "store/trace.h"

#include <stdio.h>

gboolean tl_index_write(const TlTrace *trace, FILE *stream, guint64 *checksum);
/* Reads at most @size bytes; NULL if they are no sound trace. The caller compares @checksum. */
TlTrace *tl_index_read(FILE *stream, guint64 size, TlStoreFile *file, guint64 *checksum);
