#include "reader/ftrace/dat-unpack.h"

#include <gio/gio.h>
#include <zstd.h>

struct TlDatUnpacker {
    const TlDatFile *file;
    GByteArray *packed;
    ZSTD_DCtx *zstd;
    GConverter *zlib;
};

TlDatUnpacker *tl_dat_unpacker_new(const TlDatFile *file)
{
    TlDatUnpacker *unpacker = g_new(TlDatUnpacker, 1);
    *unpacker = (TlDatUnpacker){.file = file, .packed = g_byte_array_new()};
    if (file->compression == TL_DAT_ZSTD)
        unpacker->zstd = ZSTD_createDCtx();
    else if (file->compression == TL_DAT_ZLIB)
        unpacker->zlib = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
    return unpacker;
}

void tl_dat_unpacker_free(TlDatUnpacker *unpacker)
{
    g_byte_array_unref(unpacker->packed);
    ZSTD_freeDCtx(unpacker->zstd);
    g_clear_object(&unpacker->zlib);
    g_free(unpacker);
}

/* Whether @packed fills @storage exactly. */
static gboolean decompress(TlDatUnpacker *unpacker, TlBytes packed, GByteArray *storage)
{
    if (unpacker->zstd)
        return ZSTD_decompressDCtx(unpacker->zstd, storage->data, storage->len, packed.at,
                                   packed.left) == storage->len;
    if (!unpacker->zlib)
        return FALSE;
    gsize read, written;
    g_converter_reset(unpacker->zlib);
    return g_converter_convert(unpacker->zlib, packed.at, packed.left, storage->data, storage->len,
                               G_CONVERTER_INPUT_AT_END, &read, &written,
                               NULL) == G_CONVERTER_FINISHED &&
           written == storage->len;
}

TlBytes tl_dat_unpack(TlDatUnpacker *unpacker, guint64 *offset, gsize limit, GByteArray *storage)
{
    const TlDatFile *file = unpacker->file;
    const TlBytes failure = {.at = (const guint8 *)"", .failed = TRUE};
    TlBytes header = tl_dat_file_read(file, *offset, TL_DAT_BLOCK_HEADER_BYTES, unpacker->packed);
    guint64 packed_size = tl_bytes_integer(&header, 4), size = tl_bytes_integer(&header, 4);
    if (!packed_size || !size || size > limit || packed_size > 2 * limit) {
        *offset = G_MAXUINT64;
        return failure;
    }
    TlBytes packed =
        tl_dat_file_read(file, *offset + TL_DAT_BLOCK_HEADER_BYTES, packed_size, unpacker->packed);
    *offset += TL_DAT_BLOCK_HEADER_BYTES + packed_size;
    if (packed.left < packed_size ||
        !decompress(unpacker, packed, g_byte_array_set_size(storage, (guint)size)))
        return failure;
    return (TlBytes){.at = storage->data, .left = size, .big_endian = file->big_endian};
}
