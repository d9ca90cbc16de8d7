/* The compressed blocks of a trace.dat: a packed size, an unpacked size, and the data. */
#pragma once

#include "reader/ftrace/dat-file.h"

enum { TL_DAT_BLOCK_HEADER_BYTES = 8 };

typedef struct TlDatUnpacker TlDatUnpacker;

/* For one thread at a time. */
TlDatUnpacker *tl_dat_unpacker_new(const TlDatFile *file);
void tl_dat_unpacker_free(TlDatUnpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDatUnpacker, tl_dat_unpacker_free)

/* Unpacks the block at @offset into @storage. It fails if it is damaged or larger than @limit.
 * Moves @offset past the block; to G_MAXUINT64 if its header makes no sense. */
TlBytes tl_dat_unpack(TlDatUnpacker *unpacker, guint64 *offset, gsize limit, GByteArray *storage);
