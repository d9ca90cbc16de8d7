#include "store/gather.h"

#include "base/parallel.h"
#include "store/track-writer.h"

enum { FEWEST_PIECES = 4, WORTHY_PIECE_BLOCKS = 8, WRITE_BYTES = 256 << 10 };

typedef struct {
    TlTrace *trace;
    GCancellable *cancellable;
    guint next_shelf;
    GError *errors[2 * TL_SHELVES];
} Job;

static gboolean is_scattered(const TlTrack *track)
{
    guint32 pieces = 1;
    for (guint32 i = 1; i < track->n_blocks; i++)
        pieces += !tl_extent_follows(track->blocks[i - 1].extent, track->blocks[i].extent);
    return pieces >= FEWEST_PIECES && pieces > track->n_blocks / WORTHY_PIECE_BLOCKS;
}

static GPtrArray *scattered_tracks(TlTrace *trace, guint shelf)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint32 i = 0; i < trace->threads->len; i++)
        if (tl_shelf_of_thread(i) == shelf && is_scattered(&tl_trace_thread(trace, i)->track))
            g_ptr_array_add(tracks, &tl_trace_thread(trace, i)->track);
    for (guint32 i = 0; i < trace->tracks->len; i++)
        if (tl_shelf_of_lane(i) == shelf && is_scattered(TL_AT(trace->tracks, TlTrack, i)))
            g_ptr_array_add(tracks, TL_AT(trace->tracks, TlTrack, i));
    return tracks;
}

/* A shelf at a time, so that only that part of the store has to fit in the page cache. */
static void gather_shelf(const Job *job, guint shelf, GError **error)
{
    TlStoreFile *file = job->trace->file;
    g_autoptr(GPtrArray) tracks = scattered_tracks(job->trace, shelf);
    guint64 size = 0;
    for (guint i = 0; i < tracks->len; i++)
        size += tl_track_stored_size(tracks->pdata[i]);
    guint64 offset = tl_store_file_claim(file, size);
    g_autofree guint8 *bytes = g_malloc(WRITE_BYTES);
    gsize used = 0;
    for (guint i = 0; i < tracks->len; i++) {
        TlTrack *track = tracks->pdata[i];
        track->gathered = offset + used;
        for (guint32 block = 0; block < track->n_blocks; block++) {
            TlExtent extent = track->blocks[block].extent;
            if (used + extent.size > WRITE_BYTES) {
                if (g_cancellable_set_error_if_cancelled(job->cancellable, error) ||
                    !tl_store_file_write(file, bytes, used, offset, error))
                    return;
                offset += used;
                used = 0;
            }
            if (!tl_store_file_read_among(file, extent, bytes + used))
                return;
            used += extent.size;
        }
    }
    tl_store_file_write(file, bytes, used, offset, error);
}

static void gather_shelves(gpointer data)
{
    Job *job = data;
    for (guint shelf; (shelf = tl_take_next(&job->next_shelf)) < G_N_ELEMENTS(job->errors);)
        gather_shelf(job, shelf, &job->errors[shelf]);
}

gboolean tl_gather_tracks(TlTrace *trace, GCancellable *cancellable, GError **error)
{
    Job job = {trace, cancellable};
    tl_run_on_cores(TL_SHELVES, gather_shelves, &job);
    gboolean ok = TRUE;
    for (guint shelf = 0; shelf < G_N_ELEMENTS(job.errors); shelf++)
        if (job.errors[shelf]) {
            g_propagate_error(ok ? error : NULL, job.errors[shelf]);
            ok = FALSE;
        }
    return ok && tl_trace_check(trace, error);
}
