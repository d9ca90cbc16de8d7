#include "calls/blocked.h"

#include "base/text.h"
#include "calls/switch-stacks.h"

#include <glib/gi18n.h>

/* A thread's waits are charged in order of time. */
typedef struct {
    TlTrackCursor states; /* at the first that is not charged yet */
    TlRange range;        /* the query's, within the thread's life */
    gboolean is_done;
} Waiter;

typedef struct {
    TlProfile *profile;
    const TlTrace *trace;
    TlFunctions *functions;
    Waiter **waiters; /* by thread; NULL unless it is chosen, and blocked in the range */
    gboolean by_process, has_stacks, lacks_stacks;
} Builder;

static gboolean is_blocked(const Waiter *waiter)
{
    TlRange state = {.begin = waiter->states.change.time, .end = waiter->states.end};
    return !waiter->is_done && tl_state_is_blocked(waiter->states.change.state) &&
           tl_range_length(tl_range_clip(state, waiter->range)) > 0;
}

static void step(Waiter *waiter)
{
    waiter->is_done =
        waiter->states.end >= waiter->range.end || !tl_track_cursor_next(&waiter->states);
}

/* Charges the wait at the thread's cursor to @frames, which are innermost first. */
static void charge(const Builder *builder, guint32 thread, const guint32 *frames, guint n_frames,
                   gboolean is_partial)
{
    const Waiter *waiter = builder->waiters[thread];
    TlRange wait = tl_range_clip(
        (TlRange){.begin = waiter->states.change.time, .end = waiter->states.end}, waiter->range);
    guint32 process =
        builder->by_process ? tl_trace_thread(builder->trace, thread)->process : TL_NOBODY;
    guint32 node = 0;
    for (guint i = n_frames; i-- > 0;) {
        node = tl_profile_child(builder->profile, node, frames[i], process);
        TlCallTotals *totals = &tl_profile_node(builder->profile, node)->totals;
        totals->partial |= is_partial && i + 1 == n_frames;
        tl_call_totals_note(totals, wait, thread);
    }
    tl_cost_add(&tl_profile_node(builder->profile, node)->totals.self,
                &(TlCost){.weight = tl_range_length(wait), .samples = 1});
}

/* Moves on to the state that holds at @time. No stack was found for the waits before it. */
static void skip_to(Builder *builder, guint32 thread, gint64 time)
{
    for (Waiter *waiter = builder->waiters[thread]; !waiter->is_done && waiter->states.end <= time;
         step(waiter)) {
        if (!is_blocked(waiter))
            continue;
        guint32 none = tl_functions_named(builder->functions, tl_intern_string(TL_NO_STACK), FALSE);
        charge(builder, thread, &none, 1, FALSE);
        builder->lacks_stacks = TRUE;
    }
}

static gboolean is_waiter(guint32 thread, gint64 time, gpointer data)
{
    return ((const Builder *)data)->waiters[thread] != NULL;
}

static void add_stack(const TlSwitchStack *stack, gpointer data)
{
    Builder *builder = data;
    Waiter *waiter = builder->waiters[stack->thread];
    skip_to(builder, stack->thread, stack->time);
    if (!is_blocked(waiter) || waiter->states.change.time != stack->time)
        return;
    charge(builder, stack->thread, TL_AT(stack->frames, guint32, 0), stack->frames->len,
           stack->is_partial);
    step(waiter);
}

/* A wait that began before the range has its stack there. */
static void add_first_wait(Builder *builder, guint32 thread, gint64 begin)
{
    const Waiter *waiter = builder->waiters[thread];
    gint64 time = waiter->states.change.time;
    if (!is_blocked(waiter) || time >= begin)
        return;
    g_autoptr(GArray) frames = tl_switch_stack_at(builder->trace, builder->functions, thread, time);
    if (frames->len)
        add_stack(&(TlSwitchStack){.thread = thread, .time = time, .frames = frames}, builder);
}

static Waiter *waiter_new(const TlTrace *trace, const TlThread *thread, TlRange range)
{
    TlTotals totals = tl_thread_totals(trace, thread, range);
    if (!totals.ns[TL_THREAD_SLEEPING] && !totals.ns[TL_THREAD_UNINTERRUPTIBLE] &&
        !totals.ns[TL_THREAD_STOPPED])
        return NULL;
    Waiter *waiter = g_new0(Waiter, 1);
    waiter->range = tl_range_clip(tl_thread_life(trace, thread), range);
    tl_track_cursor_init(&waiter->states, &thread->track, trace->file, waiter->range.begin);
    return waiter;
}

static void add_notes(const Builder *builder, const TlQuery *query)
{
    if (!builder->has_stacks)
        tl_profile_add_note(builder->profile,
                            _("The trace has no stacks of blocked threads. Record them with “perf "
                              "sched record -g”, with “trace-cmd record -e sched -T”, or with "
                              "LTTng's contexts callstack-kernel and callstack-user."));
    else if (builder->lacks_stacks)
        tl_profile_add_note(builder->profile, _("“[no stack]” is blocked time whose stack was not "
                                                "recorded, as when it began before the trace."));
    if (query->filter || query->cpus)
        tl_profile_add_note(builder->profile, _("A filter or a CPU does not narrow blocked time."));
}

void tl_profile_add_blocked_time(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                                 gboolean by_process, TlFunctions *functions,
                                 GCancellable *cancellable)
{
    g_autofree guint8 *chosen = tl_query_threads(query, trace);
    g_autofree Waiter **waiters = g_new0(Waiter *, trace->threads->len);
    Builder builder = {.profile = profile,
                       .trace = trace,
                       .functions = functions,
                       .waiters = waiters,
                       .by_process = by_process,
                       .has_stacks = tl_has_switch_stacks(trace)};
    profile->event = _("blocked time");
    profile->is_blocked_time = profile->weight_is_time = TRUE;
    for (guint32 i = TL_FIRST_TASK;
         i < trace->threads->len && !g_cancellable_is_cancelled(cancellable); i++) {
        waiters[i] = chosen[i] ? waiter_new(trace, tl_trace_thread(trace, i), query->range) : NULL;
        if (waiters[i] && builder.has_stacks)
            add_first_wait(&builder, i, query->range.begin);
    }
    TlSwitchVisitor visitor = {.wants = is_waiter, .visit = add_stack, .data = &builder};
    if (builder.has_stacks)
        tl_switch_stacks_visit(trace, functions, query->range, &visitor, cancellable);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        if (waiters[i] && !g_cancellable_is_cancelled(cancellable))
            skip_to(&builder, i, TL_MAX_TIME);
        g_free(waiters[i]);
    }
    add_notes(&builder, query);
}
