/* Appends to a store what is to be squeezed. A write costs the kernel more by the piece than by the
 * byte, so pieces that follow each other in the file are written together. */
#pragma once

#include "store/file.h"

/* Start it as {file}; one per thread. */
typedef struct {
    TlStoreFile *file;
    GError *error; /* of the first write that failed */

    /* Private: what is not yet written, and where it belongs. */
    guint8 *bytes;
    gsize size, room;
    guint64 offset;
} TlAppender;

/* Read it back with tl_store_file_get(), after a flush. */
TlExtent tl_appender_put(TlAppender *appender, const void *bytes, gsize size);
/* Writes @bytes as they are, to a place that the caller has claimed. */
void tl_appender_write_at(TlAppender *appender, const void *bytes, gsize size, guint64 offset);
/* FALSE if any write has failed. */
gboolean tl_appender_flush(TlAppender *appender, GError **error);
void tl_appender_clear(TlAppender *appender);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlAppender, tl_appender_clear)
