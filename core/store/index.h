/* The stored form of everything that a trace keeps in memory. It is private to one build: the
 * cache's key changes with the code. */
#pragma once

#include "store/trace.h"

GByteArray *tl_index_write(const TlTrace *trace);
/* NULL unless the bytes describe a consistent trace. */
TlTrace *tl_index_read(const guint8 *data, gsize size, TlStoreFile *file);
