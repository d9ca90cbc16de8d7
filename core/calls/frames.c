#include "calls/frames.h"

#include "base/prefetch.h"
#include "calls/kernel-frames.h"
#include "calls/sites.h"
#include "query/scan.h"

#include <glib/gi18n.h>

/* A call that has not returned. */
typedef struct {
    TlSpan span;
    guint64 address;
} Frame;

/* A function's entry or exit. */
typedef struct {
    guint32 thread;
    gint64 time;
    guint64 address;
    guint32 site;
} Passage;

typedef struct {
    Frame *frames;
    guint32 depth, room;
    guint32 program;
    guint32 too_deep; /* entries past the limit that have not returned */
    gint64 last_entry;
    TlRange unchanged;      /* in which the thread lives on in @program */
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

static TlSpan *top_of(const Stack *stack)
{
    return stack->depth ? &stack->frames[stack->depth - 1].span : NULL;
}

/* Returns the new call, for its flags. */
static TlSpan *push(Walk *walk, guint32 index, const Passage *entry)
{
    Stack *stack = &walk->stacks[index];
    if (!stack->frames)
        g_array_append_val(walk->used, index);
    if (stack->depth == stack->room) {
        stack->room = 2 * stack->room + 1;
        stack->frames = g_renew(Frame, stack->frames, stack->room);
    }
    if (entry->time != stack->last_entry)
        stack->n_simultaneous = 0;
    stack->last_entry = entry->time;
    stack->frames[stack->depth++] =
        (Frame){.span = {.when.begin = entry->time,
                         .subject = entry->site,
                         .thread = entry->thread,
                         .detail = stack->n_simultaneous++,
                         .flags = entry->thread < TL_FIRST_TASK ? TL_CALL_PARTIAL : 0},
                .address = entry->address};
    return top_of(stack);
}

static void pop_to(Walk *walk, guint32 index, guint depth, gint64 time, gboolean partial)
{
    Stack *stack = &walk->stacks[index];
    while (stack->depth > depth) {
        TlSpan *call = top_of(stack);
        TlSeriesTrack track = {.owner = index, .level = stack->depth - 1};
        call->when.end = MAX(time, call->when.begin);
        if (partial)
            call->flags |= TL_CALL_PARTIAL;
        tl_span_writer_add(walk->writer, track, call);
        stack->depth--;
    }
    stack->too_deep = 0;
}

/* An exec or the thread's end closes its frames, and that is no fault. */
static void close_if_gone(Walk *walk, guint32 index, gint64 time)
{
    const TlTrace *trace = walk->trace;
    Stack *stack = &walk->stacks[index];
    if (index >= trace->threads->len || tl_range_contains(stack->unchanged, time))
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
    gboolean is_last = program == tl_thread_program_at(trace, index, TL_MAX_TIME);
    stack->unchanged = (TlRange){time, !is_last ? time : end != TL_UNKNOWN ? end : TL_MAX_TIME};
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
            for (guint depth = 0; depth < walk->stacks[parent].depth; depth++) {
                const Frame *frame = &walk->stacks[parent].frames[depth];
                Passage entry = {.time = event->time,
                                 .address = frame->address,
                                 .site = frame->span.subject,
                                 .thread = child};
                push(walk, child, &entry)->flags |= TL_CALL_INHERITED;
            }
        }
}

static guint32 main_at(const Walk *walk, guint32 site)
{
    return walk->mains && site < walk->mains->len ? *TL_AT(walk->mains, guint32, site) : 0;
}

/* With no kernel trace, only a second "main", of another binary, shows an exec. */
static gboolean starts_anew(const Walk *walk, const Stack *stack, guint32 site)
{
    guint32 outer = main_at(walk, stack->frames[0].span.subject);
    guint32 inner = main_at(walk, site);
    return outer && inner && outer != inner;
}

static void enter(Walk *walk, guint32 index, const Passage *entry)
{
    Stack *stack = &walk->stacks[index];
    if (top_of(stack)) {
        TL_AT(tl_sites_list(walk->sites), TlSite, entry->site)->is_nested = TRUE;
        if (starts_anew(walk, stack, entry->site))
            pop_to(walk, index, 0, entry->time, TRUE);
    }
    if (stack->depth >= TL_MAX_STACK_DEPTH) {
        top_of(stack)->flags |= TL_CALL_PARTIAL;
        stack->too_deep++;
    } else {
        push(walk, index, entry);
    }
}

/* An exit with no address ends the top frame. One for a deeper frame follows a longjmp. */
static void leave(Walk *walk, guint32 index, const Passage *exit)
{
    Stack *stack = &walk->stacks[index];
    if (stack->too_deep) {
        stack->too_deep--;
        return;
    }
    guint depth = stack->depth;
    while (depth > 0 && exit->address && stack->frames[depth - 1].address != exit->address)
        depth--;
    if (depth == 0 && !exit->address)
        return;
    if (depth == 0) {
        push(walk, index, exit)->flags |= TL_CALL_INHERITED | TL_CALL_PARTIAL;
        depth = stack->depth;
    }
    pop_to(walk, index, depth, exit->time, TRUE);
    pop_to(walk, index, depth - 1, exit->time, FALSE);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Walk *walk = data;
    const TlClass *class = tl_trace_class(walk->trace, event->class_id);
    guint32 thread = tl_event_thread(walk->trace, event),
            index = tl_stack_of(walk->trace, thread, event->lane);
    apply_cuts(walk, event->time);
    close_if_gone(walk, index, event->time);
    Passage passage = {.time = event->time,
                       .thread = thread,
                       .address = tl_slot_integer(class, TL_SLOT_ADDRESS, payload, 0)};
    /* Every exit adds its site too, so that the sites do not depend on how the calls nest. */
    if (class->role == TL_ROLE_FUNCTION_ENTRY ||
        (class->role == TL_ROLE_FUNCTION_EXIT && passage.address))
        passage.site =
            tl_sites_add(walk->sites, walk->stacks[index].program, passage.address, event->time);
    if (class->role == TL_ROLE_FUNCTION_ENTRY) {
        enter(walk, index, &passage);
    } else if (class->role == TL_ROLE_FUNCTION_EXIT) {
        leave(walk, index, &passage);
    } else if (thread >= TL_FIRST_TASK && top_of(&walk->stacks[index])) {
        inherit(walk, thread, event, tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, -1));
    }
    return TRUE;
}

/* With many threads, neither their stacks nor their sites stay in the processor's cache. */
static void prefetch_stacks(const TlBatch *batch, guint32 first, guint32 end, gpointer data)
{
    const Walk *walk = data;
    const TlTrace *trace = walk->trace;
    for (const TlEvent *event = batch->events + first; event < batch->events + end; event++) {
        const TlClass *class = tl_trace_class(trace, event->class_id);
        if (!(TL_ROLE_BIT(class->role) & TL_FUNCTION_ROLES))
            continue;
        const Stack *stack =
            &walk->stacks[tl_stack_of(trace, tl_event_thread(trace, event), event->lane)];
        tl_prefetch(top_of(stack));
        tl_sites_prefetch(
            walk->sites, stack->program,
            tl_slot_integer(class, TL_SLOT_ADDRESS, tl_batch_payload(batch, event), 0));
    }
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
        tl_scan_with_preview(trace, TL_MAX_TIME, wanted, prefetch_stacks, see_event, &walk,
                             build->cancellable);
    apply_cuts(&walk, trace->end);
    TL_FOREACH (guint32, index, used) {
        close_if_gone(&walk, *index, trace->end + 1);
        pop_to(&walk, *index, 0, trace->end, TRUE);
        g_free(stacks[*index].frames);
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
