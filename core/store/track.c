#include "store/track.h"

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
    if (track->parts)
        (void)g_atomic_rc_box_acquire(track->parts);
    if (track->tail)
        (void)g_atomic_rc_box_acquire(track->tail);
    track->has_lent_tail = TRUE;
}

void tl_track_clear(TlTrack *track)
{
    g_clear_pointer(&track->parts, g_atomic_rc_box_release);
    g_clear_pointer(&track->tail, g_atomic_rc_box_release);
}

static void load_tail(TlTrackCursor *cursor)
{
    const TlTrack *track = cursor->track;
    if (cursor->block == track->n_blocks)
        return;
    cursor->block = track->n_blocks;
    cursor->block_end = TL_MAX_TIME;
    cursor->n_changes = track->n_tail;
    memcpy(cursor->changes, track->tail, track->n_tail * sizeof(TlChange));
}

static void load_near(TlTrackCursor *cursor, guint32 block)
{
    if (block == cursor->block)
        return;
    guint32 near = block - cursor->first_near;
    cursor->block = block;
    cursor->block_end = cursor->near_times[near + 1];
    cursor->n_changes = tl_block_read(cursor->file, cursor->near_extents[near],
                                      (TlRange){cursor->near_times[near], cursor->block_end},
                                      cursor->reading, cursor->changes);
}

/* Remembers the other blocks of a page, so that a walk reads it once. */
static void load_found(TlTrackCursor *cursor, const TlParts *parts, guint32 index)
{
    if (index == parts->count) {
        load_tail(cursor);
        return;
    }
    gboolean is_page = parts->all != cursor->track->parts;
    guint32 first = is_page ? 0 : index;
    cursor->first_near = parts->all[first].first_block;
    cursor->n_near = is_page ? TL_TRACK_PAGE : 1;
    for (guint32 i = 0; i < cursor->n_near; i++) {
        cursor->near_times[i] = parts->all[first + i].time;
        cursor->near_extents[i] =
            tl_block_extent(cursor->track, &parts->all[first + i], cursor->reading);
    }
    cursor->near_times[cursor->n_near] = tl_part(parts, first + cursor->n_near)->time;
    load_near(cursor, parts->all[index].first_block);
}

static void load_block(TlTrackCursor *cursor, guint32 block)
{
    if (block - cursor->first_near < cursor->n_near) {
        load_near(cursor, block);
        return;
    }
    TlParts parts;
    TlPage page;
    guint32 index = tl_track_find_block(cursor->track, cursor->file, block, &parts, &page);
    load_found(cursor, &parts, index);
}

static void load_block_at(TlTrackCursor *cursor, gint64 time)
{
    for (guint32 i = 0; i < cursor->n_near && cursor->near_times[i] <= time; i++)
        if (time < cursor->near_times[i + 1]) {
            load_near(cursor, cursor->first_near + i);
            return;
        }
    TlParts parts;
    TlPage page;
    guint32 index = tl_track_find_time(cursor->track, cursor->file, time, &parts, &page);
    load_found(cursor, &parts, index);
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
        cursor->end = cursor->block_end;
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
        load_block_at(cursor, time);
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
    cursor->block_end = TL_MAX_TIME;
    cursor->n_changes = cursor->first_near = cursor->n_near = 0;
    cursor->reading = TL_READ_WITH_NEIGHBOURS;
}

void tl_track_cursor_init(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                          gint64 time)
{
    attach(cursor, track, file);
    tl_track_cursor_seek(cursor, time);
}

void tl_track_cursor_sweep(TlTrackCursor *cursor, const TlTrack *track, TlStoreFile *file,
                           TlBlockReading reading, gint64 time)
{
    attach(cursor, track, file);
    cursor->reading = reading;
    tl_track_cursor_seek(cursor, time);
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
    if (!track->n_tail || time <= (track->n_parts ? track->parts[0].time : track->tail[0].time))
        return (TlTotals){0};
    TlParts parts;
    TlPage page;
    guint32 index = tl_track_find_time(track, cursor->file, time - 1, &parts, &page);
    load_found(cursor, &parts, index);
    TlTotals totals = tl_part(&parts, index)->before;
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

typedef struct {
    TlStoreFile *file;
    TlRange range;
    guint8 *lanes;
    guint n_lanes;
    guint64 mask; /* of the parts that were not read */
} Marking;

static void mark_changes(const Marking *marking, const TlChange *changes, guint32 count,
                         gint64 last_end)
{
    TlRange range = marking->range;
    for (guint32 i = 0; i < count && changes[i].time < range.end; i++) {
        gint64 end = i + 1 < count ? changes[i + 1].time : last_end;
        if (tl_state_is_on_cpu(changes[i].state) && changes[i].lane < marking->n_lanes &&
            (end > range.begin || changes[i].time >= range.begin))
            marking->lanes[changes[i].lane] = TRUE;
    }
}

static void mark_parts(Marking *marking, const TlParts *parts)
{
    TlRange range = marking->range;
    for (guint32 i = tl_parts_find(parts, range.begin - 1);
         i < parts->count && parts->all[i].time < range.end; i++) {
        TlRange when = tl_part_range(parts, i);
        if (when.begin >= range.begin && when.end < range.end && !(parts->all[i].lanes >> 63)) {
            marking->mask |= parts->all[i].lanes;
        } else if (tl_part_is_page(parts, i)) {
            TlPage page;
            TlParts opened = tl_page_open(parts, i, marking->file, &page);
            mark_parts(marking, &opened);
        } else {
            TlChange changes[TL_TRACK_BLOCK];
            guint32 count = tl_block_read(marking->file, parts->all[i].extent, when,
                                          TL_READ_WITH_NEIGHBOURS, changes);
            mark_changes(marking, changes, count, when.end);
        }
    }
}

void tl_track_mark_lanes(const TlTrack *track, TlStoreFile *file, TlRange range, guint8 *lanes,
                         guint n_lanes)
{
    if (range.end <= range.begin)
        return;
    Marking marking = {.file = file, .range = range, .lanes = lanes, .n_lanes = n_lanes};
    TlParts top = tl_track_top(track);
    mark_parts(&marking, &top);
    mark_changes(&marking, track->tail, track->n_tail, TL_MAX_TIME);
    for (guint lane = 0; lane < MIN(n_lanes, 63); lane++)
        lanes[lane] |= marking.mask >> lane & 1;
}
