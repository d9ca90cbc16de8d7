/* A sketch is a coarse picture of a block, kept in the index. A drawing uses it for a block that is
 * a few dozen pixels wide, and so reads only a few dozen blocks for a row at any zoom. */
#pragma once

#include "base/time.h"

/* A block's time is cut into this many equal slices. */
enum { TL_SPAN_SLICES = 32, TL_SLICES_PER_SUBJECT = 4, TL_VALUE_SLICES = 16 };
/* The widest that a slice is drawn. */
enum { TL_SLICE_PIXELS = 2 };

enum { TL_FULL_SLICE = 3, TL_VALUE_STEPS = 15 };

typedef struct {
    /* Two bits for each slice: the part that its spans take, in thirds rounded up. It is 0 only if
     * no span touches it. */
    guint64 thirds;
    guint32 subjects[TL_SPAN_SLICES / TL_SLICES_PER_SUBJECT]; /* of the span that takes most */
} TlSpanSketch;

/* The least and greatest value of each slice, in steps from the block's least to its greatest, and
 * rounded outwards. The least is in the low four bits. */
typedef struct {
    guint8 bounds[TL_VALUE_SLICES];
} TlValueSketch;

/* A block's last instant is included, so its slices are of this length. */
static inline gint64 tl_slice_length(TlRange block, guint n_slices)
{
    return (gint64)((guint64)tl_range_length(block) / n_slices) + 1;
}

static inline guint tl_slice_at(TlRange block, gint64 slice_length, gint64 time)
{
    return (guint)((time - block.begin) / slice_length);
}

/* @count slices from @first on. It is empty if they lie after the block's last instant. */
static inline TlRange tl_slice_range(TlRange block, gint64 slice_length, guint first, guint count)
{
    return (TlRange){.begin = block.begin + slice_length * first,
                     .end = MIN(block.begin + slice_length * (first + count), block.end + 1)};
}
