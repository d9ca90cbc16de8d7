/* Leaves out zero bytes, which most of a log is once each value is stored as its difference from an
 * earlier one. Each eight bytes become a mask and those that are not zero. That takes a tenth of
 * the time of a general compressor, for which a load has none. */
#pragma once

#include "store/file.h"

/* The room that a squeezed form needs after its bytes. What it expands to is filled up to a
 * multiple of eight. */
enum { TL_SQUEEZE_SLACK = 64 };

static inline gsize tl_squeezed_room(gsize size)
{
    return size + size / 8 + 1 + TL_SQUEEZE_SLACK;
}

/* The processor's instructions to use: on x86-64, those of SSSE3 and of AVX-512. The result is the
 * same. */
typedef enum { TL_VECTORS_NONE, TL_VECTORS_NARROW, TL_VECTORS_WIDE } TlVectors;
TlVectors tl_best_vectors(void);

/* Returns the size of the result. @vectors is below the best only in tests. */
gsize tl_squeeze(const guint8 *bytes, gsize size, guint8 *squeezed, TlVectors vectors);
/* FALSE unless @squeezed is the form of exactly @size bytes. */
gboolean tl_unsqueeze(const guint8 *squeezed, gsize squeezed_size, guint8 *bytes, gsize size,
                      TlVectors vectors);

/* Makes @bytes the @size that a TlAppender put there, and the slack. FALSE if the file is damaged.
 * @scratch is for the caller to reuse. */
gboolean tl_store_file_get(TlStoreFile *file, TlExtent extent, gsize size, GByteArray *bytes,
                           GByteArray *scratch);
