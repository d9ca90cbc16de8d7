#include "store/gather.h"

#include "base/error.h"
#include "base/io.h"
#include "base/progress.h"
#include "store/packing.h"
#include "store/track-writer.h"

#include <glib/gi18n.h>

enum { FEWEST_PIECES = 4, WORTHY_PIECE_BLOCKS = 8 };
enum { READ_BYTES = 256 << 10, PREFETCH_BYTES = 64 << 10 };
/* To copy this much from the page cache costs as much as another call. */
enum { CHEAP_COPY_BYTES = 2 << 10 };

typedef struct {
    TlExtent from;
    guint32 to; /* in the window */
} Move;

typedef struct {
    TlStoreFile *store, *copy;
    GCancellable *cancellable;
    GArray *extents; /* of one track's blocks */

    /* The window is the part of the copy that is being put together. */
    GArray *moves;
    guint32 size, full_size;
    guint64 offset;
} Gathering;

static void list_blocks(TlStoreFile *file, const TlParts *parts, GArray *extents)
{
    for (guint32 i = 0; i < parts->count; i++)
        if (tl_part_is_page(parts, i)) {
            TlPage page;
            TlParts opened = tl_page_open(parts, i, file, &page);
            list_blocks(file, &opened, extents);
        } else {
            g_array_append_vals(extents, &parts->all[i].extent, 1);
        }
}

static gboolean are_scattered(const GArray *extents)
{
    guint32 pieces = 1;
    for (guint32 i = 1; i < extents->len; i++)
        pieces +=
            !tl_extent_follows(*TL_AT(extents, TlExtent, i - 1), *TL_AT(extents, TlExtent, i));
    return pieces >= FEWEST_PIECES && pieces > extents->len / WORTHY_PIECE_BLOCKS;
}

static int compare_moves(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Move *)a)->from.offset, ((const Move *)b)->from.offset);
}

/* The bytes to read for the move at *@next, and for those after it that come cheaply with it. */
static TlExtent take_span(const GArray *moves, guint *next)
{
    TlExtent span = TL_AT(moves, Move, (*next)++)->from;
    for (; *next < moves->len; ++*next) {
        TlExtent from = TL_AT(moves, Move, *next)->from;
        if (from.offset - span.offset - span.size > CHEAP_COPY_BYTES ||
            from.offset + from.size - span.offset > READ_BYTES)
            break;
        span.size = (guint32)(from.offset + from.size - span.offset);
    }
    return span;
}

/* In large requests, whose other blocks the next windows will want. */
static void prefetch_moves(const Gathering *gathering)
{
    guint64 begin = 0, end = 0;
    TL_FOREACH (Move, move, gathering->moves) {
        guint64 offset = move->from.offset / PREFETCH_BYTES * PREFETCH_BYTES;
        if (offset > end || end - begin >= READ_BYTES) {
            tl_store_file_prefetch(gathering->store, begin, end - begin);
            begin = MAX(offset, end);
        }
        end = offset + PREFETCH_BYTES;
    }
    tl_store_file_prefetch(gathering->store, begin, end - begin);
}

/* The blocks' checksums stay in the index, and are checked when the copy is read. */
static gboolean write_window(Gathering *gathering, GError **error)
{
    GArray *moves = gathering->moves;
    if (g_cancellable_set_error_if_cancelled(gathering->cancellable, error))
        return FALSE;
    g_array_sort(moves, compare_moves);
    prefetch_moves(gathering);
    g_autofree guint8 *in = g_malloc(READ_BYTES), *out = g_malloc(gathering->size);
    for (guint next = 0, i = 0; next < moves->len;) {
        TlExtent span = take_span(moves, &next);
        if (tl_read_at(tl_store_file_descriptor(gathering->store), in, span.size, span.offset) !=
            (gssize)span.size)
            return tl_fail(error, TL_ERROR_STORE, _("what was written cannot be read back"));
        for (; i < next; i++) {
            const Move *move = TL_AT(moves, Move, i);
            memcpy(out + move->to, in + (move->from.offset - span.offset), move->from.size);
        }
    }
    if (!tl_store_file_write(gathering->copy, out, gathering->size, gathering->offset, error))
        return FALSE;
    /* Else gigabytes would go to the disk at once, and the reads of frames wait behind them. */
    tl_store_file_start_saving(gathering->copy, gathering->offset, gathering->size);
    g_array_set_size(moves, 0);
    gathering->offset += gathering->size;
    gathering->size = 0;
    return TRUE;
}

static gboolean gather_track(Gathering *gathering, const TlTrack *track, guint64 *offset,
                             GError **error)
{
    TlParts top = tl_track_top(track);
    list_blocks(gathering->store, &top, g_array_set_size(gathering->extents, 0));
    *offset = TL_NOT_GATHERED;
    if (!are_scattered(gathering->extents))
        return TRUE;
    *offset = gathering->offset + gathering->size;
    TL_FOREACH (TlExtent, block, gathering->extents) {
        if (block->size > TL_PACKED_BYTES) /* only in a damaged index */
            continue;
        if (gathering->size >= gathering->full_size && !write_window(gathering, error))
            return FALSE;
        TL_APPEND(gathering->moves, Move, .from = *block, .to = gathering->size);
        gathering->size += block->size;
        tl_store_file_claim(gathering->copy, block->size);
    }
    return TRUE;
}

GArray *tl_gather_tracks(const TlTrace *trace, TlStoreFile *copy, guint32 window_bytes,
                         GCancellable *cancellable, GError **error)
{
    guint32 n_threads = trace->threads->len, n_tracks = n_threads + trace->tracks->len, done = 0;
    g_autoptr(GArray) offsets = g_array_set_size(TL_ARRAY_NEW(guint64), n_tracks),
                      extents = TL_ARRAY_NEW(TlExtent), moves = TL_ARRAY_NEW(Move);
    Gathering gathering = {.store = trace->file,
                           .copy = copy,
                           .cancellable = cancellable,
                           .extents = extents,
                           .moves = moves,
                           .full_size = window_bytes,
                           .offset = tl_store_file_claim(copy, 0)};
    /* A partition at a time, since its tracks' blocks lie together. */
    for (guint partition = 0; partition < 2 * TL_PARTITIONS; partition++)
        for (guint32 i = 0; i < n_tracks; i++) {
            gboolean is_thread = i < n_threads;
            if (partition !=
                (is_thread ? tl_partition_of_thread(i) : tl_partition_of_lane(i - n_threads)))
                continue;
            const TlTrack *track = is_thread ? &tl_trace_thread(trace, i)->track
                                             : TL_AT(trace->tracks, TlTrack, i - n_threads);
            if (!gather_track(&gathering, track, TL_AT(offsets, guint64, i), error))
                return NULL;
            tl_progress_report(cancellable, (double)++done / n_tracks);
        }
    return write_window(&gathering, error) ? g_steal_pointer(&offsets) : NULL;
}
