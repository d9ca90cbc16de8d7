#include "query/follow.h"

#include "query/gathered.h"

/* Bounds the walks that look for context, so that they stay instant on any track. */
enum { MAX_CONTEXT_STEPS = 1 << 20 };

static gboolean span_at(const TlTrace *trace, const TlTrack *track, TlRange bounds, gint64 time,
                        TlStateSpan *span)
{
    if (!tl_range_contains(bounds, time))
        return FALSE;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, track, trace->file, time);
    *span = (TlStateSpan){.when = tl_range_clip((TlRange){cursor.change.time, cursor.end}, bounds),
                          .change = cursor.change};
    return TRUE;
}

static void thread_cursor(TlTrackCursor *cursor, const TlTrace *trace, guint32 thread, gint64 time)
{
    tl_track_cursor_init(cursor, &tl_trace_thread(trace, thread)->track, trace->file, time);
}

static TlRange life_of(const TlTrace *trace, guint32 thread)
{
    return tl_thread_life(trace, tl_trace_thread(trace, thread));
}

static gboolean step(TlTrackCursor *cursor, int direction)
{
    return direction > 0 ? tl_track_cursor_next(cursor) : tl_track_cursor_previous(cursor);
}

gboolean tl_follow_thread_at(const TlTrace *trace, guint32 thread, gint64 time, TlStateSpan *span)
{
    return thread >= TL_FIRST_TASK && span_at(trace, &tl_trace_thread(trace, thread)->track,
                                              life_of(trace, thread), time, span);
}

gboolean tl_follow_cpu_at(const TlTrace *trace, guint32 lane, gint64 time, TlStateSpan *span)
{
    return tl_trace_cpu(trace, lane) >= 0 && span_at(trace, TL_AT(trace->tracks, TlTrack, lane),
                                                     tl_trace_everything(trace), time, span);
}

gboolean tl_follow_thread_step(const TlTrace *trace, guint32 thread, gint64 time, int direction,
                               TlStateSpan *span)
{
    TlRange life = life_of(trace, thread);
    gint64 target = direction > 0 ? MAX(time, life.begin) : MIN(time, life.end - 1);
    if (tl_follow_thread_at(trace, thread, time, span))
        target = direction > 0 ? span->when.end : span->when.begin - 1;
    return tl_follow_thread_at(trace, thread, target, span);
}

gboolean tl_follow_cpu_step(const TlTrace *trace, guint32 lane, gint64 time, int direction,
                            TlChange *change)
{
    if (lane >= trace->tracks->len)
        return FALSE;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, TL_AT(trace->tracks, TlTrack, lane), trace->file, time);
    while (step(&cursor, direction))
        if (cursor.change.flags & TL_CHANGE_SWITCH && cursor.change.subject >= TL_FIRST_TASK &&
            cursor.change.time != time) {
            *change = cursor.change;
            return TRUE;
        }
    return FALSE;
}

/* Whether the running sums in memory show time on a CPU within @range. */
static gboolean surely_ran(const TlTrack *track, TlRange range)
{
    TlParts top = tl_track_top(track);
    guint32 first = tl_parts_find(&top, range.begin) + 1, last = tl_parts_find(&top, range.end);
    return first < last && tl_totals_on_cpu(&tl_part(&top, last)->before) >
                               tl_totals_on_cpu(&tl_part(&top, first)->before);
}

gboolean tl_follow_is_active(const TlTrace *trace, guint32 thread, TlRange range)
{
    range = tl_range_clip(range, life_of(trace, thread));
    if (tl_range_length(range) == 0)
        return FALSE;
    if (surely_ran(&tl_trace_thread(trace, thread)->track, range))
        return TRUE;
    TlTrackCursor cursor;
    thread_cursor(&cursor, trace, thread, range.begin);
    while (!tl_state_is_on_cpu(cursor.change.state)) {
        /* Learning a state, as from the state dump, is no activity. */
        gboolean was_known = cursor.change.state != TL_THREAD_UNKNOWN;
        if (cursor.end >= range.end || !tl_track_cursor_next(&cursor))
            return FALSE;
        if (cursor.change.state == TL_THREAD_WOKEN ||
            (was_known && cursor.change.state != TL_THREAD_UNKNOWN))
            break;
    }
    return TRUE;
}

gint64 tl_follow_cpu_time(const TlTrace *trace, guint32 thread, TlRange range)
{
    range = tl_range_clip(range, life_of(trace, thread));
    if (tl_range_length(range) == 0)
        return 0;
    TlTotals totals = tl_track_totals(&tl_trace_thread(trace, thread)->track, trace->file, range);
    return tl_totals_on_cpu(&totals);
}

