#include "calls/frames.h"

#include "calls/kernel-frames.h"
#include "calls/sites.h"
#include "query/scan.h"

#include <glib/gi18n.h>

/* A call that has not returned. */
typedef struct {
    TlSpan span;
    guint64 address;
} Frame;

typedef struct {
    GArray *frames;
    guint32 program;
    guint32 too_deep; /* entries past the limit that have not returned */
    gint64 last_entry;
    guint32 n_simultaneous; /* entries at that instant */
} Stack;

/* An instant at which a loss makes stacks doubtful. */
typedef struct {
    gint64 time;
    const TlLoss *loss;
} Cut;

typedef struct {
    const TlTrace *trace;
    const GArray *mains; /* or NULL */
    TlSites *sites;
    TlSpanWriter *writer;
    Stack *stacks;
    GArray *used; /* the indexes of the stacks that ever had frames */
    GArray *cuts;
    guint next_cut;
    guint32 next_born; /* threads lie in order of birth */
} Walk;

static guint depth_of(const Stack *stack)
{
    return stack->frames ? stack->frames->len : 0;
}

static TlSpan *top_of(const Stack *stack)
{
    return depth_of(stack) ? &TL_AT(stack->frames, Frame, stack->frames->len - 1)->span : NULL;
}

static void push(Walk *walk, guint32 index, Frame frame)
{
    Stack *stack = &walk->stacks[index];
    if (!stack->frames) {
        stack->frames = TL_ARRAY_NEW(Frame);
        g_array_append_val(walk->used, index);
    }
    if (frame.span.when.begin != stack->last_entry)
        stack->n_simultaneous = 0;
    stack->last_entry = frame.span.when.begin;
    frame.span.detail = stack->n_simultaneous++;
    if (frame.span.thread < TL_FIRST_TASK)
        frame.span.flags |= TL_CALL_PARTIAL;
    g_array_append_val(stack->frames, frame);
}

static void pop_to(Walk *walk, guint32 index, guint depth, gint64 time, gboolean partial)
{
    Stack *stack = &walk->stacks[index];
    while (depth_of(stack) > depth) {
        TlSpan *call = top_of(stack);
        TlSeriesTrack track = {.owner = index, .level = depth_of(stack) - 1};
        call->when.end = MAX(time, call->when.begin);
        if (partial)
            call->flags |= TL_CALL_PARTIAL;
        tl_span_writer_add(walk->writer, track, call);
        g_array_set_size(stack->frames, track.level);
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
            const TlSpan *top = top_of(&walk->stacks[*index]);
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
            TL_FOREACH (Frame, frame, walk->stacks[parent].frames)
                push(walk, child,
                     (Frame){.span = {.when.begin = event->time,
                                      .subject = frame->span.subject,
                                      .thread = child,
                                      .flags = TL_CALL_INHERITED},
                             .address = frame->address});
        }
}

static guint32 main_at(const Walk *walk, guint32 site)
{
    return walk->mains && site < walk->mains->len ? *TL_AT(walk->mains, guint32, site) : 0;
}

/* With no kernel trace, only a second "main", of another binary, shows an exec. */
static gboolean starts_anew(const Walk *walk, const Stack *stack, guint32 site)
{
    guint32 outer = main_at(walk, TL_AT(stack->frames, Frame, 0)->span.subject);
    guint32 inner = main_at(walk, site);
    return outer && inner && outer != inner;
}

static void enter(Walk *walk, guint32 index, Frame frame)
{
    Stack *stack = &walk->stacks[index];
    if (top_of(stack)) {
        TL_AT(tl_sites_list(walk->sites), TlSite, frame.span.subject)->is_nested = TRUE;
        if (starts_anew(walk, stack, frame.span.subject))
            pop_to(walk, index, 0, frame.span.when.begin, TRUE);
    }
    if (depth_of(stack) >= TL_MAX_STACK_DEPTH) {
        top_of(stack)->flags |= TL_CALL_PARTIAL;
        stack->too_deep++;
    } else {
        push(walk, index, frame);
    }
}

