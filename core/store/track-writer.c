#include "store/track-writer.h"

#include "base/prefetch.h"
#include "store/packing.h"

/* A partition's runs double in size, so that a small trace has a small store. */
enum { FIRST_RUN_BYTES = 4 << 10, LONGEST_RUN_BYTES = 256 << 10 };
G_STATIC_ASSERT((int)FIRST_RUN_BYTES >= MAX((int)TL_PACKED_ROOM, (int)TL_PAGE_ROOM));

/* The budget of all threads' indexes. It holds some ten million changes, so most traces have no
 * pages. The CPUs have one of their own, lest thousands of threads crowd them out. */
enum { DEFAULT_PARTS_IN_MEMORY = 96 << 10, CPUS_SHARE_DIVISOR = 2 };

/* A tail starts small, since most threads have few changes. One that has filled a block stays
 * large. If a snapshot keeps that one, the next starts at half, since one may keep it too. */
enum { SMALL_TAIL = 4, TAIL_GROWTH = 4 };

typedef struct {
    guint8 *bytes; /* not yet handed to the output */
    gsize size;
    guint64 offset; /* of @bytes */
    gsize room;     /* left in the run after @bytes */
    gsize run_bytes;
} Partition;

/* The threads' tracks, or the CPUs'. */
typedef struct {
    Partition blocks[TL_PARTITIONS], pages[TL_PARTITIONS];
    guint64 n_parts, max_parts; /* in memory */
} Kind;

struct TlTrackWriter {
    TlStoreFile *file;
    TlWriter *output;
    Kind kinds[2];
};

TlTrackWriter *tl_track_writer_new(TlStoreFile *file, TlWriter *output, guint32 parts_in_memory)
{
    TlTrackWriter *writer = g_new0(TlTrackWriter, 1);
    writer->file = file;
    writer->output = output;
    writer->kinds[0].max_parts = parts_in_memory ?: DEFAULT_PARTS_IN_MEMORY;
    writer->kinds[1].max_parts = writer->kinds[0].max_parts / CPUS_SHARE_DIVISOR;
    return writer;
}

static Kind *kind_of(TlTrackWriter *writer, guint partition)
{
    return &writer->kinds[partition / TL_PARTITIONS];
}

/* What is left of the run stays for the next blocks. */
static void flush_partition(TlTrackWriter *writer, Partition *partition)
{
    if (partition->size == 0)
        return;
    tl_writer_add_bytes(writer->output, g_steal_pointer(&partition->bytes), partition->size,
                        partition->offset);
    partition->offset += partition->size;
    partition->size = 0;
}

void tl_track_writer_flush(TlTrackWriter *writer)
{
    for (Kind *kind = writer->kinds; kind < writer->kinds + G_N_ELEMENTS(writer->kinds); kind++) {
        for (guint i = 0; i < TL_PARTITIONS; i++) {
            flush_partition(writer, &kind->blocks[i]);
            flush_partition(writer, &kind->pages[i]);
        }
    }
}

void tl_track_writer_free(TlTrackWriter *writer)
{
    tl_track_writer_flush(writer);
    g_free(writer);
}

static TlExtent write_packed(TlTrackWriter *writer, Partition *partition, const guint8 *packed,
                             gsize size)
{
    if (size > partition->room) {
        flush_partition(writer, partition);
        partition->room = partition->run_bytes =
            CLAMP(partition->run_bytes * 2, FIRST_RUN_BYTES, LONGEST_RUN_BYTES);
        partition->offset = tl_store_file_claim(writer->file, partition->room);
    }
    if (!partition->bytes)
        partition->bytes = g_malloc(partition->room);
    TlExtent extent = tl_extent_of(partition->offset + partition->size, packed, size);
    memcpy(partition->bytes + partition->size, packed, size);
    partition->size += size;
    partition->room -= size;
    /* The next block's place, which another core has read last. */
    tl_prefetch_all(partition->bytes + partition->size, size);
    return extent;
}

/* Snapshots may hold the old memory, so it is never resized. */
static gpointer replace(gpointer old, gsize size, gconstpointer content, gsize content_size)
{
    gpointer fresh = g_atomic_rc_box_alloc(size);
    if (content_size)
        memcpy(fresh, content, content_size);
    if (old)
        g_atomic_rc_box_release(old);
    return fresh;
}

/* The bytes that are allocated for @n_parts: a quarter more at most, or three parts. Snapshots keep
 * what has been outgrown, so the partitions take turns, lest busy threads all grow at once. */
static gsize room_for(guint32 n_parts, guint partition)
{
    enum { FEW = 2, LEAST_STEP = 4 };
    guint32 lead = partition % LEAST_STEP;
    guint32 step = n_parts <= FEW ? 1 : MAX((1U << g_bit_storage(n_parts + lead)) / 8, LEAST_STEP);
    return (gsize)((n_parts + lead + step - 1) / step * step - lead) * sizeof(TlTrackPart);
}

