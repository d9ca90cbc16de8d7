#include "sync/latency.h"

#include "query/scan.h"
#include "store/summary.h"

enum { MAX_NESTED_HANDLERS = 16 };

typedef struct {
    const TlTrace *trace;
    TlRange range;
    guint8 *threads, *lanes;
    gboolean any_lane;
    void (*visit)(const TlDelay *delay, gpointer data);
    gpointer data;
} Search;

static void offer(const Search *search, TlDelay delay)
{
    gboolean inside = tl_range_contains(search->range, delay.when.begin);
    delay.when = tl_range_clip(delay.when, search->range);
    if ((inside || tl_range_length(delay.when)) && delay.thread < search->trace->threads->len &&
        search->threads[delay.thread] &&
        (search->any_lane ||
         ((guint32)delay.lane < search->trace->tracks->len && search->lanes[delay.lane])))
        search->visit(&delay, search->data);
}

static void visit_waits(const Search *search, guint32 thread)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &tl_trace_thread(search->trace, thread)->track,
                         search->trace->file, search->range.begin - 1);
    for (TlChange before = cursor.change;
         before.time < search->range.end && tl_track_cursor_next(&cursor); before = cursor.change)
        if ((before.state == TL_THREAD_WOKEN || before.state == TL_THREAD_PREEMPTED) &&
            tl_state_is_on_cpu(cursor.change.state))
            offer(search, (TlDelay){.when = {before.time, cursor.change.time},
                                    .thread = thread,
                                    .waker = tl_change_waker(&before),
                                    .lane = cursor.change.lane,
                                    .cause = tl_thread_state_name(before.state)});
}

/* A handler's time includes that of those nested in it. */
static void visit_handlers(const Search *search, guint32 lane)
{
    const TlTrace *trace = search->trace;
    TlChange open[MAX_NESTED_HANDLERS];
    guint depth = 0;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, TL_AT(trace->tracks, TlTrack, lane), trace->file,
                         search->range.begin - 1);
    while (cursor.change.state >= TL_CPU_IRQ_UNKNOWN && tl_track_cursor_previous(&cursor))
        continue;
    while ((depth || cursor.change.time < search->range.end) && tl_track_cursor_next(&cursor)) {
        const TlChange *change = &cursor.change;
        gboolean in_handler = change->state >= TL_CPU_IRQ_UNKNOWN,
                 lost = depth && open[0].subject && !change->subject;
        guint kept = in_handler ? depth : 0;
        while (kept > 0 && open[kept - 1].interrupt != change->interrupt)
            kept--;
        if (in_handler && !kept && depth < MAX_NESTED_HANDLERS) {
            open[depth++] = *change;
            continue;
        }
        for (; depth > kept; depth--)
            if (!lost)
                offer(
                    search,
                    (TlDelay){.when = {open[depth - 1].time, change->time},
                              .thread = open[depth - 1].subject,
                              .waker = TL_NOBODY,
                              .lane = (gint32)lane,
                              .cause = tl_trace_interrupt(trace, open[depth - 1].interrupt)->name});
    }
}

static void offer_call(const Search *search, TlRange when, guint32 actor, guint class_id,
                       gint32 lane)
{
    offer(search, (TlDelay){.when = when,
                            .thread = tl_trace_actor(search->trace, actor)->thread,
                            .waker = TL_NOBODY,
                            .lane = lane,
                            .cause = tl_trace_class(search->trace, class_id)->detail});
}

static gint32 lane_at(const TlTrace *trace, guint32 actor, gint64 time)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor,
                         &tl_trace_thread(trace, tl_trace_actor(trace, actor)->thread)->track,
                         trace->file, time);
    return tl_state_is_on_cpu(cursor.change.state) ? cursor.change.lane : -1;
}

