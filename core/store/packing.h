/* The stored form of a track's block: about six bytes for each change instead of sixteen. */
#pragma once

#include "store/change.h"
#include "store/squeeze.h"

/* The largest block. Packing and unpacking move whole words, and need a little more room. */
enum {
    TL_PACKED_BYTES = 1 + TL_TRACK_BLOCK * 18,
    TL_PACKED_ROOM = TL_PACKED_BYTES + TL_SQUEEZE_SLACK
};

/* Packs from 1 to TL_TRACK_BLOCK changes, and returns their size. The first one's time is left
 * to the index. */
gsize tl_changes_pack(const TlChange *changes, guint32 count, guint8 bytes[TL_PACKED_ROOM]);
/* Returns the number of changes, which lie from @when.begin up to and including @when.end; or 0 if
 * @bytes are no such block. */
guint32 tl_changes_unpack(const guint8 bytes[TL_PACKED_ROOM], gsize size, TlRange when,
                          TlChange changes[TL_TRACK_BLOCK]);
