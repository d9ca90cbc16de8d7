#include "calls/kernel-frames.h"

#include "base/text.h"
#include "calls/sites.h"
#include "calls/stacks.h"
#include "query/scan.h"

/* How many exits of a host are used to compare its two clocks. */
enum { CLOCK_SAMPLES = 4096 };

/* A call that has not returned. Its exit will tell when it began. */
typedef struct {
    TlSpan span;
    gint64 depth;    /* as the kernel counts it */
    gint64 earliest; /* when the call before it ended */
    gint64 latest;   /* when its first callee began */
} Frame;

typedef struct {
    GArray *frames;
    gint64 last_end;
    guint32 n_entered;
} Stack;

typedef struct {
    GHashTable *sites;   /* by interned name; an index plus 1 */
    gint64 clock_offset; /* from the times in an exit to the trace's */
    guint n_clock_samples;
} Host;

typedef struct {
    const TlTrace *trace;
    TlSpanWriter *writer;
    GArray *sites;
    GPtrArray *names;
    Stack *stacks;
    Host *hosts;
} Walk;

static guint32 host_of(const Walk *walk, const TlEvent *event)
{
    return walk->trace->catalog->lanes[event->lane].host;
}

/* When an exit says that its call began and ended. */
static gboolean read_times(const TlClass *class, TlPayload payload, TlRange *when)
{
    when->begin = tl_slot_integer(class, TL_SLOT_CALL_TIME, payload, -1);
    when->end = tl_slot_integer(class, TL_SLOT_RETURN_TIME, payload, -1);
    return when->begin >= 0 && when->begin <= when->end && when->end < TL_MAX_TIME;
}

/* An exit is recorded just after its call returns, so the least delay is nearest to the truth. */
static gboolean compare_clocks(guint64 position, const TlEvent *event, TlPayload payload,
                               gpointer data)
{
    const Walk *walk = data;
    Host *host = &walk->hosts[host_of(walk, event)];
    TlRange when;
    if (host->n_clock_samples < CLOCK_SAMPLES &&
        read_times(tl_trace_class(walk->trace, event->class_id), payload, &when)) {
        gint64 delay = event->time - when.end;
        host->clock_offset = host->n_clock_samples++ ? MIN(host->clock_offset, delay) : delay;
    }
    return host->n_clock_samples < CLOCK_SAMPLES || walk->trace->catalog->hosts->len > 1;
}

static guint32 site_of(const Walk *walk, guint32 host, const TlClass *class, TlPayload payload)
{
    TlPayload text = tl_slot_bytes(class, TL_SLOT_NAME, payload);
    const char *name = text.size
                           ? tl_intern((const char *)text.data, text.size)
                           : tl_intern_printf("0x%" G_GINT64_MODIFIER "x",
                                              tl_slot_integer(class, TL_SLOT_ADDRESS, payload, 0));
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(walk->hosts[host].sites, name));
    if (known)
        return known - 1;
    g_ptr_array_add(walk->names, (gpointer)name);
    TL_APPEND(walk->sites, TlSite, .kernel_name = walk->names->len, .host = host);
    g_hash_table_insert(walk->hosts[host].sites, (gpointer)name,
                        GUINT_TO_POINTER(walk->sites->len));
    return walk->sites->len - 1;
}

static Frame *top_of(const Stack *stack)
{
    return stack->frames && stack->frames->len ? TL_AT(stack->frames, Frame, stack->frames->len - 1)
                                               : NULL;
}

static void push(Stack *stack, TlSpan call, gint64 depth)
{
    if (!stack->frames) {
        stack->frames = TL_ARRAY_NEW(Frame);
        stack->last_end = -TL_MAX_TIME;
    }
    call.detail = stack->n_entered++ % G_MAXUINT32;
    TL_APPEND(stack->frames, Frame, .span = call, .depth = depth, .earliest = stack->last_end,
              .latest = TL_MAX_TIME);
}

/* Ends the innermost call. It is partial if it cannot be at @when and still nest. */
static void pop(const Walk *walk, Stack *stack, TlRange when, TlCallFlags flags)
{
    Frame frame = *top_of(stack);
    TlSpan *call = &frame.span;
    call->when.begin = CLAMP(when.begin, frame.earliest, frame.latest);
    call->when.end = MAX(when.end, MAX(call->when.begin, stack->last_end));
    call->flags = flags;
    if (call->when.begin != when.begin || call->when.end != when.end)
        call->flags |= TL_CALL_PARTIAL;
    g_array_set_size(stack->frames, stack->frames->len - 1);
    stack->last_end = call->when.end;
    if (top_of(stack))
        top_of(stack)->latest = MIN(top_of(stack)->latest, call->when.begin);
    TlSeriesTrack track = {.owner = tl_kernel_stack(walk->trace, (guint32)(stack - walk->stacks)),
                           .level = stack->frames->len};
    tl_span_writer_add(walk->writer, track, call);
}

