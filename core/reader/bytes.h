/* Takes integers and text off the front of a buffer in either byte order. Past the end, it gives
 * zeros and remembers the failure. */
#pragma once

#include "base/field.h"

typedef struct {
    const guint8 *at;
    gsize left;
    gboolean big_endian, failed;
} TlBytes;

static inline guint64 tl_load_ordered(const guint8 *at, guint width, gboolean big_endian)
{
    guint64 value = tl_load_integer(at, width, FALSE);
    return big_endian ? GUINT64_SWAP_LE_BE(value) >> (64 - 8 * width) : value;
}

/* The next @size bytes. */
static inline TlBytes tl_bytes_take(TlBytes *bytes, guint64 size)
{
    if (G_UNLIKELY(size > bytes->left)) {
        bytes->failed = TRUE;
        bytes->left = size = 0;
    }
    TlBytes part = {
        .at = bytes->at, .left = size, .big_endian = bytes->big_endian, .failed = bytes->failed};
    bytes->at += size;
    bytes->left -= size;
    return part;
}

static inline TlBytes tl_bytes_take_array(TlBytes *bytes, guint64 count, guint element_size)
{
    return tl_bytes_take(bytes, MIN(count, G_MAXUINT32) * element_size);
}

static inline guint64 tl_bytes_integer(TlBytes *bytes, guint width)
{
    TlBytes part = tl_bytes_take(bytes, width);
    return part.left ? tl_load_ordered(part.at, width, part.big_endian) : 0;
}

/* The length of the text at the front, which a NUL or the buffer ends. */
static inline gsize tl_bytes_text_length(TlBytes bytes)
{
    return bytes.left ? strnlen((const char *)bytes.at, bytes.left) : 0;
}

/* The text at the front, and its NUL. Empty if it has none. */
static inline const char *tl_bytes_take_text(TlBytes *bytes)
{
    TlBytes text = tl_bytes_take(bytes, tl_bytes_text_length(*bytes) + 1);
    return text.left ? (const char *)text.at : "";
}

/* A copy of the text at the front. */
static inline char *tl_bytes_dup_text(TlBytes bytes)
{
    return g_strndup(bytes.left ? (const char *)bytes.at : "", tl_bytes_text_length(bytes));
}
