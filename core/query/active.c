#include "query/active.h"

#include "base/parallel.h"
#include "query/follow.h"

/* With fewer threads, asking each is quicker. */
enum { MANY_THREADS = 4000 };
/* How much to read for each thread that would otherwise be asked. */
enum { EVENTS_FOR_A_THREAD = 16, CPU_CHANGES_FOR_A_THREAD = 256 };
/* A CPU's track gets this many changes to show that it is worth reading. */
enum { CPU_CHANGES_ON_TRIAL = 16 * CPU_CHANGES_FOR_A_THREAD };
enum { THREADS_AT_A_TIME = 256 };

typedef enum { UNSEEN, ACTIVE, IN_DOUBT } Evidence;

/* Unless it @needs_all of @range, it stops once it finds too few new threads for what it reads. */
static void mark_running(const TlTrace *trace, const TlTrack *track, TlRange range,
                         gboolean needs_all, guint8 *evidence)
{
    guint credit = CPU_CHANGES_ON_TRIAL;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, trace->file, range.begin);
    do {
        guint32 thread = cursor.change.subject;
        if (thread < trace->threads->len && evidence[thread] != ACTIVE) {
            gboolean lasts = cursor.end > MAX(cursor.change.time, range.begin);
            evidence[thread] = lasts ? ACTIVE : IN_DOUBT;
            credit = MIN(credit + lasts * CPU_CHANGES_FOR_A_THREAD, CPU_CHANGES_ON_TRIAL);
        }
    } while ((needs_all || --credit > 0) && cursor.end < range.end &&
             tl_track_cursor_next(&cursor));
}

static guint32 end_of_blocks(const TlTrace *trace, TlRange range)
{
    return MIN(tl_log_block_at_time(trace, range.end) + 1, trace->blocks->len);
}

static gboolean has_few_events(const TlTrace *trace, TlRange range)
{
    guint64 n_blocks = end_of_blocks(trace, range) - tl_log_block_at_time(trace, range.begin);
    return n_blocks * TL_MERGED_EVENTS <=
           (guint64)trace->threads->len * EVENTS_FOR_A_THREAD + 2UL * TL_MERGED_EVENTS;
}

/* Any other change of a thread comes from an event of its own, or from one that names it. */
static void mark_mentioned(const TlTrace *trace, TlRange range, guint8 *evidence)
{
    /* By the low bits of an id. Ids that share them only cost a question. */
    guint32 mask = (1U << MIN(g_bit_storage(trace->threads->len) + 2, 24)) - 1;
    g_autofree guint8 *named = g_new0(guint8, mask + 1);
    g_autofree guint8 *names_threads = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        names_threads[id] = tl_class_has(tl_trace_class(trace, id), TL_SLOT_TID) ||
                            tl_class_has(tl_trace_class(trace, id), TL_SLOT_OTHER_TID);
    g_auto(TlLogReader) log = {.trace = trace, .only_payloads_of = names_threads};
    for (guint32 block = tl_log_block_at_time(trace, range.begin),
                 end = end_of_blocks(trace, range);
         block < end; block++) {
        const TlBatch *batch = tl_log_read_block(&log, block);
        for (guint32 i = tl_batch_find(batch, range.begin), stop = tl_batch_find(batch, range.end);
             i < stop; i++) {
            const TlEvent *event = &batch->events[i];
            guint8 *own = &evidence[tl_trace_actor(trace, event->actor)->thread];
            *own = *own == UNSEEN ? IN_DOUBT : *own;
            if (!names_threads[event->class_id])
                continue;
            const TlClass *class = tl_trace_class(trace, event->class_id);
            TlPayload payload = tl_batch_payload(batch, event);
            named[tl_slot_integer(class, TL_SLOT_TID, payload, 0) & mask] = TRUE;
            named[tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, 0) & mask] = TRUE;
        }
    }
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        /* perf's births are no events of the log. */
        if (evidence[i] == UNSEEN &&
            (tl_range_contains(range, thread->birth) || thread->tid != thread->first_tid ||
             named[thread->tid & mask]))
            evidence[i] = IN_DOUBT;
    }
}

typedef struct {
    const TlTrace *trace;
    TlRange range;
    gboolean has_seen_all;
    guint8 *evidence;
    guint next;
} Asking;

static void ask_the_rest(gpointer data)
{
    Asking *asking = data;
    guint32 n_threads = asking->trace->threads->len;
    guint8 *evidence = asking->evidence;
    for (guint32 first; (first = tl_take_next(&asking->next) * THREADS_AT_A_TIME) < n_threads;)
        for (guint32 i = first; i < MIN(first + THREADS_AT_A_TIME, n_threads); i++)
            if (evidence[i] == IN_DOUBT || (evidence[i] == UNSEEN && !asking->has_seen_all))
                evidence[i] = (guint8)tl_follow_is_active(asking->trace, i, asking->range);
}

guint8 *tl_active_threads(const TlTrace *trace, TlRange range)
{
    guint8 *evidence = g_new0(guint8, trace->threads->len);
    TlRange within = tl_trace_clip(trace, range);
    gboolean has_many = trace->threads->len >= MANY_THREADS && tl_range_length(within) > 0;
    gboolean sees_all = has_many && has_few_events(trace, within);
    for (guint32 lane = 0; has_many && lane < trace->tracks->len; lane++)
        mark_running(trace, TL_AT(trace->tracks, TlTrack, lane), within, sees_all, evidence);
    if (sees_all)
        mark_mentioned(trace, within, evidence);
    tl_run_on_cores(
        sees_all ? 1 : trace->threads->len / THREADS_AT_A_TIME + 1, ask_the_rest,
        &(Asking){.trace = trace, .range = range, .has_seen_all = sees_all, .evidence = evidence});
    evidence[TL_NOBODY] = evidence[TL_IDLE] = FALSE;
    return evidence;
}
