#include "series/writer.h"

/* With very many tracks, blocks are written before they are full. */
enum { MAX_PENDING_RECORDS = 1 << 20, MAX_PENDING_TRACKS = 1 << 17 };

typedef struct {
    TlSeriesTrack track;
    GArray *records;
} Pending;

struct TlSeriesWriter {
    TlStoreFile *file;
    gsize record_size;
    TlSeriesPacker pack;
    GHashTable *pending;
    guint n_pending;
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
    g_array_unref(((Pending *)data)->records);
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
        .blocks = TL_ARRAY_NEW(TlSeriesBlock),
    };
    return writer;
}

void tl_series_writer_free(TlSeriesWriter *writer)
{
    tl_store_file_unref(writer->file);
    g_hash_table_unref(writer->pending);
    g_array_unref(writer->blocks);
    g_clear_error(&writer->error);
    g_free(writer);
}

static void write_block(TlSeriesWriter *writer, Pending *pending)
{
    TlSeriesBlock block = {.track = pending->track, .count = pending->records->len};
    if (block.count == 0)
        return;
    TlSeriesBytes bytes;
    bytes.size = 0;
    writer->pack(pending->records->data, block.count, &bytes, &block);
    block.extent =
        tl_extent_of(tl_store_file_claim(writer->file, bytes.size), bytes.bytes, bytes.size);
    if (!writer->error && tl_store_file_write(writer->file, bytes.bytes, bytes.size,
                                              block.extent.offset, &writer->error))
        g_array_append_val(writer->blocks, block);
    writer->n_pending -= block.count;
    g_array_set_size(pending->records, 0);
}

static void write_all_pending(TlSeriesWriter *writer)
{
    GHashTableIter tracks;
    gpointer pending;
    g_hash_table_iter_init(&tracks, writer->pending);
    while (g_hash_table_iter_next(&tracks, &pending, NULL))
        write_block(writer, pending);
    g_hash_table_remove_all(writer->pending);
}

void tl_series_writer_add(TlSeriesWriter *writer, TlSeriesTrack track, const void *record)
{
    Pending *pending = g_hash_table_lookup(writer->pending, &track);
    if (!pending) {
        pending = g_new(Pending, 1);
        *pending = (Pending){.track = track,
                             .records = g_array_new(FALSE, FALSE, (guint)writer->record_size)};
        g_hash_table_add(writer->pending, pending);
    }
    g_array_append_vals(pending->records, record, 1);
    writer->n_pending++;
    if (pending->records->len == TL_SERIES_BLOCK)
        write_block(writer, pending);
    if (writer->n_pending > MAX_PENDING_RECORDS ||
        g_hash_table_size(writer->pending) > MAX_PENDING_TRACKS)
        write_all_pending(writer);
}

static int compare_tracks(gconstpointer first, gconstpointer second)
{
    const TlSeriesBlock *a = first, *b = second;
    return a->track.owner != b->track.owner ? TL_COMPARE(a->track.owner, b->track.owner)
                                            : TL_COMPARE(a->track.level, b->track.level);
}

GArray *tl_series_writer_finish(TlSeriesWriter *writer, GError **error)
{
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