/* Without reading a block. */
static gint64 whole_cpu_time(const TlTrace *trace, const TlTrack *track)
{
    TlTotals totals = track->before_tail;
    for (guint32 i = 0; i < track->n_tail; i++)
        tl_totals_add(&totals, &track->tail[i],
                      i + 1 < track->n_tail ? track->tail[i + 1].time : trace->end);
    return tl_totals_on_cpu(&totals);
}

static gboolean is_tracer(const TlTrace *trace, guint32 process)
{
    const char *name = tl_process_name(trace, tl_trace_process(trace, process));
    return name && (g_str_has_prefix(name, "lttng") || g_str_equal(name, "perf") ||
                    g_str_equal(name, "trace-cmd"));
}

guint32 tl_follow_busiest_process(const TlTrace *trace)
{
    g_autofree gint64 *cpu_ns = g_new0(gint64, trace->processes->len);
    guint32 busiest = TL_NOBODY;
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++) {
        guint32 process = tl_trace_thread(trace, thread)->process;
        cpu_ns[process] += whole_cpu_time(trace, &tl_trace_thread(trace, thread)->track);
        if (cpu_ns[process] > cpu_ns[busiest] && !is_tracer(trace, process))
            busiest = process;
    }
    return busiest;
}

static TlWakeUp wake_up_of(const TlTrackCursor *cursor, guint32 thread)
{
    return (TlWakeUp){
        .change = cursor->change, .wakee = thread, .run_lane = TL_NO_LANE, .run_time = cursor->end};
}

void tl_follow_wake_ups(const TlTrace *trace, guint32 thread, TlRange range, guint max_changes,
                        GArray *wake_ups)
{
    if (tl_range_length(tl_range_clip(range, life_of(trace, thread))) == 0)
        return;
    /* Nearly every block is full, and a wide view has many in each row. */
    TlParts top = tl_track_top(&tl_trace_thread(trace, thread)->track);
    guint32 too_many = max_changes / TL_TRACK_BLOCK + 3;
    if (tl_parts_count_blocks_within(&top, trace->file, range, too_many) >= too_many)
        return;
    guint before = wake_ups->len;
    TlTrackCursor cursor;
    tl_track_cursor_sweep(&cursor, &tl_trace_thread(trace, thread)->track, trace->file,
                          tl_thread_reading(trace, thread, range), range.begin);
    for (guint steps = 0; cursor.change.time < range.end; steps++) {
        if (steps > max_changes) {
            g_array_set_size(wake_ups, before);
            return;
        }
        TlWakeUp wake_up = wake_up_of(&cursor, thread);
        gboolean more = tl_track_cursor_next(&cursor);
        if (more && tl_state_is_on_cpu(cursor.change.state))
            wake_up.run_lane = cursor.change.lane;
        if (wake_up.change.state == TL_THREAD_WOKEN)
            g_array_append_val(wake_ups, wake_up);
        if (!more)
            return;
    }
}

gboolean tl_follow_waker(const TlTrace *trace, guint32 thread, gint64 time, TlWakeUp *wake_up,
                         GCancellable *cancellable)
{
    TlTrackCursor cursor;
    thread_cursor(&cursor, trace, thread, time);
    if (cursor.change.state >= TL_THREAD_SLEEPING)
        tl_track_cursor_next(&cursor);
    while (cursor.change.state != TL_THREAD_WOKEN)
        if (!tl_track_cursor_previous(&cursor) || g_cancellable_is_cancelled(cancellable))
            return FALSE;
    *wake_up = wake_up_of(&cursor, thread);
    return TRUE;
}

static gboolean first_woken_by(const TlTrace *trace, guint32 waker, TlRange range,
                               TlWakeUp *wake_up)
{
    gboolean found = FALSE;
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++) {
        if (tl_range_length(tl_range_clip(range, life_of(trace, thread))) == 0)
            continue;
        TlTrackCursor cursor;
        thread_cursor(&cursor, trace, thread, range.begin - 1);
        while (cursor.end < range.end && tl_track_cursor_next(&cursor))
            if (tl_change_waker(&cursor.change) == waker) {
                *wake_up = wake_up_of(&cursor, thread);
                range.end = cursor.change.time;
                found = TRUE;
            }
    }
    return found;
}

gboolean tl_follow_wakee(const TlTrace *trace, guint32 thread, gint64 time, TlWakeUp *wake_up,
                         GCancellable *cancellable)
{
    /* Tracks record who woke them, not whom they woke: search all, in windows that grow. */
    gint64 last = MIN(life_of(trace, thread).end, trace->end);
    gint64 length = TL_SECOND / 1000;
    for (time++; time <= last && !g_cancellable_is_cancelled(cancellable);) {
        if (first_woken_by(trace, thread, (TlRange){time, time + length}, wake_up))
            return TRUE;
        time += length;
        length = MIN(length, TL_MAX_TIME / 4) * 2;
    }
    return FALSE;
}

