#include "store/gather.h"

#include "base/error.h"
#include "base/io.h"
#include "base/parallel.h"
#include "store/track-writer.h"

#include <glib/gi18n.h>

enum { FEWEST_PIECES = 4, WORTHY_PIECE_BLOCKS = 8 };
enum { READ_BYTES = 256 << 10 };

typedef struct {
    TlTrace *trace;
    guint32 window_bytes;
    GCancellable *cancellable;
    guint next_partition;
    GError *errors[2 * TL_PARTITIONS];
} Job;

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

/* Makes @extents those of the track's blocks. */
static void find_blocks(TlStoreFile *file, const TlTrack *track, GArray *extents)
{
    TlParts top = tl_track_top(track);
    list_blocks(file, &top, g_array_set_size(extents, 0));
}

static gboolean are_scattered(const GArray *extents)
{
    guint32 pieces = 1;
    for (guint32 i = 1; i < extents->len; i++)
        pieces +=
            !tl_extent_follows(*TL_AT(extents, TlExtent, i - 1), *TL_AT(extents, TlExtent, i));
    return pieces >= FEWEST_PIECES && pieces > extents->len / WORTHY_PIECE_BLOCKS;
}

static GPtrArray *scattered_tracks(TlTrace *trace, guint partition, GArray *extents)
{
    GPtrArray *tracks = g_ptr_array_new();
    gboolean are_threads = partition < TL_PARTITIONS;
    for (guint32 i = 0; i < (are_threads ? trace->threads : trace->tracks)->len; i++) {
        if ((are_threads ? tl_partition_of_thread(i) : tl_partition_of_lane(i)) != partition)
            continue;
        TlTrack *track =
            are_threads ? &tl_trace_thread(trace, i)->track : TL_AT(trace->tracks, TlTrack, i);
        find_blocks(trace->file, track, extents);
        if (are_scattered(extents))
            g_ptr_array_add(tracks, track);
    }
    return tracks;
}

typedef struct {
    TlExtent from;
    guint32 to; /* in the window */
} Move;

/* The part of the copy that is put together in memory. */
typedef struct {
    GArray *moves;
    guint64 offset;
    guint32 size;
} Window;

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
        if (!tl_extent_follows(span, from) || from.offset + from.size - span.offset > READ_BYTES)
            break;
        span.size = (guint32)(from.offset + from.size - span.offset);
    }
    return span;
}

/* The blocks' checksums stay in the index, and are checked when the copy is read. */
static gboolean write_window(TlStoreFile *file, Window *window, GError **error)
{
    GArray *moves = window->moves;
    g_array_sort(moves, compare_moves);
    for (guint next = 0; next < moves->len;) {
        TlExtent span = take_span(moves, &next);
        tl_store_file_prefetch(file, span.offset, span.size);
    }
    g_autofree guint8 *in = g_malloc(READ_BYTES), *out = g_malloc(window->size);
    for (guint next = 0, i = 0; next < moves->len;) {
        TlExtent span = take_span(moves, &next);
        if (tl_read_at(tl_store_file_descriptor(file), in, span.size, span.offset) !=
            (gssize)span.size)
            return tl_fail(error, TL_ERROR_STORE, _("what was written cannot be read back"));
        for (; i < next; i++) {
            const Move *move = TL_AT(moves, Move, i);
            memcpy(out + move->to, in + (move->from.offset - span.offset), move->from.size);
        }
    }
    gboolean ok = tl_store_file_write(file, out, window->size, window->offset, error);
    *window =
        (Window){.moves = g_array_set_size(moves, 0), .offset = window->offset + window->size};
    return ok;
}

/* A partition at a time, since its tracks' blocks lie together. */
static void gather_partition(const Job *job, guint partition, GError **error)
{
    TlStoreFile *file = job->trace->file;
    g_autoptr(GArray) extents = TL_ARRAY_NEW(TlExtent);
    g_autoptr(GPtrArray) tracks = scattered_tracks(job->trace, partition, extents);
    guint64 size = 0;
    for (guint i = 0; i < tracks->len; i++)
        size += ((const TlTrack *)tracks->pdata[i])->n_bytes;
    g_autoptr(GArray) moves = TL_ARRAY_NEW(Move);
    Window window = {.moves = moves, .offset = tl_store_file_claim(file, size)};
    for (guint i = 0; i < tracks->len; i++) {
        TlTrack *track = tracks->pdata[i];
        track->gathered = window.offset + window.size;
        find_blocks(file, track, extents);
        TL_FOREACH (TlExtent, block, extents) {
            if (window.size >= job->window_bytes &&
                (g_cancellable_set_error_if_cancelled(job->cancellable, error) ||
                 !write_window(file, &window, error)))
                return;
            TL_APPEND(moves, Move, .from = *block, .to = window.size);
            window.size += block->size;
        }
    }
    write_window(file, &window, error);
}

static void gather_partitions(gpointer data)
{
    Job *job = data;
    for (guint partition;
         (partition = tl_take_next(&job->next_partition)) < G_N_ELEMENTS(job->errors);)
        gather_partition(job, partition, &job->errors[partition]);
}

gboolean tl_gather_tracks(TlTrace *trace, guint32 window_bytes, GCancellable *cancellable,
                          GError **error)
{
    Job job = {.trace = trace, .window_bytes = window_bytes, .cancellable = cancellable};
    tl_run_on_cores(TL_PARTITIONS, gather_partitions, &job);
    gboolean ok = TRUE;
    for (guint partition = 0; partition < G_N_ELEMENTS(job.errors); partition++)
        if (job.errors[partition]) {
            g_propagate_error(ok ? error : NULL, job.errors[partition]);
            ok = FALSE;
        }
    return ok;
}
