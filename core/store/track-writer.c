#include "store/track-writer.h"

#include "store/packing.h"

/* A partition's runs double in size, so that a small trace has a small store. */
enum { FIRST_RUN_BYTES = 4 << 10, LONGEST_RUN_BYTES = 256 << 10 };
G_STATIC_ASSERT((int)FIRST_RUN_BYTES >= (int)TL_PACKED_ROOM);

typedef struct {
    guint8 *bytes; /* not yet handed to the output */
    gsize size;
    guint64 offset; /* of @bytes */
    gsize room;     /* left in the run after @bytes */
    gsize run_bytes;
} Partition;

struct TlTrackWriter {
    TlStoreFile *file;
    TlWriter *output;
    Partition partitions[2 * TL_PARTITIONS];
};

TlTrackWriter *tl_track_writer_new(TlStoreFile *file, TlWriter *output)
{
    return g_memdup2(&(TlTrackWriter){.file = file, .output = output}, sizeof(TlTrackWriter));
}

void tl_track_writer_free(TlTrackWriter *writer)
{
    for (guint i = 0; i < G_N_ELEMENTS(writer->partitions); i++)
        g_free(writer->partitions[i].bytes);
    g_free(writer);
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
    for (guint i = 0; i < G_N_ELEMENTS(writer->partitions); i++)
        flush_partition(writer, &writer->partitions[i]);
}

static TlExtent write_changes(TlTrackWriter *writer, Partition *partition, const TlChange *changes,
                              guint32 count)
{
    guint8 packed[TL_PACKED_ROOM];
    gsize size = tl_changes_pack(changes, count, packed);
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
    return extent;
}

/* Snapshots may hold the old memory, so it is never resized or reused. */
static gpointer replace(gpointer old, gsize size, gconstpointer content, gsize content_size)
{
    gpointer fresh = g_atomic_rc_box_alloc(size);
    if (content_size)
        memcpy(fresh, content, content_size);
    if (old)
        g_atomic_rc_box_release(old);
    return fresh;
}

/* By how many an index of @n_blocks must grow to take another, or 0. The indexes are most of a
 * large trace's memory, so they grow by a quarter at most. */
static guint32 growth_at(guint32 n_blocks)
{
    guint32 step = 1U << (MAX(g_bit_storage(n_blocks), 3) - 3);
    return n_blocks % step == 0 ? step : 0;
}

/* Makes a block of the tail's first @count changes, the last of which lasts until @end. */
static void seal(TlTrack *track, TlTrackWriter *writer, guint partition, guint32 count, gint64 end)
{
    const TlChange *changes = track->tail;
    TlTrackBlock block = {.time = changes[0].time,
                          .extent =
                              write_changes(writer, &writer->partitions[partition], changes, count),
                          .bytes_before = tl_track_stored_size(track),
                          .before = track->before_tail};
    TlTotals totals = track->before_tail;
    for (guint32 i = 0; i < count; i++) {
        tl_totals_add(&totals, &changes[i], i + 1 < count ? changes[i + 1].time : end);
        block.lanes |= (guint64)tl_state_is_on_cpu(changes[i].state) << MIN(changes[i].lane, 63);
    }
    track->before_tail = totals;
    gsize used = track->n_blocks * sizeof block;
    guint32 growth = growth_at(track->n_blocks);
    if (growth)
        track->blocks = replace(track->blocks, used + growth * sizeof block, track->blocks, used);
    track->blocks[track->n_blocks++] = block;
    track->n_tail -= count;
    track->tail = replace(track->tail, TL_TAIL_SMALL * sizeof *changes, changes + count,
                          track->n_tail * sizeof *changes);
}

void tl_track_make_room(TlTrack *track, TlTrackWriter *writer, guint partition, gint64 time)
{
    guint32 count = track->n_tail;
    if (count == TL_TRACK_BLOCK) {
        seal(track, writer, partition, count, time);
        return;
    }
    gsize room = count == 0               ? TL_TAIL_SMALL
                 : count == TL_TAIL_SMALL ? TL_TAIL_MEDIUM
                                          : TL_TRACK_BLOCK;
    track->tail =
        replace(track->tail, room * sizeof(TlChange), track->tail, count * sizeof(TlChange));
}

void tl_track_flush_tail(TlTrack *track, TlTrackWriter *writer, guint partition)
{
    if (track->n_tail > TL_TAIL_MEDIUM)
        seal(track, writer, partition, track->n_tail - 1, tl_track_last_time(track));
}
