#include "calls/frames.h"

#include "query/scan.h"

typedef struct {
    GArray *frames;
    guint32 program;
    guint32 too_deep; /* entries past the limit that have not returned */
} Stack;

/* An instant at which a loss makes stacks doubtful. */
typedef struct {
    gint64 time;
    const TlLoss *loss;
} Cut;

typedef struct {
    const TlTrace *trace;
    TlFunctions *functions;
    const TlFrameVisitor *visitor;
    Stack *stacks;
    GArray *used; /* the indexes of the stacks that ever had frames */
    GArray *cuts;
    guint next_cut;
    guint32 next_born; /* threads lie in order of birth */
} Walk;

static TlFrame *top_of(const Stack *stack)
{
    return stack->frames && stack->frames->len
               ? TL_AT(stack->frames, TlFrame, stack->frames->len - 1)
               : NULL;
}

static void push(Walk *walk, guint32 index, TlFrame frame)
{
    Stack *stack = &walk->stacks[index];
    if (!stack->frames) {
        stack->frames = TL_ARRAY_NEW(TlFrame);
        g_array_append_val(walk->used, index);
    }
    frame.depth = stack->frames->len;
    frame.partial |= frame.thread < TL_FIRST_TASK;
    g_array_append_val(stack->frames, frame);
    if (walk->visitor->enter)
        walk->visitor->enter(index, &frame, walk->visitor->data);
}

static void pop_to(Walk *walk, guint32 index, guint depth, gint64 time, gboolean partial)
{
    Stack *stack = &walk->stacks[index];
    for (TlFrame *frame; (frame = top_of(stack)) && frame->depth >= depth;
         g_array_set_size(stack->frames, frame->depth)) {
        frame->when.end = MAX(time, frame->when.begin);
        frame->partial |= partial;
        walk->visitor->leave(index, frame, walk->visitor->data);
    }
    stack->too_deep = 0;
}

/* An exec or the thread's end closes its frames, and that is no fault. */
static void close_if_gone(Walk *walk, guint32 index, gint64 time)
{
    const TlTrace *trace = walk->trace;
    Stack *stack = &walk->stacks[index];
    if (index >= trace->threads->len)
        return;
    gint64 end = tl_trace_thread(trace, index)->end;
    gboolean ended = end != TL_UNKNOWN && end < time;
    guint32 program = tl_thread_program_at(trace, index, ended ? end : time), next = program;
    if (program != stack->program && top_of(stack)) {
        while (next && tl_trace_program(trace, next)->previous != stack->program)
            next = tl_trace_program(trace, next)->previous;
        pop_to(walk, index, 0, next ? tl_trace_program(trace, next)->begin : time, FALSE);
    }
    stack->program = program;
    if (ended)
        pop_to(walk, index, 0, end, FALSE);
}

static void apply_cuts(Walk *walk, gint64 time)
{
    for (const Cut *cut; walk->next_cut < walk->cuts->len &&
                         (cut = TL_AT(walk->cuts, Cut, walk->next_cut))->time < time;
         walk->next_cut++)
        TL_FOREACH (guint32, index, walk->used) {
            if (top_of(&walk->stacks[*index]))
                close_if_gone(walk, *index, cut->time);
            const TlFrame *top = top_of(&walk->stacks[*index]);
            if (top && tl_loss_touches(walk->trace, cut->loss, top->thread))
                pop_to(walk, *index, 0, cut->time, TRUE);
        }
}

static void inherit(Walk *walk, guint32 parent, const TlEvent *event, gint64 tid)
{
    const TlTrace *trace = walk->trace;
    while (walk->next_born < trace->threads->len &&
           tl_trace_thread(trace, walk->next_born)->birth < event->time)
        walk->next_born++;
    guint32 child = walk->next_born;
    for (const TlThread *thread; child < trace->threads->len &&
                                 (thread = tl_trace_thread(trace, child))->birth <= event->time;
         child++)
        if (thread->first_tid == tid && thread->birth == event->time) {
            if (thread->process == tl_trace_thread(trace, parent)->process ||
                top_of(&walk->stacks[child]))
                return;
            close_if_gone(walk, child, event->time);
            TL_FOREACH (TlFrame, frame, walk->stacks[parent].frames)
                push(walk, child,
                     (TlFrame){
                         {event->time}, frame->address, child, frame->function, .inherited = TRUE});
        }
}

