#include "query/active.h"

#include "base/parallel.h"
#include "query/follow.h"

/* With fewer threads, asking each is quicker. */
enum { MANY_THREADS = 4000 };
/* How much to read for each thread that would otherwise be asked. */
enum { EVENTS_FOR_A_THREAD = 32, CPU_CHANGES_FOR_A_THREAD = 256 };
/* A CPU's track gets this many changes to show that it is worth reading. */
enum { CPU_CHANGES_ON_TRIAL = 16 * CPU_CHANGES_FOR_A_THREAD };
enum { THREADS_AT_A_TIME = 256 };

typedef enum { UNSEEN, ACTIVE, IN_DOUBT } Evidence;

/* The cores share each step. Evidence that one overwrites with doubt only costs a question. */
typedef struct {
    const TlTrace *trace;
    TlRange asked, range; /* the second is clipped to the trace */
    gboolean sees_all;    /* a thread that stays unseen is not active */
    guint8 *evidence;
    guint next; /* lane, block or run of threads */
    /* By the low bits of an id, whether an event names it. Ids that share them cost a question. */
    guint8 *named;
    guint32 id_mask;
} Inquiry;

static inline guint8 peek(const guint8 *shared)
{
    return __atomic_load_n(shared, __ATOMIC_RELAXED);
}

/* Writes only what is new, so that the cores can both keep the memory. */
static inline void note(guint8 *shared, guint8 value)
{
    if (peek(shared) != value)
        __atomic_store_n(shared, value, __ATOMIC_RELAXED);
}

/* Unless it must see all, it stops once it finds too few new threads for what it reads. */
static void mark_running_on(const Inquiry *inquiry, const TlTrack *track)
{
    const TlRange range = inquiry->range;
    guint credit = CPU_CHANGES_ON_TRIAL;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, inquiry->trace->file, range.begin);
    do {
        guint32 thread = cursor.change.subject;
        if (thread < inquiry->trace->threads->len && peek(&inquiry->evidence[thread]) != ACTIVE) {
            gboolean lasts = cursor.end > MAX(cursor.change.time, range.begin);
            note(&inquiry->evidence[thread], lasts ? ACTIVE : IN_DOUBT);
            credit = MIN(credit + lasts * CPU_CHANGES_FOR_A_THREAD, CPU_CHANGES_ON_TRIAL);
        }
    } while ((inquiry->sees_all || --credit > 0) && cursor.end < range.end &&
             tl_track_cursor_next(&cursor));
}

static void mark_running(gpointer data)
{
    Inquiry *inquiry = data;
    for (guint lane; (lane = tl_take_next(&inquiry->next)) < inquiry->trace->tracks->len;)
        mark_running_on(inquiry, TL_AT(inquiry->trace->tracks, TlTrack, lane));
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

static void prefetch_events(const TlTrace *trace, TlRange range)
{
    for (guint32 i = tl_log_block_at_time(trace, range.begin), end = end_of_blocks(trace, range);
         i < end; i++) {
        const TlLogBlock *block = tl_log_block(trace, i);
        tl_store_file_prefetch(trace->file, block->events.offset, block->events.size);
        tl_store_file_prefetch(trace->file, block->payloads.offset, block->payloads.size);
    }
}

static void read_mentions(gpointer data)
{
    Inquiry *inquiry = data;
    const TlTrace *trace = inquiry->trace;
    TlRange range = inquiry->range;
    g_autofree guint8 *names_threads = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        names_threads[id] = tl_class_has(tl_trace_class(trace, id), TL_SLOT_TID) ||
                            tl_class_has(tl_trace_class(trace, id), TL_SLOT_OTHER_TID);
    g_auto(TlLogReader) log = {.trace = trace, .only_payloads_of = names_threads};
    for (guint32 block, end = end_of_blocks(trace, range);
         (block = tl_take_next(&inquiry->next)) < end;) {
        const TlBatch *batch = tl_log_read_block(&log, block);
        for (guint32 i = tl_batch_find(batch, range.begin), stop = tl_batch_find(batch, range.end);
             i < stop; i++) {
            const TlEvent *event = &batch->events[i];
            guint8 *own = &inquiry->evidence[tl_trace_actor(trace, event->actor)->thread];
            if (peek(own) == UNSEEN)
                note(own, IN_DOUBT);
            if (!names_threads[event->class_id])
                continue;
            const TlClass *class = tl_trace_class(trace, event->class_id);
            TlPayload payload = tl_batch_payload(batch, event);
            note(
                &inquiry->named[tl_slot_integer(class, TL_SLOT_TID, payload, 0) & inquiry->id_mask],
                TRUE);
            note(&inquiry->named[tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, 0) &
                                 inquiry->id_mask],
                 TRUE);
        }
    }
}

/* Any other change of a thread comes from an event of its own, or from one that names it. */
static void mark_mentioned(Inquiry *inquiry)
{
    const TlTrace *trace = inquiry->trace;
    inquiry->id_mask = (1U << MIN(g_bit_storage(trace->threads->len) + 2, 24)) - 1;
    g_autofree guint8 *named = inquiry->named = g_new0(guint8, inquiry->id_mask + 1);
    inquiry->next = tl_log_block_at_time(trace, inquiry->range.begin);
    tl_run_on_cores(end_of_blocks(trace, inquiry->range) - inquiry->next, read_mentions, inquiry);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        /* perf's births are no events of the log. */
        if (inquiry->evidence[i] == UNSEEN &&
            (tl_range_contains(inquiry->range, thread->birth) || thread->tid != thread->first_tid ||
             named[thread->tid & inquiry->id_mask]))
            inquiry->evidence[i] = IN_DOUBT;
    }
}

static void ask_the_rest(gpointer data)
{
    Inquiry *inquiry = data;
    guint32 n_threads = inquiry->trace->threads->len;
    guint8 *evidence = inquiry->evidence;
    for (guint32 first; (first = tl_take_next(&inquiry->next) * THREADS_AT_A_TIME) < n_threads;)
        for (guint32 i = first; i < MIN(first + THREADS_AT_A_TIME, n_threads); i++)
            if (evidence[i] == IN_DOUBT || (evidence[i] == UNSEEN && !inquiry->sees_all))
                evidence[i] = (guint8)tl_follow_is_active(inquiry->trace, i, inquiry->asked);
}

guint8 *tl_active_threads(const TlTrace *trace, TlRange range)
{
    Inquiry inquiry = {.trace = trace,
                       .asked = range,
                       .range = tl_trace_clip(trace, range),
                       .evidence = g_new0(guint8, trace->threads->len)};
    gboolean has_many = trace->threads->len >= MANY_THREADS && tl_range_length(inquiry.range) > 0;
    inquiry.sees_all = has_many && has_few_events(trace, inquiry.range);
    if (inquiry.sees_all)
        prefetch_events(trace, inquiry.range);
    if (has_many)
        tl_run_on_cores(trace->tracks->len, mark_running, &inquiry);
    if (inquiry.sees_all)
        mark_mentioned(&inquiry);
    inquiry.next = 0;
    tl_run_on_cores(inquiry.sees_all ? 1 : trace->threads->len / THREADS_AT_A_TIME + 1,
                    ask_the_rest, &inquiry);
    inquiry.evidence[TL_NOBODY] = inquiry.evidence[TL_IDLE] = FALSE;
    return inquiry.evidence;
}