/* An exit with no address ends the top frame. One for a deeper frame follows a longjmp. */
static void leave(Walk *walk, guint32 index, Frame frame)
{
    Stack *stack = &walk->stacks[index];
    if (stack->too_deep) {
        stack->too_deep--;
        return;
    }
    guint depth = depth_of(stack);
    while (depth > 0 && frame.address &&
           TL_AT(stack->frames, Frame, depth - 1)->address != frame.address)
        depth--;
    if (depth == 0 && !frame.address)
        return;
    if (depth == 0) {
        frame.span.flags = TL_CALL_INHERITED | TL_CALL_PARTIAL;
        push(walk, index, frame);
        depth = depth_of(stack);
    }
    pop_to(walk, index, depth, frame.span.when.begin, TRUE);
    pop_to(walk, index, depth - 1, frame.span.when.begin, FALSE);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Walk *walk = data;
    const TlClass *class = tl_trace_class(walk->trace, event->class_id);
    guint32 thread = tl_event_thread(walk->trace, event),
            index = tl_stack_of(walk->trace, thread, event->lane);
    apply_cuts(walk, event->time);
    close_if_gone(walk, index, event->time);
    Frame frame = {.span = {.when.begin = event->time, .thread = thread},
                   .address = tl_slot_integer(class, TL_SLOT_ADDRESS, payload, 0)};
    /* Every exit adds its site too, so that the sites do not depend on how the calls nest. */
    if (class->role == TL_ROLE_FUNCTION_ENTRY ||
        (class->role == TL_ROLE_FUNCTION_EXIT && frame.address))
        frame.span.subject =
            tl_sites_add(walk->sites, walk->stacks[index].program, frame.address, event->time);
    if (class->role == TL_ROLE_FUNCTION_ENTRY) {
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

static gboolean build_frames(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    g_autoptr(GArray) losses = tl_losses_of(trace, TL_FUNCTION_ROLES);
    g_autoptr(GArray) cuts = TL_ARRAY_NEW(Cut);
    g_autoptr(GArray) used = TL_ARRAY_NEW(guint32);
    TL_FOREACH (TlLoss, loss, losses) {
        TL_APPEND(cuts, Cut, .time = loss->when.begin, .loss = loss);
        TL_APPEND(cuts, Cut, .time = loss->when.end - (loss->when.end > loss->when.begin),
                  .loss = loss);
    }
    g_array_sort(cuts, compare_cuts);
    g_autofree Stack *stacks = g_new0(Stack, tl_count_stacks(trace));
    g_autofree guint8 *wanted =
        tl_classes_of_roles(trace, TL_FUNCTION_ROLES | TL_ROLE_BIT(TL_ROLE_FORK));
    g_autoptr(TlSites) sites = tl_sites_new(trace);
    Walk walk = {.trace = trace,
                 .mains = build->arguments,
                 .sites = sites,
                 .writer = tl_results_add_spans(build->results, "calls"),
                 .stacks = stacks,
                 .used = used,
                 .cuts = cuts};
    if (trace->roles & TL_FUNCTION_ROLES)
        tl_scan(trace, TL_MAX_TIME, wanted, see_event, &walk, build->cancellable);
    apply_cuts(&walk, trace->end);
    TL_FOREACH (guint32, index, used) {
        close_if_gone(&walk, *index, trace->end + 1);
        pop_to(&walk, *index, 0, trace->end, TRUE);
        g_array_unref(stacks[*index].frames);
    }
    g_autoptr(GPtrArray) kernel_names = g_ptr_array_new();
    tl_kernel_frames_write(trace, walk.writer, tl_sites_list(sites), kernel_names,
                           build->cancellable);
    tl_results_add_texts(build->results, "kernel names", kernel_names);
    tl_results_add_table(build->results, "sites", tl_sites_list(sites));
    return TRUE;
}

static gboolean open_frames(TlAnalysis *analysis, const TlTrace *trace)
{
    TlFrames *frames = (TlFrames *)analysis;
    frames->sites = tl_results_table(analysis->results, "sites", sizeof(TlSite));
    frames->kernel_names = tl_results_texts(analysis->results, "kernel names");
    TlSpanLimits limits = {
        .subject = frames->sites->len, .thread = trace->threads->len, .detail = G_MAXUINT32};
    frames->spans = tl_results_spans_within(analysis->results, "calls", limits);
    TL_FOREACH (TlSite, site, frames->sites)
        if (site->kernel_name ? site->kernel_name > frames->kernel_names->len ||
                                    !frames->kernel_names->pdata[site->kernel_name - 1] ||
                                    site->host >= trace->catalog->hosts->len
                              : site->program >= trace->programs->len)
            return FALSE;
    TL_FOREACH (TlSeriesBlock, block, frames->spans->series.blocks)
        if (block->track.level > TL_MAX_STACK_DEPTH || block->longest_subject >= frames->sites->len)
            return FALSE;
    return TRUE;
}

const TlAnalysisClass tl_frames_class = {
    .name = "calls",
    .title = N_("Following function calls"),
    .size = sizeof(TlFrames),
    .build = build_frames,
    .open = open_frames,
};
