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
    /* The rows of every thread ask, and most owners lie past the last that has blocks. */
    if (blocks.begin == blocks.end || blocks.end[-1].track.owner < owner)
        return (TlSeriesBlocks){blocks.end, blocks.end};
    blocks.begin = FIRST_NOT(blocks, block->track.owner < owner);
    if (blocks.begin->track.owner != owner)
        return (TlSeriesBlocks){blocks.begin, blocks.begin};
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

/* FALSE if it is in memory. */
static gboolean prefetch_block(const TlSeries *series, const TlSeriesBlock *block, gboolean is_sure)
{
    if (!is_sure && !tl_store_file_is_only_on_disk(series->file, block->extent.offset))
        return FALSE;
    tl_store_file_prefetch(series->file, block->extent.offset, block->extent.size);
    return TRUE;
}

void tl_series_prefetch(const TlSeries *series, TlSeriesBlocks blocks, double min_ns)
{
    /* Of many blocks in one view, few can be long. */
    enum { MOST_BLOCKS = 1024 };
    if (blocks.begin == blocks.end)
        return;
    prefetch_block(series, blocks.begin, FALSE);
    if (blocks.end - blocks.begin > MOST_BLOCKS)
        return;
    /* The last answers for the others. */
    gboolean is_on_disk = FALSE;
    for (const TlSeriesBlock *block = blocks.end; block-- > blocks.begin + 1;)
        if ((double)tl_range_length(block->when) >= min_ns &&
            !(is_on_disk = prefetch_block(series, block, is_on_disk)))
            return;
}

gboolean tl_series_read(const TlSeries *series, const TlSeriesBlock *block, TlSeriesBytes *bytes)
{
    bytes->size = block->extent.size;
    bytes->position = 0;
    return tl_store_file_read_among(series->file, block->extent, bytes->bytes);
}
