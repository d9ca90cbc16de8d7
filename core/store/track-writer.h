/* Appends to a trace's tracks, and lays their blocks out in the store.
 *
 * A disk is slow by the request, not by the byte. Blocks go to partitions, each of which fills long
 * runs of the file in order of time. A CPU has a partition to itself or nearly, so its history is a
 * few requests; so is one instant of every thread. For one thread's history, see gather.h. */
#pragma once

#include "store/writer.h"

enum { TL_PARTITIONS = 16 }; /* for the threads, and as many for the CPUs */

static inline guint tl_partition_of_thread(guint32 thread)
{
    return thread % TL_PARTITIONS;
}

static inline guint tl_partition_of_lane(guint32 lane)
{
    return TL_PARTITIONS + lane % TL_PARTITIONS;
}

typedef struct TlTrackWriter TlTrackWriter;

/* @parts_in_memory is the budget of the threads' indexes, or 0 for the usual one. */
TlTrackWriter *tl_track_writer_new(TlStoreFile *file, TlWriter *output, guint32 parts_in_memory);
/* Flushes it first. */
void tl_track_writer_free(TlTrackWriter *writer);
/* Hands every finished block to the output. */
void tl_track_writer_flush(TlTrackWriter *writer);

/* Moves most of a track's tail to the file, when few more changes will come. */
void tl_track_flush_tail(TlTrack *track, TlTrackWriter *writer, guint partition);
void tl_track_make_room(TlTrack *track, TlTrackWriter *writer, guint partition, gint64 time);

/* The time of a track's last change. */
static inline gint64 tl_track_last_time(const TlTrack *track)
{
    return track->n_tail ? track->tail[track->n_tail - 1].time : -TL_MAX_TIME;
}

/* @change must not be before the last. */
static inline void tl_track_append(TlTrack *track, TlTrackWriter *writer, guint partition,
                                   TlChange change)
{
    if (G_UNLIKELY(track->n_tail == track->tail_room))
        tl_track_make_room(track, writer, partition, change.time);
    track->tail[track->n_tail++] = change;
}
