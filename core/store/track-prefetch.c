#include "store/track-prefetch.h"

#include "store/track-sketch.h"

/* Extents that follow each other, and will be one request. */
typedef struct {
    const TlStoreFile *file;
    guint64 start;
    TlExtent latest;
} Request;

static void send_request(const Request *request)
{
    tl_store_file_prefetch(request->file, request->start,
                           request->latest.offset + request->latest.size - request->start);
}

static void add_to_request(Request *request, TlExtent extent)
{
    if (!request->latest.size || !tl_extent_follows(request->latest, extent)) {
        send_request(request);
        request->start = extent.offset;
    }
    request->latest = extent;
}

/* Whether the page at @index is long enough that many of its parts may last @min_ns. */
static gboolean may_have_long_parts(const TlParts *parts, guint32 index, gint64 min_ns)
{
    return tl_range_length(tl_part_range(parts, index)) / (TL_TRACK_PAGE / 2) >= min_ns;
}

/* Whether the blocks of the page at @index can be asked for before the page has come. */
static gboolean has_gathered_blocks(const TlParts *parts, guint32 index, TlBlockReading reading)
{
    return reading.copy && tl_part_count_blocks(parts, index) == TL_TRACK_PAGE;
}

void tl_parts_prefetch(const TlTrack *track, const TlStoreFile *file, const TlParts *parts,
                       TlBlockReading reading, TlRange range, gint64 min_ns)
{
    /* Beyond this, few parts can be long enough, and looking for them costs more than it saves. */
    enum { MAX_PARTS = 2048 };
    guint32 first = tl_parts_find(parts, range.begin);
    guint32 last = tl_parts_find(parts, MAX(range.begin, range.end));
    guint32 step = last - first > MAX_PARTS ? last - first : 1;
    Request blocks = {.file = reading.copy ?: file}, pages = {.file = file},
            sketches = {.file = reading.sketches};
    for (guint32 i = first; i <= last && i < parts->count; i += step) {
        const TlTrackPart *part = &parts->all[i];
        if (tl_range_length(tl_part_range(parts, i)) < min_ns && part->first_block > 0)
            continue;
        if (tl_part_suits_sketches(parts, i, reading, min_ns))
            add_to_request(&sketches, tl_sketches_extent(parts, i, reading));
        if (tl_page_is_sketched(parts, i, reading, min_ns))
            continue;
        TlExtent extent = tl_block_extent(track, part, reading);
        if (tl_part_is_page(parts, i)) {
            add_to_request(&pages, part->extent);
            if (!has_gathered_blocks(parts, i, reading) || !may_have_long_parts(parts, i, min_ns))
                continue;
            extent.size = (guint32)(tl_part(parts, i + 1)->bytes_before - part->bytes_before);
        }
        add_to_request(&blocks, extent);
    }
    send_request(&pages);
    send_request(&sketches);
    send_request(&blocks);
}

void tl_parts_prefetch_behind_pages(const TlTrack *track, TlStoreFile *file, const TlParts *parts,
                                    TlBlockReading reading, TlRange range, gint64 min_ns)
{
    /* Pages come before the blocks, and little of a narrow one is read. */
    for (guint32 i = tl_parts_find(parts, range.begin);
         tl_part_is_page(parts, i) && parts->all[i].time < range.end; i++) {
        if (!may_have_long_parts(parts, i, min_ns) || has_gathered_blocks(parts, i, reading) ||
            tl_page_is_sketched(parts, i, reading, min_ns))
            continue;
        TlPage page;
        TlParts opened = tl_page_open(parts, i, file, &page);
        tl_parts_prefetch(track, file, &opened, reading, range, min_ns);
        tl_parts_prefetch_behind_pages(track, file, &opened, reading, range, min_ns);
    }
}
