#include "query/slices.h"

typedef struct {
    TlSlice slice;
    gboolean ended;
    TlTrackCursor cursor;
} Walk;

static guint32 occupant(const TlChange *change)
{
    return tl_cpu_occupancy(change->state) == TL_CPU_BUSY ? change->subject : TL_NOBODY;
}

/* Leaves the cursor on the change that ends the slice. */
static gboolean next_slice(Walk *walk, const TlTrace *trace, TlRange range, const guint8 *threads)
{
    TlTrackCursor *cursor = &walk->cursor;
    while (!walk->ended && cursor->change.time < range.end) {
        guint32 thread = occupant(&cursor->change);
        gint64 begin = cursor->change.time;
        do
            walk->ended = !tl_track_cursor_next(cursor);
        while (!walk->ended && cursor->change.time < range.end &&
               occupant(&cursor->change) == thread && !(cursor->change.flags & TL_CHANGE_SWITCH));
        walk->slice.when =
            tl_range_clip((TlRange){begin, walk->ended ? range.end : cursor->change.time}, range);
        walk->slice.thread = thread;
        if (thread >= TL_FIRST_TASK && thread < trace->threads->len && threads[thread] &&
            (begin >= range.begin || tl_range_length(walk->slice.when)))
            return TRUE;
    }
    return FALSE;
}

static int compare_walks(gconstpointer first, gconstpointer second, gpointer data)
{
    const Walk *a = first, *b = second;
    int order = TL_COMPARE(a->slice.when.begin, b->slice.when.begin);
    order = order ? order : TL_COMPARE(a->slice.when.end, b->slice.when.end);
    return order ? order : TL_COMPARE(a->slice.lane, b->slice.lane);
}

void tl_slices_visit(const TlTrace *trace, TlRange range, const guint8 *threads,
                     const guint8 *lanes, TlSliceVisitor visit, gpointer data)
{
    range = tl_trace_clip(trace, range);
    g_autoptr(GSequence) walks = g_sequence_new(g_free);
    for (guint32 lane = 0; tl_range_length(range) && lane < trace->tracks->len; lane++) {
        g_autofree Walk *walk = g_new0(Walk, 1);
        walk->slice.lane = lane;
        tl_track_cursor_init(&walk->cursor, TL_AT(trace->tracks, TlTrack, lane), trace->file,
                             range.begin - 1);
        if (lanes[lane] && next_slice(walk, trace, range, threads))
            g_sequence_insert_sorted(walks, g_steal_pointer(&walk), compare_walks, NULL);
    }
    while (!g_sequence_is_empty(walks)) {
        GSequenceIter *first = g_sequence_get_begin_iter(walks);
        Walk *walk = g_sequence_get(first);
        if (!visit(&walk->slice, data))
            return;
        if (next_slice(walk, trace, range, threads))
            g_sequence_sort_changed(first, compare_walks, NULL);
        else
            g_sequence_remove(first);
    }
}
