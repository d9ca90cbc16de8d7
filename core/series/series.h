/* What span series and counter series share: records in blocks on disk, and an index of the blocks
 * in memory. A series has a track for each owner and level, such as a thread and a stack depth. */
#pragma once

#include "base/array.h"
#include "base/time.h"
#include "series/sketch.h"
#include "store/file.h"

enum { TL_SERIES_BLOCK = 128 }; /* the most records in a block */

typedef struct {
    guint32 owner, level;
} TlSeriesTrack;

typedef struct {
    TlSeriesTrack track;
    TlRange when; /* from its earliest instant to its latest, which is included */
    /* The blocks of a track may overlap in time. These two rise along it, and so can be searched.
     */
    gint64 latest_so_far, earliest_from_here;
    TlExtent extent;
    guint16 count;
    guint16 longest_slices; /* of spans: about how many the longest covers */
    union {
        guint32 longest_subject; /* of spans */
        guint32 n_unknown;       /* of values */
    };
    union {
        struct {
            gint64 total_ns;
            TlSpanSketch spans;
        };
        struct {
            double min, max, last;
            double area; /* each value times the nanoseconds until the next in the block */
            TlValueSketch values;
        };
    };
} TlSeriesBlock;

/* Immutable; any thread may read it. */
typedef struct {
    TlStoreFile *file;
    GArray *blocks; /* TlSeriesBlock, by track and then as written */
} TlSeries;

typedef struct {
    const TlSeriesBlock *begin, *end;
} TlSeriesBlocks;

/* Whether the index is in order, and its blocks lie within the file and the limits. */
gboolean tl_series_is_sound(const TlSeries *series);
/* The blocks of all levels of @owner. */
TlSeriesBlocks tl_series_owner_blocks(const TlSeries *series, guint32 owner);
/* The blocks of one track, which include all that touch @range. If none does, the result is empty,
 * and lies after the blocks that are earlier. */
TlSeriesBlocks tl_series_blocks(const TlSeries *series, TlSeriesTrack track, TlRange range);

/* Starts to fetch the first of @blocks, and those that last at least @min_ns, unless they seem to
 * be in memory. */
void tl_series_prefetch(const TlSeries *series, TlSeriesBlocks blocks, double min_ns);

/* A record takes at most this many numbers, of at most ten bytes each. */
enum { TL_SERIES_RECORD_NUMBERS = 7 };

/* The bytes of a block: numbers of varying length, seven bits to a byte. */
typedef struct {
    guint8 bytes[TL_SERIES_BLOCK * TL_SERIES_RECORD_NUMBERS * 10];
    guint size, position;
} TlSeriesBytes;

/* FALSE, and the file counts as damaged, if the bytes are not those that were written. */
gboolean tl_series_read(const TlSeries *series, const TlSeriesBlock *block, TlSeriesBytes *bytes);

static inline void tl_series_put_number(TlSeriesBytes *bytes, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        bytes->bytes[bytes->size++] = (guint8)(number | 0x80);
    bytes->bytes[bytes->size++] = (guint8)number;
}

/* 0 past the end. */
static inline guint64 tl_series_take_number(TlSeriesBytes *bytes)
{
    if (G_LIKELY(bytes->position < bytes->size && bytes->bytes[bytes->position] < 0x80))
        return bytes->bytes[bytes->position++];
    guint64 number = 0;
    for (guint shift = 0; shift < 64 && bytes->position < bytes->size; shift += 7) {
        guint8 byte = bytes->bytes[bytes->position++];
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}
