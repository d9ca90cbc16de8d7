#include "series/series.h"

#include "base/limits.h"

static guint64 order_of(TlSeriesTrack track)
{
    return (guint64)track.owner << 32 | track.level;
}

static TlSeriesBlocks all_blocks(const TlSeries *series)
{
    const TlSeriesBlock *first = (const void *)series->blocks->data;
    return (TlSeriesBlocks){.begin = first, .end = first ? first + series->blocks->len : NULL};
}

gboolean tl_series_is_sound(const TlSeries *series)
{
    guint64 size = tl_store_file_size(series->file), previous = 0;
    TL_FOREACH (TlSeriesBlock, block, series->blocks) {
        if (order_of(block->track) < previous || block->count == 0 ||
            block->count > TL_SERIES_BLOCK || block->extent.offset > size ||
            block->extent.size > sizeof((TlSeriesBytes *)NULL)->bytes ||
            block->when.begin < -TL_MAX_TIME || block->when.end < block->when.begin ||
            block->when.end > TL_MAX_TIME + 1)
            return FALSE;
        previous = order_of(block->track);
    }
    return TRUE;
}

/* The first of @blocks for which @is_before, an expression of `block`, is false. */
#define FIRST_NOT(blocks, is_before)                                                               \
    ({                                                                                             \
        const TlSeriesBlock *low = (blocks).begin, *high = (blocks).end;                           \
        while (low != high) {                                                                      \
            const TlSeriesBlock *block = low + (high - low) / 2;                                   \
            if (is_before)                                                                         \
                low = block + 1;                                                                   \
            else                                                                                   \
                high = block;                                                                      \
        }                                                                                          \
        low;                                                                                       \
    })

TlSeriesBlocks tl_series_owner_blocks(const TlSeries *series, guint32 owner)
{
    TlSeriesBlocks blocks = all_blocks(series);
    blocks.begin = FIRST_NOT(blocks, block->track.owner < owner);
    blocks.end = FIRST_NOT(blocks, block->track.owner == owner);
    return blocks;
}

TlSeriesBlocks tl_series_blocks(const TlSeries *series, TlSeriesTrack track, TlRange range)
{
    TlSeriesBlocks blocks = all_blocks(series);
    blocks.begin = FIRST_NOT(blocks, order_of(block->track) < order_of(track));
    blocks.end = FIRST_NOT(blocks, order_of(block->track) == order_of(track));
    blocks.begin = FIRST_NOT(blocks, block->latest_so_far < range.begin);
    blocks.end = FIRST_NOT(blocks, block->earliest_from_here < range.end);
    return blocks;
}

gboolean tl_series_read(const TlSeries *series, const TlSeriesBlock *block, TlSeriesBytes *bytes)
{
    bytes->size = block->extent.size;
    bytes->position = 0;
    return tl_store_file_read_among(series->file, block->extent, bytes->bytes);
}
