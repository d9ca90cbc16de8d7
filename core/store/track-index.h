/* A track's blocks, and the tree that finds them. Memory holds the top of the tree. When the tracks
 * outgrow their budget, parts are written to the store in pages, each of which is then one part. */
#pragma once

#include "store/file.h"
#include "store/squeeze.h"
#include "store/totals.h"

enum { TL_TRACK_PAGE = 16 };

/* A block, or a page of TL_TRACK_PAGE parts that have equally many blocks. */
typedef struct {
    gint64 time; /* of its first change */
    TlExtent extent;
    guint64 bytes_before; /* the size of the track's earlier blocks */
    guint64 lanes; /* a bit for each lane that the thread ran on; bit 63 is all the higher ones */
    TlTotals before;
    guint32 first_block;
} TlTrackPart;

/* Copies share memory with the original, which only ever appends. Blocks are numbered from 0, and
 * the tail is number n_blocks. */
typedef struct {
    TlChange *tail; /* the changes after the last block; at least one if there are blocks */
    guint32 n_tail;
    guint16 tail_room;
    guint16 has_lent_tail; /* to a copy, so that its memory must not be used again */
    TlTrackPart *parts;
    guint32 n_parts, n_blocks;
    guint64 n_bytes; /* of the blocks */
    TlTotals before_tail;
} TlTrack;

/* Parts that follow each other: the top of the tree, or a page. */
typedef struct {
    const TlTrackPart *all;
    guint32 count;
    TlTrackPart after; /* where the last one ends; of the top, the tail */
} TlParts;

TlParts tl_track_top(const TlTrack *track);

/* @index may be @parts->count. */
static inline const TlTrackPart *tl_part(const TlParts *parts, guint32 index)
{
    return index < parts->count ? &parts->all[index] : &parts->after;
}

static inline TlRange tl_part_range(const TlParts *parts, guint32 index)
{
    return (TlRange){parts->all[index].time, tl_part(parts, index + 1)->time};
}

static inline guint32 tl_part_count_blocks(const TlParts *parts, guint32 index)
{
    return tl_part(parts, index + 1)->first_block - tl_part(parts, index)->first_block;
}

static inline gboolean tl_part_is_page(const TlParts *parts, guint32 index)
{
    return tl_part_count_blocks(parts, index) > 1;
}

/* The last that begins by @time, or else the first. It may be @parts->count. */
guint32 tl_parts_find(const TlParts *parts, gint64 time);
/* Whether they are safe to walk and to subtract. */
gboolean tl_parts_are_sound(const TlParts *parts);

enum { TL_PAGE_ROOM = TL_TRACK_PAGE * sizeof(TlTrackPart) * 9 / 8 + 1 + TL_SQUEEZE_SLACK };

typedef struct {
    TlTrackPart parts[TL_TRACK_PAGE];
    guint8 slack[TL_SQUEEZE_SLACK];
} TlPage;

/* Returns the size of the stored form of TL_TRACK_PAGE @parts. */
gsize tl_page_pack(const TlTrackPart *parts, guint8 bytes[TL_PAGE_ROOM]);
/* Reads the page at @index into @page, in which @parts may lie. If it is damaged, so is each of the
 * parts that this gives. */
TlParts tl_page_open(const TlParts *parts, guint32 index, TlStoreFile *file, TlPage *page);

/* Each makes *@parts those that have a block among them, and returns the block's index in them. */
guint32 tl_track_find_time(const TlTrack *track, TlStoreFile *file, gint64 time, TlParts *parts,
                           TlPage *page);
guint32 tl_track_find_block(const TlTrack *track, TlStoreFile *file, guint32 block, TlParts *parts,
                            TlPage *page);

/* At most the number of blocks that lie within @range, and at most a few less. It opens no more
 * pages once it has found @enough. */
guint32 tl_parts_count_blocks_within(const TlParts *parts, TlStoreFile *file, TlRange range,
                                     guint32 enough);

/* How to read a track's blocks. */
typedef struct {
    TlStoreFile *copy; /* in which they lie in one piece; NULL to read the store */
    guint64 copy_offset;
    TlStoreFile *sketches; /* see track-sketch.h; NULL if it has none */
    guint64 sketches_offset;
    gboolean fetches_neighbours; /* see tl_store_file_read_among() */
} TlBlockReading;

#define TL_READ_WITH_NEIGHBOURS ((TlBlockReading){.fetches_neighbours = TRUE})

TlExtent tl_block_extent(const TlTrack *track, const TlTrackPart *block, TlBlockReading reading);
/* Returns the number of changes. A damaged block has one, to the unknown state. */
guint32 tl_block_read(TlStoreFile *file, TlExtent extent, TlRange when, TlBlockReading reading,
                      TlChange changes[TL_TRACK_BLOCK]);

typedef struct {
    void (*block)(gconstpointer data, const TlChange *changes, guint32 count, gint64 end);
    void (*page)(gconstpointer data, const TlParts *opened);
    gconstpointer data;
} TlPartVisitor;

/* As tl_block_read() or tl_page_open() on the parts from @first up to @end, but with one read for
 * those that lie together, and none for their neighbours. */
void tl_parts_visit(const TlTrack *track, TlStoreFile *file, const TlParts *parts, guint32 first,
                    guint32 end, TlBlockReading reading, const TlPartVisitor *visitor);
