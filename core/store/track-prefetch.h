/* Asks the disk early for what drawing a track will read, so that a row is quick even if the store
 * is not in memory. Both leave out the parts that last less than @min_ns. */
#pragma once

#include "store/track-index.h"

/* Starts to fetch those of @parts that lie in @range. It does not wait. */
void tl_parts_prefetch(const TlTrack *track, const TlStoreFile *file, const TlParts *parts,
                       TlBlockReading reading, TlRange range, gint64 min_ns);
/* Waits for the pages among them, and starts to fetch what lies behind those. */
void tl_parts_prefetch_behind_pages(const TlTrack *track, TlStoreFile *file, const TlParts *parts,
                                    TlBlockReading reading, TlRange range, gint64 min_ns);
