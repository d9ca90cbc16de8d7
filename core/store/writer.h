/* Builds a trace's store. The model's thread calls it; packing, summing and writing happen on a
 * thread of its own. */
#pragma once

#include "store/summary.h"

typedef struct TlWriter TlWriter;

/* A batch on its way from the merge, through the model, into the log. */
typedef struct {
    TlBatch batch;
    GArray *crossing_calls;
} TlParcel;

/* Sends each parcel to @spare when it is written. */
TlWriter *tl_writer_new(TlTrace *trace, GAsyncQueue *spare);
void tl_writer_free(TlWriter *writer);

void tl_writer_add_parcel(TlWriter *writer, TlParcel *parcel);
gboolean tl_writer_has_failed(TlWriter *writer);
/* Waits until all is in the file, and brings the trace's log index and event counts up to date. */
gboolean tl_writer_sync(TlWriter *writer, GError **error);

/* Moves most of a track's tail to the file, when few more changes will come. */
void tl_writer_rest_track(TlWriter *writer, TlTrack *track);
void tl_writer_make_room(TlWriter *writer, TlTrack *track, gint64 time);

/* Tails grow in these steps, since most threads have few changes. */
enum { TL_TAIL_SMALL = 4, TL_TAIL_MEDIUM = 16 };

/* The time of a track's last change. */
static inline gint64 tl_track_last_time(const TlTrack *track)
{
    return track->n_tail ? track->tail[track->n_tail - 1].time : -TL_MAX_TIME;
}

/* @change must not be before the last. */
static inline void tl_writer_append(TlWriter *writer, TlTrack *track, TlChange change)
{
    guint32 count = track->n_tail;
    if (G_UNLIKELY((count % TL_TRACK_BLOCK == 0) | (count == TL_TAIL_SMALL) |
                   (count == TL_TAIL_MEDIUM)))
        tl_writer_make_room(writer, track, change.time);
    track->tail[track->n_tail++] = change;
}
