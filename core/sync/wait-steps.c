#include "sync/wait-steps.h"

#include "base/progress.h"
#include "base/text.h"

/* Wake-ups at one instant could lead in a circle. */
enum { MAX_DEPTH = 4096 };
enum { TURNS_PER_PROGRESS = 4096, CURSORS = 256 };

typedef struct {
    guint32 thread;
    gint64 until;
} Level;

typedef struct {
    const TlTrace *trace;
    const TlPackets *packets;
    void (*visit)(const TlWaitStep *step, gpointer data);
    gpointer data;
    TlWaitStep last; /* which the next may lengthen; its thread is TL_NOBODY before the first */
    Level *levels;   /* the first @depth + 1 are in use */
    TlTrackCursor *cursors; /* by thread, modulo CURSORS: a chain comes back to the same few */
    guint depth;
    gint64 now;
} Chain;

const char *tl_step_state_name(TlStepState state)
{
    static const char *const names[] = {"running", "interrupted", "runnable",
                                        "blocked", "unknown",     "absent"};
    return names[state];
}

static void add_step(Chain *chain, gint64 end, TlStepState state, const char *reason)
{
    const Level *level = &chain->levels[chain->depth];
    TlWaitStep *last = &chain->last;
    reason = tl_intern_string(reason);
    if (last->thread == level->thread && last->state == state && last->reason == reason) {
        last->when.end = end;
    } else {
        if (last->thread)
            chain->visit(last, chain->data);
        *last = (TlWaitStep){.when = {.begin = chain->now, .end = end},
                             .thread = level->thread,
                             .depth = chain->depth,
                             .state = state,
                             .reason = reason};
    }
    chain->now = end;
}

static void begin_level(Chain *chain, guint depth, guint32 thread, gint64 until)
{
    chain->levels[chain->depth = depth] = (Level){.thread = thread, .until = until};
}

/* On the thread's state at the present. */
static TlTrackCursor *cursor_of(const Chain *chain, guint32 thread)
{
    const TlTrack *track = &tl_trace_thread(chain->trace, thread)->track;
    TlTrackCursor *cursor = &chain->cursors[thread % CURSORS];
    if (cursor->track == track)
        tl_track_cursor_seek(cursor, chain->now);
    else
        tl_track_cursor_init(cursor, track, chain->trace->file, chain->now);
    return cursor;
}

static const char *cause_of(const TlTrace *trace, const TlChange *wake)
{
    if (wake->state != TL_THREAD_WOKEN)
        return "no wake-up is recorded";
    switch (tl_change_wake_source(wake)) {
    case TL_WAKE_TIMER:
        return "timer";
    case TL_WAKE_BLOCK_IO:
        return TL_REASON_BLOCK_IO;
    case TL_WAKE_INTERRUPT:
        return tl_trace_interrupt(trace, wake->subject)->name;
    default:
        return "the waker is unknown";
    }
}

/* The change that ends a sleep, or begins a life. */
static TlChange next_change(TlTrackCursor *cursor)
{
    TlChange current = cursor->change;
    return tl_track_cursor_next(cursor) ? cursor->change : current;
}

/* FALSE if no packet ended the sleep. */
static gboolean follow_packet(Chain *chain, guint32 thread, TlRange sleep, gint64 end)
{
    TlSpan packet;
    if (!chain->packets || !tl_packets_find_waker(chain->packets, thread, sleep, &packet))
        return FALSE;
    if (chain->now >= packet.when.begin)
        add_step(chain, end, TL_STEP_BLOCKED, "network");
    else if (packet.thread && chain->depth < MAX_DEPTH)
        begin_level(chain, chain->depth + 1, packet.thread, MIN(packet.when.begin, end));
    else
        add_step(chain, MIN(packet.when.begin, end), TL_STEP_BLOCKED, "the other host’s kernel");
    return TRUE;
}

static void follow_sleep(Chain *chain, const Level *level, TlTrackCursor *cursor, gint64 end,
                         gboolean unborn)
{
    gint64 asleep = cursor->change.time;
    TlChange wake = next_change(cursor);
    if (!unborn && wake.state == TL_THREAD_WOKEN &&
        follow_packet(chain, level->thread, (TlRange){asleep, wake.time}, end))
        return;
    guint32 waker = tl_change_waker(&wake);
    /* An event that may have run on the wakee's own CPU names only who was running there. */
    gboolean trusted =
        !(wake.flags & TL_CHANGE_INFERRED) || !(chain->trace->roles & TL_ROLE_BIT(TL_ROLE_WAKING));
    if (waker >= TL_FIRST_TASK && waker != level->thread && trusted && chain->depth < MAX_DEPTH)
        begin_level(chain, chain->depth + 1, waker, end);
    else
        add_step(chain, end, unborn ? TL_STEP_ABSENT : TL_STEP_BLOCKED,
                 unborn ? "not yet born" : cause_of(chain->trace, &wake));
}

static void advance(Chain *chain, const Level *level)
{
    const TlTrace *trace = chain->trace;
    TlRange life = tl_thread_life(trace, tl_trace_thread(trace, level->thread));
    TlTrackCursor *cursor = cursor_of(chain, level->thread);
    TlChange change = cursor->change;
    gint64 end = MIN(cursor->end, level->until);
    if (chain->now >= life.end)
        add_step(chain, level->until, TL_STEP_ABSENT, "ended");
    else if (chain->now < life.begin && chain->depth == 0)
        add_step(chain, MIN(life.begin, level->until), TL_STEP_ABSENT, "not yet born");
    else if (chain->now < life.begin)
        follow_sleep(chain, level, cursor, MIN(life.begin, level->until), TRUE);
    else if (change.state == TL_THREAD_UNKNOWN)
        add_step(chain, MIN(end, life.end), TL_STEP_UNKNOWN, NULL);
    else if (change.state == TL_THREAD_INTERRUPTED)
        add_step(chain, end, TL_STEP_INTERRUPTED, tl_change_detail(trace, &change));
    else if (tl_state_is_on_cpu(change.state))
        add_step(chain, end, TL_STEP_RUNNING, NULL);
    else if (change.state < TL_THREAD_SLEEPING)
        add_step(chain, end, TL_STEP_RUNNABLE,
                 change.state == TL_THREAD_WOKEN ? "waiting for a CPU" : "preempted");
    else
        follow_sleep(chain, level, cursor, end, FALSE);
}

void tl_wait_steps_find(const TlTrace *trace, const TlPackets *packets, guint32 thread,
                        TlRange range, void (*visit)(const TlWaitStep *step, gpointer data),
                        gpointer data, GCancellable *cancellable)
{
    g_autofree Level *levels = g_new(Level, MAX_DEPTH + 1);
    g_autofree TlTrackCursor *cursors = g_new0(TlTrackCursor, CURSORS);
    Chain chain = {.trace = trace,
                   .packets = packets,
                   .visit = visit,
                   .data = data,
                   .levels = levels,
                   .cursors = cursors,
                   .now = range.begin};
    begin_level(&chain, 0, thread, range.end);
    for (guint turn = 0; chain.now < range.end && !g_cancellable_is_cancelled(cancellable);
         turn++) {
        if (turn % TURNS_PER_PROGRESS == 0)
            tl_progress_report(cancellable,
                               (double)(chain.now - range.begin) / (double)tl_range_length(range));
        const Level *level = &levels[chain.depth];
        if (chain.now < level->until)
            advance(&chain, level);
        else
            chain.depth--;
    }
    if (chain.last.thread)
        visit(&chain.last, data);
}
