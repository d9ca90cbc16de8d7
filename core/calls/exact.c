#include "calls/exact.h"

#include <glib/gi18n.h>

/* A call gets its node only when it has something to show in the range. */
typedef struct {
    guint32 function, node;
} Open;

/* Time is charged to the innermost call at each entry and exit, so no instant counts twice. */
typedef struct {
    TlProfile *profile;
    const TlTrace *trace;
    const TlCalls *calls;
    TlRange range;
    const guint8 *threads;
    gboolean by_process;
    gulong n_partial;

    /* Of the stack that is being replayed. */
    Open *open;
    guint depth;
    gboolean has_begun;
    gint64 charged_until;
    TlTrackCursor states;
} Builder;

static TlCallTotals *top_totals(Builder *builder, guint32 thread)
{
    Open *open = builder->open;
    guint32 process =
        builder->by_process ? tl_trace_thread(builder->trace, thread)->process : TL_NOBODY;
    guint depth = builder->depth;
    while (depth > 0 && !open[depth - 1].node)
        depth--;
    for (; depth < builder->depth; depth++)
        open[depth].node = tl_profile_child(builder->profile, depth ? open[depth - 1].node : 0,
                                            open[depth].function, process);
    return &tl_profile_node(builder->profile, open[depth - 1].node)->totals;
}

static TlCost cost_of(TlTrackCursor *states, TlRange when)
{
    TlCost cost = {.weight = tl_range_length(when)};
    if (states->end <= when.begin)
        tl_track_cursor_seek(states, when.begin);
    do {
        TlRange state = {.begin = states->change.time, .end = states->end};
        gint64 ns = tl_range_length(tl_range_clip(state, when));
        cost.on_cpu += tl_state_is_on_cpu(states->change.state) ? ns : 0;
        cost.waiting += states->change.state >= TL_THREAD_PREEMPTED ? ns : 0;
    } while (states->end < when.end && tl_track_cursor_next(states));
    return cost;
}

static void charge(Builder *builder, guint32 thread, gint64 time)
{
    TlRange when =
        tl_range_clip((TlRange){.begin = builder->charged_until, .end = time}, builder->range);
    builder->charged_until = MAX(time, builder->charged_until);
    if (builder->depth && tl_range_length(when)) {
        TlCost cost = cost_of(&builder->states, when);
        tl_cost_add(&top_totals(builder, thread)->self, &cost);
    }
}

static void enter(const TlSpan *call, gpointer data)
{
    Builder *builder = data;
    if (!builder->threads[call->thread])
        return;
    if (!builder->has_begun) {
        builder->has_begun = TRUE;
        builder->charged_until = MAX(call->when.begin, builder->range.begin);
        tl_track_cursor_init(&builder->states,
                             &tl_trace_thread(builder->trace, call->thread)->track,
                             builder->trace->file, builder->charged_until);
    }
    charge(builder, call->thread, call->when.begin);
    builder->open[builder->depth++] =
        (Open){.function = tl_call_function_index(builder->calls, call)};
}

static void leave(const TlSpan *call, gpointer data)
{
    Builder *builder = data;
    if (!builder->threads[call->thread])
        return;
    charge(builder, call->thread, call->when.end);
    TlRange shown = tl_range_clip(call->when, builder->range);
    gboolean begins_inside = tl_range_contains(builder->range, call->when.begin);
    if (begins_inside || tl_range_length(shown)) {
        TlCallTotals *totals = top_totals(builder, call->thread);
        gboolean is_partial = (call->flags & TL_CALL_PARTIAL) != 0;
        totals->calls += begins_inside && !(call->flags & TL_CALL_INHERITED);
        totals->partial |= is_partial;
        builder->n_partial += is_partial;
        tl_call_totals_note(totals, shown, call->thread);
    }
    builder->depth--;
}

/* Returns whether the stack has calls, at any time. */
static gboolean add_stack(Builder *builder, guint32 stack, GCancellable *cancellable)
{
    guint32 n_depths = tl_calls_count_depths(builder->calls, stack);
    if (n_depths == 0)
        return FALSE;
    builder->open = g_new(Open, n_depths);
    builder->has_begun = FALSE;
    TlCallVisitor visitor = {.enter = enter, .leave = leave, .data = builder};
    tl_calls_replay(builder->calls, stack, builder->range, &visitor, cancellable);
    g_clear_pointer(&builder->open, g_free);
    return TRUE;
}

void tl_profile_add_calls(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                          gboolean by_process, const TlCalls *calls, GCancellable *cancellable)
{
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    Builder builder = {.profile = profile,
                       .trace = trace,
                       .calls = calls,
                       .range = query->range,
                       .threads = threads,
                       .by_process = by_process};
    profile->weight_is_time = TRUE;
    profile->knows_states = (trace->roles & TL_SWITCH_ROLES) != 0;
    gboolean some_name_no_thread = FALSE;
    for (guint32 stack = 0; stack < tl_count_stacks(trace); stack++) {
        gboolean is_of_thread = stack < trace->threads->len;
        if (is_of_thread ? !threads[stack] : !threads[TL_NOBODY] && !threads[TL_IDLE])
            continue;
        some_name_no_thread |= add_stack(&builder, stack, cancellable) && !is_of_thread;
        add_stack(&builder, tl_kernel_stack(trace, stack), cancellable);
    }
    if (builder.n_partial)
        tl_profile_add_note(profile,
                            _("Partial calls, whose entry or exit is not in the trace: %lu."),
                            builder.n_partial);
    if (some_name_no_thread)
        tl_profile_add_note(profile, _("Some calls name no thread; record with “lttng add-context "
                                       "--userspace --type vtid”."));
    if (query->filter || query->cpus)
        tl_profile_add_note(profile, _("A filter or a CPU does not narrow exact calls."));
}