static void visit_calls(const Search *search, GCancellable *cancellable)
{
    const TlTrace *trace = search->trace;
    g_autofree TlEvent *entries = g_new0(TlEvent, trace->actors->len);
    g_auto(TlLogReader) reader = {.trace = trace, .omits_payloads = TRUE};
    g_auto(TlSummaryReader) summary = {.trace = trace};
    for (guint32 index = tl_log_block_at_time(trace, search->range.begin);
         index < trace->blocks->len && !g_cancellable_is_cancelled(cancellable); index++) {
        const TlLogBlock *block = tl_log_block(trace, index);
        if (MIN(block->first_time, block->earliest_call) >= search->range.end)
            continue;
        guint32 count;
        const TlCrossingCall *calls =
            tl_summary_calls(&summary, block->calls, block->first_time, &count);
        for (guint32 i = 0; i < count; i++)
            offer_call(search, calls[i].when, calls[i].actor, calls[i].class_id,
                       lane_at(trace, calls[i].actor, calls[i].when.begin));
        const TlBatch *batch = tl_log_read_block(&reader, index);
        for (const TlEvent *event = batch->events; event && event < batch->events + batch->n_events;
             event++) {
            TlEvent *entry = &entries[event->actor];
            if (tl_trace_class(trace, event->class_id)->role == TL_ROLE_SYSCALL_ENTRY)
                *entry = *event;
            else if (event->flags & TL_EVENT_PAIRED)
                offer_call(search, (TlRange){entry->time, event->time}, event->actor,
                           entry->class_id, entry->lane);
        }
    }
}

void tl_delays_visit(const TlTrace *trace, const TlQuery *query, TlDelayKind kind,
                     void (*visit)(const TlDelay *delay, gpointer data), gpointer data,
                     GCancellable *cancellable)
{
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    g_autofree guint8 *lanes = tl_query_lanes(query, trace);
    Search search = {.trace = trace,
                     .range = query->range,
                     .threads = threads,
                     .lanes = lanes,
                     .any_lane = !query->cpus,
                     .visit = visit,
                     .data = data};
    if (kind == TL_DELAY_SYSCALL)
        visit_calls(&search, cancellable);
    for (guint32 i = TL_FIRST_TASK; kind == TL_DELAY_CPU && i < trace->threads->len &&
                                    !g_cancellable_is_cancelled(cancellable);
         i++)
        if (threads[i])
            visit_waits(&search, i);
    for (guint32 i = 0; kind == TL_DELAY_INTERRUPT && i < trace->tracks->len &&
                        !g_cancellable_is_cancelled(cancellable);
         i++)
        if (lanes[i])
            visit_handlers(&search, i);
}

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

gboolean tl_delay_is_idle_call(const TlDelay *delay)
{
    /* In the order of strcmp(). */
    static const char *const idle[] = {"_newselect",
                                       "accept",
                                       "accept4",
                                       "clock_nanosleep",
                                       "clock_nanosleep_time64",
                                       "epoll_pwait",
                                       "epoll_pwait2",
                                       "epoll_wait",
                                       "io_getevents",
                                       "io_pgetevents",
                                       "io_pgetevents_time64",
                                       "mq_timedreceive",
                                       "mq_timedreceive_time64",
                                       "msgrcv",
                                       "nanosleep",
                                       "pause",
                                       "poll",
                                       "ppoll",
                                       "ppoll_time64",
                                       "pselect6",
                                       "pselect6_time64",
                                       "restart_syscall",
                                       "rt_sigsuspend",
                                       "rt_sigtimedwait",
                                       "rt_sigtimedwait_time64",
                                       "select",
                                       "sigsuspend",
                                       "wait4",
                                       "waitid",
                                       "waitpid"};
    return delay->cause &&
           bsearch(delay->cause, idle, G_N_ELEMENTS(idle), sizeof *idle, compare_names) != NULL;
}

guint32 tl_longest_on_cpu(const TlTrace *trace, guint32 lane, TlRange when, gint64 *ns)
{
    g_autoptr(GHashTable) times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    guint32 longest = TL_NOBODY;
    TlTrackCursor cursor;
    *ns = 0;
    if (lane >= trace->tracks->len)
        return TL_NOBODY;
    tl_track_cursor_init(&cursor, TL_AT(trace->tracks, TlTrack, lane), trace->file, when.begin);
    do {
        gpointer key = GUINT_TO_POINTER(cursor.change.subject);
        gint64 *sum = g_hash_table_lookup(times, key);
        if (!sum)
            g_hash_table_insert(times, key, sum = g_new0(gint64, 1));
        *sum += tl_range_length(tl_range_clip((TlRange){cursor.change.time, cursor.end}, when));
        longest = *sum > *ns ? cursor.change.subject : longest;
        *ns = MAX(*ns, *sum);
    } while (cursor.end < when.end && tl_track_cursor_next(&cursor));
    return longest;
}