static int relevance(TlLogReader *reader, const TlEvent *event, guint32 thread, guint32 lane)
{
    const TlTrace *trace = reader->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    TlPayload payload = tl_batch_payload(&reader->batch, event);
    gint64 tid = tl_thread_actor_at(trace, tl_trace_thread(trace, thread), event->time)->tid;
    gboolean involved = tl_trace_actor(trace, event->actor)->thread == thread ||
                        tl_slot_integer(class, TL_SLOT_TID, payload, -1) == tid ||
                        tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, -1) == tid;
    return class->role == TL_ROLE_NONE ? 0 : involved * 2 + (event->lane == lane);
}

guint64 tl_follow_evidence(TlLogReader *reader, gint64 time, guint32 thread, guint32 lane)
{
    enum { MAX_SIMULTANEOUS = 4096 };
    guint64 best = TL_NO_EVENT, first = tl_log_find(reader, time);
    int best_relevance = 0;
    for (guint64 position = first; position < first + MAX_SIMULTANEOUS; position++) {
        const TlEvent *event = tl_log_event(reader, position);
        if (!event || event->time != time)
            break;
        int score = relevance(reader, event, thread, lane);
        if (score > best_relevance) {
            best_relevance = score;
            best = position;
        }
    }
    return best;
}

/* These states use their subject for something else, and leave a system call as it was. */
static gboolean hides_call(const TlChange *change)
{
    return change->state == TL_THREAD_INTERRUPTED || change->state == TL_THREAD_WOKEN;
}

static guint64 evidence_in_role(TlLogReader *reader, gint64 time, guint32 thread, TlRole role)
{
    guint64 position = tl_follow_evidence(reader, time, thread, TL_NO_LANE);
    const TlEvent *event = position == TL_NO_EVENT ? NULL : tl_log_event(reader, position);
    return event && tl_trace_class(reader->trace, event->class_id)->role == role ? position
                                                                                 : TL_NO_EVENT;
}

TlCallEvents tl_follow_call(TlLogReader *reader, guint32 thread, gint64 time)
{
    TlTrackCursor cursor;
    thread_cursor(&cursor, reader->trace, thread, time);
    while (hides_call(&cursor.change) && tl_track_cursor_previous(&cursor))
        continue;
    TlCallEvents call = {
        .class_id = cursor.change.subject, .entry = TL_NO_EVENT, .exit = TL_NO_EVENT};
    if (!call.class_id)
        return call;

    gint64 entered = cursor.change.time;
    for (guint i = 0; i < MAX_CONTEXT_STEPS && tl_track_cursor_previous(&cursor); i++) {
        if (hides_call(&cursor.change))
            continue;
        if (cursor.change.subject != call.class_id)
            break;
        entered = cursor.change.time;
    }
    call.entry = evidence_in_role(reader, entered, thread, TL_ROLE_SYSCALL_ENTRY);

    tl_track_cursor_seek(&cursor, time);
    for (guint i = 0; i < MAX_CONTEXT_STEPS && tl_track_cursor_next(&cursor); i++)
        if (!hides_call(&cursor.change) && cursor.change.subject != call.class_id) {
            call.exit = evidence_in_role(reader, cursor.change.time, thread, TL_ROLE_SYSCALL_EXIT);
            break;
        }
    return call;
}

static gint64 priority_at_switch(TlLogReader *reader, guint32 thread, const TlChange *change)
{
    guint64 position = evidence_in_role(reader, change->time, thread, TL_ROLE_SWITCH);
    const TlEvent *event = position == TL_NO_EVENT ? NULL : tl_log_event(reader, position);
    if (!event)
        return TL_UNKNOWN;
    const TlClass *class = tl_trace_class(reader->trace, event->class_id);
    TlSlot slot = tl_state_is_on_cpu(change->state) ? TL_SLOT_OTHER_PRIORITY : TL_SLOT_PRIORITY;
    gint64 priority =
        tl_slot_integer(class, slot, tl_batch_payload(&reader->batch, event), TL_UNKNOWN);
    return ABS(MAX(priority, -G_MAXINT64)) > G_MAXINT32 ? TL_UNKNOWN
                                                        : priority + class->dialect.priority_bias;
}

gint64 tl_follow_priority(TlLogReader *reader, guint32 thread, gint64 time)
{
    TlTrackCursor cursor;
    thread_cursor(&cursor, reader->trace, thread, time);
    for (guint i = 0; i < MAX_CONTEXT_STEPS; i++) {
        TlChange later = cursor.change;
        if (!tl_track_cursor_previous(&cursor))
            break;
        if (tl_state_is_on_cpu(later.state) != tl_state_is_on_cpu(cursor.change.state))
            return priority_at_switch(reader, thread, &later);
    }
    return TL_UNKNOWN;
}