/* With no kernel trace, only a second "main", of another binary, shows an exec. */
static gboolean starts_anew(const Walk *walk, const Stack *stack, guint32 function)
{
    const GArray *list = tl_functions_list(walk->functions);
    const char *name = TL_AT(list, TlFunction, function)->name;
    guint32 bottom = top_of(stack) ? TL_AT(stack->frames, TlFrame, 0)->function : function;
    return bottom != function && TL_AT(list, TlFunction, bottom)->name == name &&
           g_str_equal(name, "main");
}

static void enter(Walk *walk, guint32 index, TlFrame frame)
{
    Stack *stack = &walk->stacks[index];
    if (starts_anew(walk, stack, frame.function))
        pop_to(walk, index, 0, frame.when.begin, TRUE);
    if (stack->frames && stack->frames->len >= TL_MAX_STACK_DEPTH) {
        top_of(stack)->partial = TRUE;
        stack->too_deep++;
    } else {
        push(walk, index, frame);
    }
}

/* An exit with no address ends the top frame. One for a deeper frame follows a longjmp. */
static void leave(Walk *walk, guint32 index, TlFrame frame)
{
    Stack *stack = &walk->stacks[index];
    if (stack->too_deep) {
        stack->too_deep--;
        return;
    }
    guint depth = stack->frames ? stack->frames->len : 0;
    while (depth > 0 && frame.address &&
           TL_AT(stack->frames, TlFrame, depth - 1)->address != frame.address)
        depth--;
    if (depth == 0 && !frame.address)
        return;
    if (depth == 0) {
        frame.function = tl_functions_in_program(walk->functions, stack->program, frame.address,
                                                 frame.when.begin);
        frame.inherited = frame.partial = TRUE;
        push(walk, index, frame);
        depth = stack->frames->len;
    }
    pop_to(walk, index, depth, frame.when.begin, TRUE);
    pop_to(walk, index, depth - 1, frame.when.begin, FALSE);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Walk *walk = data;
    const TlClass *class = tl_trace_class(walk->trace, event->class_id);
    guint32 thread = tl_event_thread(walk->trace, event),
            index = thread >= TL_FIRST_TASK ? thread : walk->trace->threads->len + event->lane;
    apply_cuts(walk, event->time);
    close_if_gone(walk, index, event->time);
    TlFrame frame = {{event->time}, tl_slot_integer(class, TL_SLOT_ADDRESS, payload, 0), thread};
    if (class->role == TL_ROLE_FUNCTION_ENTRY) {
        frame.function = tl_functions_in_program(walk->functions, walk->stacks[index].program,
                                                 frame.address, event->time);
        enter(walk, index, frame);
    } else if (class->role == TL_ROLE_FUNCTION_EXIT) {
        leave(walk, index, frame);
    } else if (thread >= TL_FIRST_TASK && top_of(&walk->stacks[index])) {
        inherit(walk, thread, event, tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, -1));
    }
    return TRUE;
}

static int compare_cuts(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Cut *)a)->time, ((const Cut *)b)->time);
}

void tl_frames_walk(const TlTrace *trace, TlFunctions *functions, const TlFrameVisitor *visitor,
                    GCancellable *cancellable)
{
    g_autoptr(GArray) losses = tl_losses_of(trace, TL_FUNCTION_ROLES);
    g_autoptr(GArray) cuts = TL_ARRAY_NEW(Cut);
    g_autoptr(GArray) used = TL_ARRAY_NEW(guint32);
    TL_FOREACH (TlLoss, loss, losses) {
        TL_APPEND(cuts, Cut, loss->when.begin, loss);
        TL_APPEND(cuts, Cut, loss->when.end - (loss->when.end > loss->when.begin), loss);
    }
    g_array_sort(cuts, compare_cuts);
    g_autofree Stack *stacks = g_new0(Stack, tl_count_stacks(trace));
    g_autofree guint8 *wanted =
        tl_classes_of_roles(trace, TL_FUNCTION_ROLES | TL_ROLE_BIT(TL_ROLE_FORK));
    Walk walk = {trace, functions, visitor, stacks, used, cuts};
    tl_scan(trace, TL_MAX_TIME, wanted, see_event, &walk, cancellable);
    apply_cuts(&walk, trace->end);
    TL_FOREACH (guint32, index, used) {
        close_if_gone(&walk, *index, trace->end + 1);
        pop_to(&walk, *index, 0, trace->end, TRUE);
        g_array_unref(stacks[*index].frames);
    }
}
