#include "query/active.h"

#include "query/follow.h"

/* With fewer threads, asking each is quicker. */
enum { MANY_THREADS = 4000 };
/* How much to read for each thread that would otherwise be asked. */
enum { EVENTS_FOR_A_THREAD = 16, CPU_CHANGES_FOR_A_THREAD = 64 };

typedef enum { UNSEEN, ACTIVE, IN_DOUBT } Evidence;

/* Returns FALSE if it gave up before the end of @range. */
static gboolean mark_running(const TlTrace *trace, const TlTrack *track, TlRange range,
                             guint8 *evidence)
{
    guint64 left = (guint64)trace->threads->len * CPU_CHANGES_FOR_A_THREAD / trace->tracks->len;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, trace->file, range.begin);
    do {
        guint32 thread = cursor.change.subject;
        if (thread < trace->threads->len && evidence[thread] != ACTIVE)
            evidence[thread] =
                cursor.end > MAX(cursor.change.time, range.begin) ? ACTIVE : IN_DOUBT;
        if (left-- == 0)
            return FALSE;
    } while (cursor.end < range.end && tl_track_cursor_next(&cursor));
    return TRUE;
}

/* Any other change of a thread comes from an event of its own, or from one that names it. Returns
 * FALSE if there are too many to read. */
static gboolean mark_mentioned(const TlTrace *trace, TlRange range, guint8 *evidence)
{
    guint32 first = tl_log_block_at_time(trace, range.begin);
    guint32 end = MIN(tl_log_block_at_time(trace, range.end) + 1, trace->blocks->len);
    if ((guint64)(end - first) * TL_MERGED_EVENTS >
        (guint64)trace->threads->len * EVENTS_FOR_A_THREAD + 2UL * TL_MERGED_EVENTS)
        return FALSE;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_auto(TlLogReader) log = {.trace = trace};
    for (guint32 block = first; block < end; block++) {
        const TlBatch *batch = tl_log_read_block(&log, block);
        for (guint32 i = tl_batch_find(batch, range.begin), stop = tl_batch_find(batch, range.end);
             i < stop; i++) {
            const TlEvent *event = &batch->events[i];
            const TlClass *class = tl_trace_class(trace, event->class_id);
            guint8 *own = &evidence[tl_trace_actor(trace, event->actor)->thread];
            *own = *own == UNSEEN ? IN_DOUBT : *own;
            for (guint k = 0; k < 2; k++)
                if (tl_class_has(class, k ? TL_SLOT_OTHER_TID : TL_SLOT_TID))
                    g_hash_table_add(named, GINT_TO_POINTER(tl_slot_integer(
                                                class, k ? TL_SLOT_OTHER_TID : TL_SLOT_TID,
                                                tl_batch_payload(batch, event), 0)));
        }
    }
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        /* perf's births are no events of the log. */
        if (evidence[i] == UNSEEN &&
            (tl_range_contains(range, thread->birth) || thread->tid != thread->first_tid ||
             g_hash_table_contains(named, GINT_TO_POINTER(thread->tid))))
            evidence[i] = IN_DOUBT;
    }
    return TRUE;
}

guint8 *tl_active_threads(const TlTrace *trace, TlRange range)
{
    guint8 *evidence = g_new0(guint8, trace->threads->len);
    TlRange within = tl_trace_clip(trace, range);
    gboolean has_many = trace->threads->len >= MANY_THREADS && tl_range_length(within) > 0;
    gboolean has_seen_all = has_many;
    for (guint32 lane = 0; has_many && lane < trace->tracks->len; lane++)
        has_seen_all &= mark_running(trace, TL_AT(trace->tracks, TlTrack, lane), within, evidence);
    has_seen_all = has_seen_all && mark_mentioned(trace, within, evidence);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++)
        if (evidence[i] == IN_DOUBT || (evidence[i] == UNSEEN && !has_seen_all))
            evidence[i] = (guint8)tl_follow_is_active(trace, i, range);
    evidence[TL_NOBODY] = evidence[TL_IDLE] = FALSE;
    return evidence;
}
