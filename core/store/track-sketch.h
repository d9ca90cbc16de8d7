/* A sketch of each lowest page of a long thread's track: its states in equal slices of time.
 * Without them a row reads over 400 blocks, where each is just too wide to be drawn as one. */
#pragma once

#include "store/appender.h"
#include "store/track-index.h"

#include <gio/gio.h>

/* A part of a track, or a block of the log, that is narrower than this is drawn as one. */
enum { TL_SPREAD_COLUMNS = 4 };
enum { TL_PAGE_SLICES = 256, TL_PAGE_LONG_STATES = 8 };

/* Each state has TL_SHARE_BITS: 0 if it has no time at all, and else 1 more than its rounded share
 * of TL_WHOLE_SLICE. Above them is the lane where the thread ran plus 1, or 0 if not just one. */
typedef guint64 TlPageSlice;
enum { TL_SHARE_BITS = 5, TL_WHOLE_SLICE = (1 << TL_SHARE_BITS) - 2 };
enum { TL_SLICE_LANE_SHIFT = TL_STATE_COUNT * TL_SHARE_BITS };

typedef struct {
    TlPageSlice slices[TL_PAGE_SLICES];
    /* Those that take 1/TL_PAGE_LONG_STATES of the page or more, and so may have room for a label.
     * The rest of these are empty. */
    TlStateSpan long_states[TL_PAGE_LONG_STATES];
    guint64 checksum;
} TlPageSketch;

/* Rounded up, so the last slices of a page may be short, or empty. */
static inline gint64 tl_page_slice_ns(TlRange page)
{
    return (tl_range_length(page) - 1) / TL_PAGE_SLICES + 1;
}

/* Appends the sketches of a thread's @track. FALSE if it is too short to need any. */
gboolean tl_track_sketch(const TlTrack *track, TlStoreFile *file, TlBlockReading reading,
                         TlAppender *out, GCancellable *cancellable);

/* Whether the part at @index is best drawn from sketches, when what lasts less than @narrow_ns is
 * drawn as one. Of a higher page, whether its average page is. */
gboolean tl_part_suits_sketches(const TlParts *parts, guint32 index, TlBlockReading reading,
                                gint64 narrow_ns);

/* The same, but only for a page of blocks, which has one sketch. */
static inline gboolean tl_page_is_sketched(const TlParts *parts, guint32 index,
                                           TlBlockReading reading, gint64 narrow_ns)
{
    return tl_part_count_blocks(parts, index) == TL_TRACK_PAGE &&
           tl_part_suits_sketches(parts, index, reading, narrow_ns);
}

/* Where the sketches of the page at @index lie in @reading.sketches. It has no checksum. */
TlExtent tl_sketches_extent(const TlParts *parts, guint32 index, TlBlockReading reading);
/* Of a page of blocks. FALSE, and the file counts as damaged, if it is not what was written. */
gboolean tl_sketch_read(const TlParts *parts, guint32 index, TlBlockReading reading,
                        TlPageSketch *sketch);
