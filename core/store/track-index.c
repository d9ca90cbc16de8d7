#include "store/track-index.h"

#include "base/io.h"
#include "base/limits.h"
#include "store/packing.h"

/* A page is each part's difference from the one before, word by word, and squeezed. */
typedef guint64 Word __attribute__((may_alias));
enum { PART_WORDS = sizeof(TlTrackPart) / sizeof(Word), PAGE_WORDS = TL_TRACK_PAGE * PART_WORDS };
G_STATIC_ASSERT(sizeof(TlTrackPart) % sizeof(Word) == 0);

TlParts tl_track_top(const TlTrack *track)
{
    return (TlParts){.all = track->parts,
                     .count = track->n_parts,
                     .after = {.time = track->n_tail ? track->tail[0].time : TL_MAX_TIME,
                               .bytes_before = track->n_bytes,
                               .before = track->before_tail,
                               .first_block = track->n_blocks}};
}

static inline gboolean begins_by(const TlTrackPart *part, gboolean is_time, gint64 key)
{
    return (is_time ? part->time : part->first_block) <= key;
}

/* @key is a time, or else the number of a block. */
static inline guint32 search(const TlParts *parts, gboolean is_time, gint64 key)
{
    if (begins_by(&parts->after, is_time, key))
        return parts->count;
    guint32 low = 0, high = parts->count;
    while (high - low > 1) {
        guint32 middle = (low + high) / 2;
        if (begins_by(&parts->all[middle], is_time, key))
            low = middle;
        else
            high = middle;
    }
    return low;
}

guint32 tl_parts_find(const TlParts *parts, gint64 time)
{
    return search(parts, TRUE, time);
}

static gboolean totals_fit(const TlTotals *totals, gint64 span)
{
    /* A negative number has the top bit, and so has a sum of others before it can wrap. */
    guint64 sum = 0, all_bits = 0;
#pragma GCC unroll 16
    for (guint state = 0; state < TL_STATE_COUNT; state++) {
        sum += (guint64)totals->ns[state];
        all_bits |= sum | (guint64)totals->ns[state];
    }
    return all_bits <= G_MAXINT64 && (gint64)sum <= span;
}

static gboolean fills_pages(guint32 n_blocks)
{
    while (n_blocks > 1 && n_blocks % TL_TRACK_PAGE == 0)
        n_blocks /= TL_TRACK_PAGE;
    return n_blocks == 1;
}

gboolean tl_parts_are_sound(const TlParts *parts)
{
    gint64 last = -TL_MAX_TIME;
    for (guint32 i = 0; i <= parts->count; i++) {
        const TlTrackPart *part = tl_part(parts, i);
        if (part->time < last || part->time > TL_MAX_TIME ||
            !totals_fit(&part->before, part->time + TL_MAX_TIME) ||
            (i < parts->count && (part->first_block >= parts->after.first_block ||
                                  !fills_pages(tl_part_count_blocks(parts, i)))))
            return FALSE;
        last = part->time;
    }
    return TRUE;
}

gsize tl_page_pack(const TlTrackPart *parts, guint8 bytes[TL_PAGE_ROOM])
{
    TlPage page;
    const Word *words = (const Word *)parts;
    Word *differences = (Word *)page.parts;
    for (guint i = 0; i < PAGE_WORDS; i++)
        differences[i] = words[i] - (i < PART_WORDS ? 0 : words[i - PART_WORDS]);
    return tl_squeeze((const guint8 *)&page, sizeof page.parts, bytes, tl_best_vectors());
}

static gboolean unpack_page(const guint8 *packed, gsize size, TlPage *page)
{
    if (!tl_unsqueeze(packed, size, (guint8 *)page, sizeof page->parts, tl_best_vectors()))
        return FALSE;
    Word *words = (Word *)page->parts;
    for (guint i = PART_WORDS; i < PAGE_WORDS; i++)
        words[i] += words[i - PART_WORDS];
    return TRUE;
}

/* @packed is NULL if it could not be read. */
static TlParts open_packed(const TlParts *parts, guint32 index, TlStoreFile *file,
                           const guint8 *packed, TlPage *page)
{
    TlTrackPart whole = parts->all[index];
    guint32 blocks_each = tl_part_count_blocks(parts, index) / TL_TRACK_PAGE;
    TlParts opened = {
        .all = page->parts, .count = TL_TRACK_PAGE, .after = *tl_part(parts, index + 1)};
    gboolean was_read = packed && unpack_page(packed, whole.extent.size, page);
    /* Whatever was read, a descent must end. */
    for (guint32 i = 0; i < TL_TRACK_PAGE; i++)
        page->parts[i].first_block = whole.first_block + i * blocks_each;
    if (was_read && page->parts[0].time == whole.time && tl_parts_are_sound(&opened))
        return opened;
    tl_store_file_set_damaged(file);
    whole.extent = (TlExtent){0};
    for (guint32 i = 0; i < TL_TRACK_PAGE; i++, whole.first_block += blocks_each)
        page->parts[i] = whole;
    return opened;
}

TlParts tl_page_open(const TlParts *parts, guint32 index, TlStoreFile *file, TlPage *page)
{
    guint8 packed[TL_PAGE_ROOM];
    TlExtent extent = parts->all[index].extent;
    gboolean is_sound = extent.size <= TL_PAGE_ROOM - TL_SQUEEZE_SLACK &&
                        tl_store_file_read_among(file, extent, packed);
    return open_packed(parts, index, file, is_sound ? packed : NULL, page);
}

