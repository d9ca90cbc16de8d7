#include "series/writer.h"

#include "base/prefetch.h"

/* With very many tracks, blocks are written before they are full. */
enum { MAX_PENDING_RECORDS = 1 << 20, MAX_PENDING_TRACKS = 1 << 17 };
enum { RECENT_TRACKS = 1 << 15, QUEUED_RECORDS = 128 };

typedef struct {
    TlSeriesTrack track;
    guint32 count, room;
    guint8 *records;
} Pending;

struct TlSeriesWriter {
    TlStoreFile *file;
    gsize record_size;
    TlSeriesPacker pack;
    GHashTable *pending;
    Pending *recent[RECENT_TRACKS]; /* by hash: saves most searches of @pending */
    guint n_pending;
    /* Records are sorted into their tracks many at a time, so that the waits for memory overlap. */
    TlSeriesTrack queued_tracks[QUEUED_RECORDS];
    guint8 *queued_records;
    guint n_queued;
    GArray *blocks;
    GError *error;
};

static guint hash_track(gconstpointer data)
{
    const TlSeriesTrack *track = data;
    return track->owner * 2654435761U + track->level;
}

static gboolean tracks_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(TlSeriesTrack)) == 0;
}

static void free_pending(gpointer data)
{
    g_free(((Pending *)data)->records);
    g_free(data);
}

TlSeriesWriter *tl_series_writer_new(TlStoreFile *file, gsize record_size, TlSeriesPacker pack)
{
    TlSeriesWriter *writer = g_new(TlSeriesWriter, 1);
    *writer = (TlSeriesWriter){
        .file = tl_store_file_ref(file),
        .record_size = record_size,
        .pack = pack,
        .pending = g_hash_table_new_full(hash_track, tracks_equal, free_pending, NULL),
        .queued_records = g_malloc_n(QUEUED_RECORDS, record_size),
        .blocks = TL_ARRAY_NEW(TlSeriesBlock),
    };
    return writer;
}

void tl_series_writer_free(TlSeriesWriter *writer)
{
    tl_store_file_unref(writer->file);
    g_hash_table_unref(writer->pending);
    g_free(writer->queued_records);
    g_array_unref(writer->blocks);
    g_clear_error(&writer->error);
    g_free(writer);
}

static void write_block(TlSeriesWriter *writer, Pending *pending)
{
    TlSeriesBlock block = {.track = pending->track, .count = pending->count};
    if (block.count == 0)
        return;
    tl_prefetch_all(pending->records, block.count * writer->record_size);
    TlSeriesBytes bytes;
    bytes.size = 0;
    writer->pack(pending->records, block.count, &bytes, &block);
    block.extent =
        tl_extent_of(tl_store_file_claim(writer->file, bytes.size), bytes.bytes, bytes.size);
    if (!writer->error && tl_store_file_write(writer->file, bytes.bytes, bytes.size,
                                              block.extent.offset, &writer->error))
        g_array_append_val(writer->blocks, block);
    writer->n_pending -= block.count;
    pending->count = 0;
}

static void write_all_pending(TlSeriesWriter *writer)
{
    GHashTableIter tracks;
    gpointer pending;
    g_hash_table_iter_init(&tracks, writer->pending);
    while (g_hash_table_iter_next(&tracks, &pending, NULL))
        write_block(writer, pending);
    g_hash_table_remove_all(writer->pending);
    memset(writer->recent, 0, sizeof writer->recent);
}

static Pending **recent_of(TlSeriesWriter *writer, TlSeriesTrack track)
{
    return &writer->recent[hash_track(&track) % RECENT_TRACKS];
}

static Pending *find_pending(TlSeriesWriter *writer, TlSeriesTrack track)
{
    Pending **recent = recent_of(writer, track);
    if (!*recent || !tracks_equal(&(*recent)->track, &track))
        *recent = g_hash_table_lookup(writer->pending, &track);
    if (!*recent) {
        *recent = g_memdup2(
            &(Pending){.track = track, .room = 1, .records = g_malloc(writer->record_size)},
            sizeof(Pending));
        g_hash_table_add(writer->pending, *recent);
    }
    return *recent;
}

static void empty_queue(TlSeriesWriter *writer)
{
    const gsize size = writer->record_size;
    const guint count = writer->n_queued;
    Pending *places[QUEUED_RECORDS];
    for (guint i = 0; i < count; i++)
        tl_prefetch(*recent_of(writer, writer->queued_tracks[i]));
    for (guint i = 0; i < count; i++) {
        Pending *pending = places[i] = find_pending(writer, writer->queued_tracks[i]);
        tl_prefetch_all(pending->records + pending->count * size, size);
    }
    writer->n_pending += count;
    for (guint i = 0; i < count; i++) {
        Pending *pending = places[i];
        if (pending->count == pending->room) {
            pending->room *= 2;
            pending->records = g_realloc_n(pending->records, pending->room, size);
        }
        memcpy(pending->records + pending->count++ * size, writer->queued_records + i * size, size);
        if (pending->count == TL_SERIES_BLOCK)
            write_block(writer, pending);
    }
    writer->n_queued = 0;
    if (writer->n_pending > MAX_PENDING_RECORDS ||
        g_hash_table_size(writer->pending) > MAX_PENDING_TRACKS)
        write_all_pending(writer);
}

void tl_series_writer_add(TlSeriesWriter *writer, TlSeriesTrack track, const void *record)
{
    tl_prefetch(recent_of(writer, track));
    memcpy(writer->queued_records + writer->n_queued * writer->record_size, record,
           writer->record_size);
    writer->queued_tracks[writer->n_queued++] = track;
    if (writer->n_queued == QUEUED_RECORDS)
        empty_queue(writer);
}

static int compare_tracks(gconstpointer first, gconstpointer second)
{
    const TlSeriesBlock *a = first, *b = second;
    return a->track.owner != b->track.owner ? TL_COMPARE(a->track.owner, b->track.owner)
                                            : TL_COMPARE(a->track.level, b->track.level);
}

GArray *tl_series_writer_finish(TlSeriesWriter *writer, GError **error)
{
    empty_queue(writer);
    write_all_pending(writer);
    if (writer->error) {
        g_propagate_error(error, g_error_copy(writer->error));
        return NULL;
    }
    g_array_sort(writer->blocks, compare_tracks); /* which is stable */
    TlSeriesBlock *blocks = (void *)writer->blocks->data;
    guint count = writer->blocks->len;
    for (guint i = 0; i < count; i++) {
        blocks[i].latest_so_far = blocks[i].when.end;
        if (i > 0 && compare_tracks(&blocks[i - 1], &blocks[i]) == 0)
            blocks[i].latest_so_far = MAX(blocks[i].when.end, blocks[i - 1].latest_so_far);
    }
    for (guint i = count; i-- > 0;) {
        blocks[i].earliest_from_here = blocks[i].when.begin;
        if (i + 1 < count && compare_tracks(&blocks[i], &blocks[i + 1]) == 0)
            blocks[i].earliest_from_here =
                MIN(blocks[i].when.begin, blocks[i + 1].earliest_from_here);
    }
    return g_array_ref(writer->blocks);
}

gboolean tl_series_writer_read_back(TlSeriesWriter *writer, TlSeries *series, GError **error)
{
    g_autoptr(GArray) index = tl_series_writer_finish(writer, error);
    *series = (TlSeries){.file = writer->file, .blocks = writer->blocks};
    return index != NULL;
}
