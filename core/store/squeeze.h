/* Leaves out zero bytes, which most of a log is once each value is stored as its difference from an
 * earlier one. Each eight bytes become a mask and those that are not zero. That takes a tenth of
 * the time of a general compressor, for which a load has none. */
#pragma once

#include "store/file.h"

/* The room that a result needs after its bytes, and so does what is to be expanded. */
enum { TL_SQUEEZE_SLACK = 64 };

static inline gsize tl_squeezed_room(gsize size)
{
    return size + size / 8 + 1 + TL_SQUEEZE_SLACK;
}

/* Returns the size of the result. @with_vectors is FALSE only to test the plain code. */
gsize tl_squeeze(const guint8 *bytes, gsize size, guint8 *squeezed, gboolean with_vectors);
/* FALSE unless @squeezed is the form of exactly @size bytes. */
gboolean tl_unsqueeze(const guint8 *squeezed, gsize squeezed_size, guint8 *bytes, gsize size,
                      gboolean with_vectors);

/* Appends @bytes to the file in that form. @scratch is for the caller to reuse. */
TlExtent tl_store_file_put(TlStoreFile *file, const void *bytes, gsize size, GByteArray *scratch,
                           GError **error);
/* Makes @bytes the @size that were put there, and the slack. FALSE if the file is damaged. */
gboolean tl_store_file_get(TlStoreFile *file, TlExtent extent, gsize size, GByteArray *bytes,
                           GByteArray *scratch);