static inline guint32 descend(const TlTrack *track, TlStoreFile *file, gboolean is_time, gint64 key,
                              TlParts *parts, TlPage *page)
{
    *parts = tl_track_top(track);
    guint32 index;
    while (tl_part_is_page(parts, index = search(parts, is_time, key)))
        *parts = tl_page_open(parts, index, file, page);
    return index;
}

guint32 tl_track_find_time(const TlTrack *track, TlStoreFile *file, gint64 time, TlParts *parts,
                           TlPage *page)
{
    return descend(track, file, TRUE, time, parts, page);
}

guint32 tl_track_find_block(const TlTrack *track, TlStoreFile *file, guint32 block, TlParts *parts,
                            TlPage *page)
{
    return descend(track, file, FALSE, block, parts, page);
}

guint32 tl_parts_count_blocks_within(const TlParts *parts, TlStoreFile *file, TlRange range,
                                     guint32 enough)
{
    guint32 ends[] = {tl_parts_find(parts, range.begin), tl_parts_find(parts, range.end)};
    guint32 count = ends[0] < ends[1] ? tl_part(parts, ends[1])->first_block -
                                            tl_part(parts, ends[0] + 1)->first_block
                                      : 0;
    for (guint i = ends[0] == ends[1]; i < 2 && count < enough; i++) {
        if (!tl_part_is_page(parts, ends[i]))
            continue;
        TlPage page;
        TlParts opened = tl_page_open(parts, ends[i], file, &page);
        count += tl_parts_count_blocks_within(&opened, file, range, enough - count);
    }
    return count;
}

TlExtent tl_block_extent(const TlTrack *track, const TlTrackPart *block, TlBlockReading reading)
{
    TlExtent extent = block->extent;
    if (reading.copy)
        extent.offset = reading.copy_offset + block->bytes_before;
    return extent;
}

/* @packed is NULL if it could not be read. */
static guint32 unpack_block(TlStoreFile *file, const guint8 *packed, gsize size, TlRange when,
                            TlChange changes[TL_TRACK_BLOCK])
{
    guint32 count = packed ? tl_changes_unpack(packed, size, when, changes) : 0;
    if (count)
        return count;
    tl_store_file_set_damaged(file);
    changes[0] = (TlChange){.time = when.begin};
    return 1;
}

guint32 tl_block_read(TlStoreFile *file, TlExtent extent, TlRange when, TlBlockReading reading,
                      TlChange changes[TL_TRACK_BLOCK])
{
    guint8 packed[TL_PACKED_ROOM];
    gboolean sound = extent.size <= TL_PACKED_BYTES &&
                     (reading.fetches_neighbours ? tl_store_file_read_among : tl_store_file_read)(
                         reading.copy ?: file, extent, packed);
    return unpack_block(file, sound ? packed : NULL, extent.size, when, changes);
}

static TlExtent part_extent(const TlTrack *track, const TlParts *parts, guint32 index,
                            TlBlockReading reading)
{
    return tl_part_is_page(parts, index) ? parts->all[index].extent
                                         : tl_block_extent(track, &parts->all[index], reading);
}

/* @packed is NULL if it could not be read. */
static void visit_part(const TlPartVisitor *visitor, TlStoreFile *file, const TlParts *parts,
                       guint32 index, const guint8 *packed)
{
    if (tl_part_is_page(parts, index)) {
        TlPage page;
        TlParts opened = open_packed(parts, index, file, packed, &page);
        visitor->page(visitor->data, &opened);
        return;
    }
    TlChange changes[TL_TRACK_BLOCK];
    TlRange when = tl_part_range(parts, index);
    guint32 count = unpack_block(file, packed, parts->all[index].extent.size, when, changes);
    visitor->block(visitor->data, changes, count, when.end);
}

void tl_parts_visit(const TlTrack *track, TlStoreFile *file, const TlParts *parts, guint32 first,
                    guint32 end, TlBlockReading reading, const TlPartVisitor *visitor)
{
    enum { MOST_BYTES = TL_TRACK_PAGE * TL_PACKED_BYTES };
    guint8 bytes[MOST_BYTES + MAX((int)TL_PACKED_ROOM, (int)TL_PAGE_ROOM)];
    while (first < end) {
        guint64 offset = part_extent(track, parts, first, reading).offset, size = 0;
        gboolean are_pages = tl_part_is_page(parts, first);
        guint32 next = first;
        for (; next < end && tl_part_is_page(parts, next) == are_pages; next++) {
            TlExtent extent = part_extent(track, parts, next, reading);
            if (extent.offset != offset + size || size + extent.size > MOST_BYTES)
                break;
            size += extent.size;
        }
        const TlStoreFile *source = are_pages || !reading.copy ? file : reading.copy;
        gssize got = tl_read_at(tl_store_file_descriptor(source), bytes, size, offset);
        for (next = MAX(next, first + 1); first < next; first++) {
            TlExtent extent = part_extent(track, parts, first, reading);
            const guint8 *packed = bytes + (extent.offset - offset);
            gboolean is_sound = got > 0 && got == (gssize)size && tl_extent_holds(extent, packed);
            visit_part(visitor, file, parts, first, is_sound ? packed : NULL);
        }
    }
}
