#include "store/track.h"

#include "store/packing.h"

#include <string.h>

const char *tl_thread_state_name(TlThreadState state)
{
    static const char *const names[TL_STATE_COUNT] = {
        "unknown",   "running", "user",     "syscall",         "interrupted",
        "preempted", "woken",   "sleeping", "uninterruptible", "stopped"};
    return names[state];
}

void tl_track_share(TlTrack *track)
{
    if (track->blocks)
        (void)g_atomic_rc_box_acquire(track->blocks);
    if (track->tail)
        (void)g_atomic_rc_box_acquire(track->tail);
}

void tl_track_clear(TlTrack *track)
{
    g_clear_pointer(&track->blocks, g_atomic_rc_box_release);
    g_clear_pointer(&track->tail, g_atomic_rc_box_release);
}

guint32 tl_track_find_block(const TlTrack *track, gint64 time)
{
    if (time >= track->tail[0].time)
        return track->n_blocks;
    guint32 low = 0, high = track->n_blocks;
    while (high - low > 1) {
        guint32 middle = (low + high) / 2;
        if (track->blocks[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static TlExtent extent_of_block(const TlTrack *track, guint32 block, gboolean gathered)
{
    TlExtent extent = track->blocks[block].extent;
    if (gathered)
        extent.offset = track->gathered + track->blocks[block].bytes_before;
    return extent;
}

static void load_block(TlTrackCursor *cursor, guint32 block)
{
    const TlTrack *track = cursor->track;
    if (block == cursor->block)
        return;
    cursor->block = block;
    if (block == track->n_blocks) {
        cursor->n_changes = track->n_tail;
        memcpy(cursor->changes, track->tail, track->n_tail * sizeof(TlChange));
        return;
    }
    TlExtent extent = extent_of_block(track, block, cursor->reading == TL_READ_GATHERED);
    TlRange when = {track->blocks[block].time, tl_track_block_time(track, block + 1)};
    guint8 packed[TL_PACKED_ROOM];
    gboolean sound =
        extent.size <= TL_PACKED_BYTES && (cursor->reading == TL_READ_WITH_NEIGHBOURS
                                               ? tl_store_file_read_among
                                               : tl_store_file_read)(cursor->file, extent, packed);
    cursor->n_changes = sound ? tl_changes_unpack(packed, extent.size, when, cursor->changes) : 0;
    if (cursor->n_changes == 0) {
        tl_store_file_set_damaged(cursor->file);
        cursor->n_changes = 1;
        cursor->changes[0] = (TlChange){.time = track->blocks[block].time};
    }
}

/* Position -1 of block 0 is the time before the first change. */
static inline void settle(TlTrackCursor *cursor, gint32 position)
{
    cursor->position = position;
    cursor->change = position >= 0 ? cursor->changes[position]
                                   : (TlChange){.time = -TL_MAX_TIME, .lane = TL_NO_LANE};
    if (position + 1 < (gint32)cursor->n_changes)
        cursor->end = cursor->changes[position + 1].time;
    else
        cursor->end = tl_track_block_end(cursor->track, cursor->block);
}

void tl_track_cursor_seek(TlTrackCursor *cursor, gint64 time)
{
    /* Most seeks go on by a change or two. */
    if (cursor->n_changes && cursor->change.time <= time &&
        time < cursor->changes[cursor->n_changes - 1].time) {
        gint32 position = cursor->position;
        while (cursor->changes[position + 1].time <= time)
            position++;
        settle(cursor, position);
        return;
    }
    if (cursor->track->n_tail)
        load_block(cursor, tl_track_find_block(cursor->track, time));
    gint32 low = -1, high = (gint32)cursor->n_changes;
    while (high - low > 1) {
        gint32 middle = (low + high) / 2;
        if (cursor->changes[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    settle(cursor, low);
}

/* Has no change until it seeks. */
static void attach(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file)
{
    cursor->track = track;
    cursor->file = file;
    cursor->block = track->n_tail ? G_MAXUINT32 : 0;
    cursor->n_changes = 0;
    cursor->reading = TL_READ_WITH_NEIGHBOURS;
}

void tl_track_cursor_init(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                          gint64 time)
{
    attach(cursor, track, file);
    tl_track_cursor_seek(cursor, time);
}

typedef struct {
    guint32 first, last; /* blocks; either may be the tail */
    gboolean gathered;
} Sweep;

/* A block or two are read from the partitions, where the choice of active threads just found them.
 */
static Sweep plan_sweep(const TlTrack *track, TlRange range)
{
    if (!track->n_blocks)
        return (Sweep){0};
    guint32 first = tl_track_find_block(track, range.begin);
    guint32 last = tl_track_find_block(track, MAX(range.begin, range.end));
    return (Sweep){.first = first, .last = last, .gathered = track->gathered && last > first + 1};
}

void tl_track_prefetch(const TlTrack *track, const TlStoreFile *file, TlRange range, gint64 min_ns)
{
    /* Beyond this, few blocks can be long enough, and looking for them costs more than it saves. */
    enum { MAX_BLOCKS = 2048 };
    Sweep sweep = plan_sweep(track, range);
    guint32 step = sweep.last - sweep.first > MAX_BLOCKS ? sweep.last - sweep.first : 1;
    guint64 start = 0;
    TlExtent latest = {0};
    for (guint32 block = sweep.first; block <= sweep.last && block < track->n_blocks;
         block += step) {
        if (block != sweep.first && block != sweep.last &&
            tl_track_block_time(track, block + 1) - track->blocks[block].time < min_ns)
            continue;
        TlExtent extent = extent_of_block(track, block, sweep.gathered);
        if (!latest.size || !tl_extent_follows(latest, extent)) {
            tl_store_file_prefetch(file, start, latest.offset + latest.size - start);
            start = extent.offset;
        }
        latest = extent;
    }
    tl_store_file_prefetch(file, start, latest.offset + latest.size - start);
}

void tl_track_cursor_sweep(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                           TlRange range)
{
    attach(cursor, track, file);
    cursor->reading = plan_sweep(track, range).gathered ? TL_READ_GATHERED : TL_READ_PARTITION;
    tl_track_cursor_seek(cursor, range.begin);
}

gboolean tl_track_cursor_next(TlTrackCursor *cursor)
{
    gint32 position = cursor->position + 1;
    if (position >= (gint32)cursor->n_changes) {
        if (cursor->block >= cursor->track->n_blocks)
            return FALSE;
        load_block(cursor, cursor->block + 1);
        position = 0;
    }
    settle(cursor, position);
    return TRUE;
}

gboolean tl_track_cursor_previous(TlTrackCursor *cursor)
{
    gint32 position = cursor->position - 1;
    if (position < -1)
        return FALSE;
    if (position < 0 && cursor->block > 0) {
        load_block(cursor, cursor->block - 1);
        position = (gint32)cursor->n_changes - 1;
    }
    settle(cursor, position);
    return TRUE;
}

/* Everything before @time. Unknown time is left out, being what remains. */
static TlTotals totals_before(TlTrackCursor *cursor, gint64 time)
{
    const TlTrack *track = cursor->track;
    if (!track->n_tail || time <= tl_track_block_time(track, 0))
        return (TlTotals){0};
    load_block(cursor, tl_track_find_block(track, time - 1));
    TlTotals totals = *tl_track_totals_before(track, cursor->block);
    for (guint32 i = 0; i < cursor->n_changes && cursor->changes[i].time < time; i++)
        tl_totals_add(&totals, &cursor->changes[i],
                      i + 1 < cursor->n_changes ? MIN(cursor->changes[i + 1].time, time) : time);
    return totals;
}

TlTotals tl_track_totals(const TlTrack *track, TlStoreFile *file, TlRange range)
{
    if (range.end <= range.begin)
        return (TlTotals){0};
    TlTrackCursor cursor;
    attach(&cursor, track, file);
    TlTotals early = totals_before(&cursor, range.begin),
             totals = totals_before(&cursor, range.end);
    totals.ns[0] = tl_range_length(range);
    for (guint state = 1; state < TL_STATE_COUNT; state++) {
        totals.ns[state] -= early.ns[state];
        totals.ns[0] -= totals.ns[state];
    }
    for (guint kind = 0; kind < TL_COUNT_KINDS; kind++)
        totals.counts[kind] -= early.counts[kind];
    return totals;
}

void tl_track_mark_lanes(const TlTrack *track, TlStoreFile *file, TlRange range, guint8 *lanes,
                         guint n_lanes)
{
    if (!track->n_tail || range.end <= range.begin)
        return;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, file, range.begin);
    guint64 mask = 0;
    guint32 first = cursor.block, last = tl_track_find_block(track, range.end - 1);
    for (guint32 block = first; block <= last; block++) {
        if (block < last && track->blocks[block].time >= range.begin &&
            !(track->blocks[block].lanes >> 63)) {
            mask |= track->blocks[block].lanes;
            continue;
        }
        load_block(&cursor, block);
        for (gint32 i = 0; i < (gint32)cursor.n_changes; i++) {
            settle(&cursor, i);
            if (cursor.change.time < range.end && tl_state_is_on_cpu(cursor.change.state) &&
                (cursor.end > range.begin || cursor.change.time >= range.begin) &&
                cursor.change.lane < n_lanes)
                lanes[cursor.change.lane] = TRUE;
        }
    }
    for (guint lane = 0; lane < MIN(n_lanes, 63); lane++)
        lanes[lane] |= mask >> lane & 1;
}
