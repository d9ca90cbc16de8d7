/* A track is the history of one thread or CPU: an append-only list of state changes, in blocks
 * that carry running sums. The totals of any range cost two searches and a subtraction. */
#pragma once

#include "base/limits.h"
#include "store/track-index.h"

/* As exports name it. */
const char *tl_thread_state_name(TlThreadState state);

/* Takes references for a struct copy of @track; and drops them. Share the original before it is
 * copied, since it must know that its tail is lent. */
void tl_track_share(TlTrack *track);
void tl_track_clear(TlTrack *track);

/* Time before the first change counts as unknown; the last change lasts for ever. */
TlTotals tl_track_totals(const TlTrack *track, TlStoreFile *file, TlRange range);
/* Sets @lanes[N] for each lane on which a thread was within @range. */
void tl_track_mark_lanes(const TlTrack *track, TlStoreFile *file, TlRange range, guint8 *lanes,
                         guint n_lanes);

/* Walks a track. It begins with an unknown state from -TL_MAX_TIME to the first change. */
typedef struct {
    TlChange change;
    gint64 end; /* the next change's time, which may equal this one's; TL_MAX_TIME after the last */
    gint64 block_end; /* when the changes that have been read give way to the next block's */

    /* Private. */
    const TlTrack *track;
    TlStoreFile *file;
    guint32 block, n_changes;
    TlBlockReading reading;
    gint32 position;
    /* The blocks of the page that was read last. */
    guint32 first_near, n_near;
    gint64 near_times[TL_TRACK_PAGE + 1];
    TlExtent near_extents[TL_TRACK_PAGE];
    TlChange changes[TL_TRACK_BLOCK];
} TlTrackCursor;

/* Starts on the change that holds at @time. */
void tl_track_cursor_init(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                          gint64 time);
/* The same, for a walk over blocks that tl_parts_prefetch() may have begun to fetch. */
void tl_track_cursor_sweep(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                           TlBlockReading reading, gint64 time);
/* Moves there, reading again only if it is in another block. */
void tl_track_cursor_seek(TlTrackCursor *cursor, gint64 time);
/* FALSE, without moving, at the end. */
gboolean tl_track_cursor_next(TlTrackCursor *cursor);
gboolean tl_track_cursor_previous(TlTrackCursor *cursor);
