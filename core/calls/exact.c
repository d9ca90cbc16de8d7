#include "calls/exact.h"

#include "calls/frames.h"

/* Time is charged to the top frame at each entry and exit, so no instant counts twice. */
typedef struct {
    GArray *open; /* Open */
    gint64 charged_until;
    TlTrackCursor cursor;
} Stack;

/* A frame gets its node only when it has something to show in the range. */
typedef struct {
    guint32 function, node;
} Open;

typedef struct {
    TlProfile *profile;
    const TlTrace *trace;
    const TlQuery *query;
    guint8 *threads;
    Stack **stacks;
    guint64 n_partial;
    gboolean by_process;
} Builder;

static TlCallTotals *top_totals(Builder *builder, Stack *stack, guint32 thread)
{
    Open *open = TL_AT(stack->open, Open, 0);
    guint32 process =
        builder->by_process ? tl_trace_thread(builder->trace, thread)->process : TL_NOBODY;
    guint depth = stack->open->len;
    while (depth > 0 && !open[depth - 1].node)
        depth--;
    for (; depth < stack->open->len; depth++)
        open[depth].node = tl_profile_child(builder->profile, depth ? open[depth - 1].node : 0,
                                            open[depth].function, process);
    return &tl_profile_node(builder->profile, open[depth - 1].node)->totals;
}

static TlCost cost_of(TlTrackCursor *cursor, TlRange when)
{
    TlCost cost = {tl_range_length(when)};
    if (cursor->end <= when.begin)
        tl_track_cursor_seek(cursor, when.begin);
    do {
        gint64 ns =
            tl_range_length(tl_range_clip((TlRange){cursor->change.time, cursor->end}, when));
        cost.on_cpu += tl_state_is_on_cpu(cursor->change.state) ? ns : 0;
        cost.waiting += cursor->change.state >= TL_THREAD_PREEMPTED ? ns : 0;
    } while (cursor->end < when.end && tl_track_cursor_next(cursor));
    return cost;
}

static void charge(Builder *builder, Stack *stack, guint32 thread, gint64 time)
{
    TlRange when = tl_range_clip((TlRange){stack->charged_until, time}, builder->query->range);
    stack->charged_until = MAX(time, stack->charged_until);
    if (stack->open->len && tl_range_length(when)) {
        TlCost cost = cost_of(&stack->cursor, when);
        tl_cost_add(&top_totals(builder, stack, thread)->self, &cost);
    }
}

static void enter(guint32 index, const TlFrame *frame, gpointer data)
{
    Builder *builder = data;
    if (!builder->threads[frame->thread])
        return;
    Stack *stack = builder->stacks[index];
    if (!stack) {
        stack = builder->stacks[index] = g_new(Stack, 1);
        stack->open = TL_ARRAY_NEW(Open);
        stack->charged_until = frame->when.begin;
        tl_track_cursor_init(&stack->cursor, &tl_trace_thread(builder->trace, frame->thread)->track,
                             builder->trace->file, frame->when.begin);
    }
    charge(builder, stack, frame->thread, frame->when.begin);
    TL_APPEND(stack->open, Open, frame->function);
}

static void leave(guint32 index, const TlFrame *frame, gpointer data)
{
    Builder *builder = data;
    Stack *stack = builder->stacks[index];
    TlRange range = builder->query->range;
    if (!builder->threads[frame->thread])
        return;
    charge(builder, stack, frame->thread, frame->when.end);
    gboolean begins_inside = tl_range_contains(range, frame->when.begin);
    if (begins_inside || tl_range_length(tl_range_clip(frame->when, range))) {
        TlCallTotals *totals = top_totals(builder, stack, frame->thread);
        totals->calls += begins_inside && !frame->inherited;
        totals->partial |= frame->partial;
        builder->n_partial += frame->partial;
        tl_call_totals_note(totals, tl_range_clip(frame->when, range), frame->thread);
    }
    g_array_set_size(stack->open, stack->open->len - 1);
}

void tl_profile_add_calls(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                          gboolean by_process, TlFunctions *functions, GCancellable *cancellable)
{
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    g_autofree Stack **stacks = g_new0(Stack *, tl_count_stacks(trace));
    Builder builder = {profile, trace, query, threads, stacks, .by_process = by_process};
    profile->weight_is_time = TRUE;
    profile->knows_states = (trace->roles & TL_SWITCH_ROLES) != 0;
    tl_frames_walk(trace, functions, &(TlFrameVisitor){enter, leave, &builder}, cancellable);
    gboolean has_strays = FALSE;
    for (guint32 i = 0; i < tl_count_stacks(trace); i++)
        if (stacks[i]) {
            has_strays |= i >= trace->threads->len;
            g_array_unref(stacks[i]->open);
            g_free(stacks[i]);
        }
    if (builder.n_partial)
        g_string_append_printf(
            profile->note,
            "Partial calls, whose entry or exit is not in the trace: %" G_GUINT64_FORMAT ". ",
            builder.n_partial);
    if (has_strays)
        g_string_append(
            profile->note,
            "Some calls name no thread; record with “lttng add-context --userspace --type vtid”. ");
    if (query->filter || query->cpus)
        g_string_append(profile->note, "A filter or a CPU does not narrow exact calls. ");
}