/* Ends the calls at @depth and below, whose exits are missing, at @end or with their callees. */
static void abandon(const Walk *walk, Stack *stack, gint64 depth, gint64 end)
{
    while (top_of(stack) && top_of(stack)->depth >= depth)
        pop(walk, stack, (TlRange){.begin = top_of(stack)->span.when.begin, .end = end},
            TL_CALL_PARTIAL);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    const Walk *walk = data;
    const TlClass *class = tl_trace_class(walk->trace, event->class_id);
    guint32 host = host_of(walk, event);
    TlSpan call = {.when = {.begin = event->time, .end = event->time},
                   .subject = site_of(walk, host, class, payload),
                   .thread = tl_event_thread(walk->trace, event)};
    Stack *stack = &walk->stacks[tl_stack_of(walk->trace, call.thread, event->lane)];
    gint64 depth = tl_slot_integer(class, TL_SLOT_NUMBER, payload, 0);
    depth = CLAMP(depth, 0, TL_MAX_STACK_DEPTH - 1);
    abandon(walk, stack, depth + 1, -TL_MAX_TIME);
    const Frame *top = top_of(stack);
    if (class->role == TL_ROLE_KERNEL_EXIT && top && top->depth == depth &&
        top->span.subject == call.subject) {
        TlRange when = {.begin = top->span.when.begin, .end = event->time}, told;
        gint64 offset = walk->hosts[host].clock_offset;
        if (read_times(class, payload, &told) && told.end - TL_MAX_TIME < -offset)
            when = (TlRange){.begin = told.begin + offset, .end = told.end + offset};
        /* The first call of a trace may have begun just before its entry was recorded. */
        when.begin = MAX(when.begin, walk->trace->start);
        pop(walk, stack, when, 0);
        return TRUE;
    }
    abandon(walk, stack, depth, -TL_MAX_TIME);
    push(stack, call, depth);
    /* An exit with no entry is put where it cannot be in the way of the next call. */
    if (class->role == TL_ROLE_KERNEL_EXIT) {
        gint64 time = stack->last_end > -TL_MAX_TIME ? stack->last_end : walk->trace->start;
        pop(walk, stack, (TlRange){.begin = time, .end = time},
            TL_CALL_INHERITED | TL_CALL_PARTIAL);
    }
    return TRUE;
}

static void finish_stack(const Walk *walk, Stack *stack)
{
    if (top_of(stack)) {
        gint64 end = tl_trace_thread(walk->trace, top_of(stack)->span.thread)->end;
        abandon(walk, stack, 0, end == TL_UNKNOWN ? walk->trace->end : end);
    }
    g_clear_pointer(&stack->frames, g_array_unref);
}

void tl_kernel_frames_write(const TlTrace *trace, TlSpanWriter *writer, GArray *sites,
                            GPtrArray *names, GCancellable *cancellable)
{
    if (!(trace->roles & TL_KERNEL_CALL_ROLES))
        return;
    guint n_hosts = trace->catalog->hosts->len;
    g_autofree Stack *stacks = g_new0(Stack, tl_count_stacks(trace));
    g_autofree Host *hosts = g_new0(Host, n_hosts);
    g_autofree guint8 *exits = tl_classes_of_roles(trace, TL_ROLE_BIT(TL_ROLE_KERNEL_EXIT));
    g_autofree guint8 *calls = tl_classes_of_roles(trace, TL_KERNEL_CALL_ROLES);
    Walk walk = {.trace = trace,
                 .writer = writer,
                 .sites = sites,
                 .names = names,
                 .stacks = stacks,
                 .hosts = hosts};
    for (guint i = 0; i < n_hosts; i++)
        hosts[i].sites = g_hash_table_new(NULL, NULL);
    tl_scan(trace, TL_MAX_TIME, exits, compare_clocks, &walk, cancellable);
    tl_scan(trace, TL_MAX_TIME, calls, see_event, &walk, cancellable);
    for (guint32 i = 0; i < tl_count_stacks(trace); i++)
        finish_stack(&walk, &stacks[i]);
    for (guint i = 0; i < n_hosts; i++)
        g_hash_table_unref(hosts[i].sites);
}
