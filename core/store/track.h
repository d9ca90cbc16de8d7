/* A track is the history of one thread or CPU: an append-only list of state changes, in blocks
 * that carry running sums. The totals of any range cost two searches and a subtraction. */
#pragma once

#include "base/limits.h"
#include "base/time.h"
#include "store/change.h"
#include "store/file.h"

/* As exports name it. */
const char *tl_thread_state_name(TlThreadState state);

typedef struct {
    gint64 ns[TL_STATE_COUNT];
    guint32 counts[TL_COUNT_KINDS];
} TlTotals;

static inline void tl_totals_add(TlTotals *totals, const TlChange *change, gint64 end)
{
    totals->ns[change->state] += end - change->time;
#pragma GCC unroll 4
    for (guint kind = 0; kind < TL_COUNT_KINDS; kind++)
        totals->counts[kind] += change->flags >> kind & 1;
}

/* Of a thread's totals. */
static inline gint64 tl_totals_on_cpu(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_RUNNING] + totals->ns[TL_THREAD_USER] +
           totals->ns[TL_THREAD_SYSCALL] + totals->ns[TL_THREAD_INTERRUPTED];
}

static inline gint64 tl_totals_runnable(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_PREEMPTED] + totals->ns[TL_THREAD_WOKEN];
}

static inline gint64 tl_totals_blocked(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_SLEEPING] + totals->ns[TL_THREAD_UNINTERRUPTIBLE] +
           totals->ns[TL_THREAD_STOPPED];
}

/* Of a CPU's totals: the time that it was unknown, idle or busy, interrupts included. */
static inline gint64 tl_totals_occupied(const TlTotals *totals, TlCpuState occupancy)
{
    return totals->ns[occupancy] + totals->ns[TL_CPU_IRQ_UNKNOWN + occupancy] +
           totals->ns[TL_CPU_SOFTIRQ_UNKNOWN + occupancy];
}

typedef struct {
    gint64 time; /* of its first change */
    TlExtent extent;
    guint64 bytes_before; /* the size of the track's earlier blocks */
    guint64 lanes; /* a bit for each lane that the thread ran on; bit 63 is all the higher ones */
    TlTotals before;
} TlTrackBlock;

/* Copies share memory with the original, which only ever appends. */
typedef struct {
    TlTrackBlock *blocks;
    TlChange *tail; /* the changes after the last block; at least one if there are blocks */
    guint32 n_blocks, n_tail;
    guint64 gathered; /* where a second copy of the blocks lies in one piece, or 0 */
    TlTotals before_tail;
} TlTrack;

/* The size of a track's blocks in the file. */
static inline guint64 tl_track_stored_size(const TlTrack *track)
{
    const TlTrackBlock *last = track->n_blocks ? &track->blocks[track->n_blocks - 1] : NULL;
    return last ? last->bytes_before + last->extent.size : 0;
}

/* Takes references for a struct copy of a track; and drops them. */
void tl_track_share(TlTrack *track);
void tl_track_clear(TlTrack *track);

/* Time before the first change counts as unknown; the last change lasts for ever. */
TlTotals tl_track_totals(const TlTrack *track, TlStoreFile *file, TlRange range);
/* Sets @lanes[N] for each lane on which a thread was within @range. */
void tl_track_mark_lanes(const TlTrack *track, TlStoreFile *file, TlRange range, guint8 *lanes,
                         guint n_lanes);

/* Blocks are numbered from 0, and the tail is number n_blocks. The track must not be empty. */
guint32 tl_track_find_block(const TlTrack *track, gint64 time);

static inline gint64 tl_track_block_time(const TlTrack *track, guint32 block)
{
    return block < track->n_blocks ? track->blocks[block].time : track->tail[0].time;
}

/* When the next block begins; the tail lasts for ever. */
static inline gint64 tl_track_block_end(const TlTrack *track, guint32 block)
{
    return block < track->n_blocks ? tl_track_block_time(track, block + 1) : TL_MAX_TIME;
}

static inline const TlTotals *tl_track_totals_before(const TlTrack *track, guint32 block)
{
    return block < track->n_blocks ? &track->blocks[block].before : &track->before_tail;
}

/* Walks a track. It begins with an unknown state from -TL_MAX_TIME to the first change. */
typedef struct {
    TlChange change;
    gint64 end; /* the next change's time, which may equal this one's; TL_MAX_TIME after the last */

    /* Private. */
    const TlTrack *track;
    TlStoreFile *file;
    guint32 block, n_changes;
    enum { TL_READ_WITH_NEIGHBOURS, TL_READ_PARTITION, TL_READ_GATHERED } reading;
    gint32 position;
    TlChange changes[TL_TRACK_BLOCK];
} TlTrackCursor;

/* Starts on the change that holds at @time. */
void tl_track_cursor_init(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                          gint64 time);
/* A walk over all of @range should be quick even if the store is not in memory. Prefetch every
 * track first, leaving out the blocks that last less than @min_ns; then sweep each from
 * @range.begin. */
void tl_track_prefetch(const TlTrack *track, const TlStoreFile *file, TlRange range, gint64 min_ns);
void tl_track_cursor_sweep(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                           TlRange range);
/* Moves there, reading again only if it is in another block. */
void tl_track_cursor_seek(TlTrackCursor *cursor, gint64 time);
/* The changes after the current one in its block, for a caller that takes many at a time. The last
 * of them lasts until *@end. */
static inline const TlChange *tl_track_cursor_rest(const TlTrackCursor *cursor, guint32 *count,
                                                   gint64 *end)
{
    *count = cursor->n_changes - (guint32)(cursor->position + 1);
    *end = tl_track_block_end(cursor->track, cursor->block);
    return &cursor->changes[cursor->position + 1];
}
/* FALSE, without moving, at the end. */
gboolean tl_track_cursor_next(TlTrackCursor *cursor);
gboolean tl_track_cursor_previous(TlTrackCursor *cursor);
