#include "calls/switch-stacks.h"

#include "calls/chains.h"
#include "query/scan.h"
#include "store/log.h"

/* A stack follows its switch within microseconds, unless a virtual CPU is paused between them. */
#define MAX_DELAY (TL_SECOND / 10)

typedef enum { KERNEL_PART = 1, USER_PART = 2 } Parts;

/* A CPU's last switch, while more of its stack may follow. */
typedef struct {
    TlSwitchStack stack;
    Parts parts;
    gboolean is_open;
} Pending;

typedef struct {
    const TlTrace *trace;
    TlFunctions *functions;
    TlRange range;
    const TlSwitchVisitor *visitor;
    Pending *lanes;
    guint n_open;
} Search;

static gboolean is_switch(const TlClass *class)
{
    return class->role == TL_ROLE_SWITCH ||
           (class->is_repeat && g_str_equal(tl_class_short_name(class), "sched_switch"));
}

/* What the events of a class add to the stack of a switch. */
static Parts parts_of(const TlClass *class)
{
    if (!tl_class_has_chain(class))
        return 0;
    if (g_str_equal(class->name, "kernel_stack"))
        return KERNEL_PART;
    if (g_str_equal(class->name, "user_stack"))
        return USER_PART;
    if (!is_switch(class))
        return 0;
    if (tl_class_has(class, TL_SLOT_CHAIN))
        return KERNEL_PART | USER_PART;
    return (tl_class_has(class, TL_SLOT_KERNEL_CHAIN) ? KERNEL_PART : 0) |
           (tl_class_has(class, TL_SLOT_USER_CHAIN) ? USER_PART : 0);
}

gboolean tl_has_switch_stacks(const TlTrace *trace)
{
    for (guint id = 0; trace->roles & TL_SWITCH_ROLES && id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) && parts_of(tl_trace_class(trace, id)))
            return TRUE;
    return FALSE;
}

/* The scheduler calls the tracer, which is not where the thread waits. */
static void drop_tracer_frames(const Search *search, GArray *frames)
{
    const GArray *functions = tl_functions_list(search->functions);
    for (guint i = 0; i < frames->len; i++) {
        const TlFunction *function = TL_AT(functions, TlFunction, *TL_AT(frames, guint32, i));
        if (function->is_kernel && g_str_equal(function->name, "__schedule")) {
            g_array_remove_range(frames, 0, i);
            return;
        }
    }
}

static void close_switch(Search *search, Pending *pending)
{
    if (!pending->is_open)
        return;
    pending->is_open = FALSE;
    search->n_open--;
    drop_tracer_frames(search, pending->stack.frames);
    if (pending->stack.frames->len)
        search->visitor->visit(&pending->stack, search->visitor->data);
}

static void open_switch(Search *search, Pending *pending, guint32 thread, gint64 time)
{
    if (time >= search->range.end || !search->visitor->wants(thread, time, search->visitor->data))
        return;
    GArray *frames = pending->stack.frames ? pending->stack.frames : TL_ARRAY_NEW(guint32);
    *pending =
        (Pending){.stack = {.thread = thread, .time = time, .frames = g_array_set_size(frames, 0)},
                  .is_open = TRUE};
    search->n_open++;
}

static void add_parts(const Search *search, Pending *pending, Parts parts, const TlEvent *event,
                      TlPayload payload)
{
    g_autoptr(GArray) frames = TL_ARRAY_NEW(guint32);
    pending->stack.is_partial |=
        !tl_chain_append(search->trace, search->functions, event, payload, frames);
    pending->parts |= parts;
    g_array_insert_vals(pending->stack.frames, parts & KERNEL_PART ? 0 : pending->stack.frames->len,
                        frames->data, frames->len);
}

static void see_event(Search *search, const TlEvent *event, TlPayload payload)
{
    const TlClass *class = tl_trace_class(search->trace, event->class_id);
    Pending *pending = &search->lanes[event->lane];
    guint32 thread = tl_event_thread(search->trace, event);
    if (class->role == TL_ROLE_SWITCH) {
        close_switch(search, pending);
        open_switch(search, pending, thread, event->time);
    }
    if (!pending->is_open)
        return;
    Parts parts = parts_of(class);
    if ((!parts && !is_switch(class)) || thread != pending->stack.thread ||
        event->time - pending->stack.time > MAX_DELAY)
        close_switch(search, pending);
    else if (parts && !(parts & pending->parts))
        add_parts(search, pending, parts, event, payload);
}

static gboolean is_finished(const Search *search, gint64 time)
{
    return time >= search->range.end && (!search->n_open || time - MAX_DELAY > search->range.end);
}

void tl_switch_stacks_visit(const TlTrace *trace, TlFunctions *functions, TlRange range,
                            const TlSwitchVisitor *visitor, GCancellable *cancellable)
{
    g_autofree Pending *lanes = g_new0(Pending, trace->tracks->len);
    Search search = {
        .trace = trace, .functions = functions, .range = range, .visitor = visitor, .lanes = lanes};
    g_auto(TlLogReader) reader = {.trace = trace};
    for (guint32 block = tl_log_block_at_time(trace, range.begin);
         block < trace->blocks->len && !g_cancellable_is_cancelled(cancellable) &&
         !is_finished(&search, tl_log_block(trace, block)->first_time);
         block++) {
        const TlBatch *batch = tl_log_read_block(&reader, block);
        for (guint32 i = tl_batch_find(batch, range.begin);
             i < batch->n_events && !is_finished(&search, batch->events[i].time); i++)
            see_event(&search, &batch->events[i], tl_batch_payload(batch, &batch->events[i]));
    }
    for (guint lane = 0; lane < trace->tracks->len; lane++) {
        close_switch(&search, &lanes[lane]);
        g_clear_pointer(&lanes[lane].stack.frames, g_array_unref);
    }
}

static gboolean is_of_thread(guint32 thread, gint64 time, gpointer wanted)
{
    return thread == ((const TlSwitchStack *)wanted)->thread;
}

static void copy_frames(const TlSwitchStack *stack, gpointer wanted)
{
    g_array_append_vals(g_array_set_size(((TlSwitchStack *)wanted)->frames, 0), stack->frames->data,
                        stack->frames->len);
}

GArray *tl_switch_stack_at(const TlTrace *trace, TlFunctions *functions, guint32 thread,
                           gint64 time)
{
    TlSwitchStack wanted = {.thread = thread, .frames = TL_ARRAY_NEW(guint32)};
    TlSwitchVisitor visitor = {.wants = is_of_thread, .visit = copy_frames, .data = &wanted};
    tl_switch_stacks_visit(trace, functions, (TlRange){.begin = time, .end = time + 1}, &visitor,
                           NULL);
    return wanted.frames;
}