/* Writes in pages the last parts of a track, which have @blocks_each and fill whole pages. */
static void write_pages(TlTrack *track, TlTrackWriter *writer, guint partition, guint32 blocks_each)
{
    Kind *kind = kind_of(writer, partition);
    /* A CPU's pages are read one after the other; those of threads, at one instant. */
    Partition *pages = &kind->pages[partition < TL_PARTITIONS ? 0 : partition - TL_PARTITIONS];
    guint32 n_old = track->n_parts, first = n_old - 1;
    const TlTrackPart *old = track->parts;
    while (first > 0 && old[first].first_block - old[first - 1].first_block == blocks_each)
        first--;
    track->n_parts = first + (n_old - first) / TL_TRACK_PAGE;
    kind->n_parts -= n_old - track->n_parts;
    TlTrackPart *parts = g_atomic_rc_box_alloc(room_for(track->n_parts, partition));
    memcpy(parts, old, first * sizeof *parts);
    for (guint32 i = first; i < track->n_parts; i++) {
        const TlTrackPart *paged = &old[first + (i - first) * TL_TRACK_PAGE];
        guint8 packed[TL_PAGE_ROOM];
        parts[i] = paged[0];
        parts[i].extent = write_packed(writer, pages, packed, tl_page_pack(paged, packed));
        for (guint k = 1; k < TL_TRACK_PAGE; k++)
            parts[i].lanes |= paged[k].lanes;
    }
    g_atomic_rc_box_release(track->parts);
    track->parts = parts;
}

/* The smallest parts go to the store first, so that a search reads as few pages as may be. */
static void add_block(TlTrack *track, TlTrackWriter *writer, guint partition,
                      const TlTrackPart *block)
{
    Kind *kind = kind_of(writer, partition);
    gsize used = track->n_parts * sizeof *block;
    if (used == room_for(track->n_parts, partition))
        track->parts =
            replace(track->parts, room_for(track->n_parts + 1, partition), track->parts, used);
    track->parts[track->n_parts++] = *block;
    track->n_blocks++;
    track->n_bytes += block->extent.size;
    kind->n_parts++;
    for (guint32 each = 1;
         kind->n_parts > kind->max_parts && track->n_blocks / each % TL_TRACK_PAGE == 0;
         each *= TL_TRACK_PAGE)
        write_pages(track, writer, partition, each);
}

static void resize_tail(TlTrack *track, guint32 first_kept, guint32 room)
{
    track->n_tail -= first_kept;
    track->tail_room = room;
    track->has_lent_tail = FALSE;
    track->tail =
        replace(track->tail, room * sizeof(TlChange),
                track->n_tail ? &track->tail[first_kept] : NULL, track->n_tail * sizeof(TlChange));
}

/* Returns the block's lanes. */
static guint64 add_to_totals(TlTotals *totals, const TlChange *changes, guint32 count, gint64 end)
{
    /* Flag 1 << N is counted in byte N of one number. */
    static const guint32 counted[] = {0, 0x1, 0x100, 0x101, 0x10000, 0x10001, 0x10100, 0x10101};
    G_STATIC_ASSERT(G_N_ELEMENTS(counted) == 1 << TL_COUNT_KINDS && TL_TRACK_BLOCK <= G_MAXUINT8);
    guint32 counts = 0;
    guint64 lanes = 0;
    for (guint32 i = count; i > 0; end = changes[--i].time) {
        const TlChange *change = &changes[i - 1];
        totals->ns[change->state] += end - change->time;
        counts += counted[change->flags % G_N_ELEMENTS(counted)];
        lanes |= (guint64)tl_state_is_on_cpu(change->state) << MIN(change->lane, 63);
    }
    for (guint kind = 0; kind < TL_COUNT_KINDS; kind++)
        totals->counts[kind] += counts >> 8 * kind & G_MAXUINT8;
    return lanes;
}

/* Makes a block of the tail's first @count changes, the last of which lasts until @end. */
static void seal(TlTrack *track, TlTrackWriter *writer, guint partition, guint32 count, gint64 end)
{
    const TlChange *changes = track->tail;
    Kind *kind = kind_of(writer, partition);
    guint8 packed[TL_PACKED_ROOM];
    TlTrackPart block = {.time = changes[0].time,
                         .extent = write_packed(writer, &kind->blocks[partition % TL_PARTITIONS],
                                                packed, tl_changes_pack(changes, count, packed)),
                         .bytes_before = track->n_bytes,
                         .before = track->before_tail,
                         .first_block = track->n_blocks};
    block.lanes = add_to_totals(&track->before_tail, changes, count, end);
    add_block(track, writer, partition, &block);
}

void tl_track_make_room(TlTrack *track, TlTrackWriter *writer, guint partition, gint64 time)
{
    guint32 count = track->n_tail;
    if (count)
        tl_prefetch_all(track->tail, count * sizeof(TlChange));
    if (count < TL_TRACK_BLOCK) {
        resize_tail(track, 0, count ? MIN(count * TAIL_GROWTH, TL_TRACK_BLOCK) : SMALL_TAIL);
        return;
    }
    seal(track, writer, partition, count, time);
    if (track->has_lent_tail)
        resize_tail(track, count, TL_TRACK_BLOCK / 2);
    else
        track->n_tail = 0;
}

void tl_track_flush_tail(TlTrack *track, TlTrackWriter *writer, guint partition)
{
    guint32 count = track->n_tail;
    if (count > SMALL_TAIL * TAIL_GROWTH) {
        /* With the one before its last, the totals of a whole life need no block. */
        guint32 sealed = count - 2;
        seal(track, writer, partition, sealed, track->tail[sealed].time);
        resize_tail(track, sealed, SMALL_TAIL);
    } else if (track->tail_room > SMALL_TAIL * TAIL_GROWTH) {
        resize_tail(track, 0, SMALL_TAIL * TAIL_GROWTH);
    }
}
