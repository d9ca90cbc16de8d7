#include "sync/wait-chain.h"

#include <glib/gi18n.h>

/* The subject of a span is its reason. A step has its depth as the extra, and its state as the
 * flags. A part has the thread before it as the thread, and the one after it as the detail. With
 * this flag, its thread is instead the one that is awaited. */
enum { PART_AWAITS = 1 };

typedef struct {
    guint32 waiter;
    TlRange range;
} Question;

/* A part that the next step may lengthen. */
typedef struct {
    guint32 owner; /* TL_NOBODY if there is none */
    TlSpan span;
} OpenPart;

typedef struct {
    guint32 waiter;
    TlSpanWriter *steps, *parts;
    GPtrArray *reasons;
    GHashTable *reason_indexes;
    OpenPart own, awaiting;
} Builder;

static guint32 index_of_reason(Builder *builder, const char *reason)
{
    guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(builder->reason_indexes, reason));
    if (index || !reason)
        return index;
    index = builder->reasons->len;
    g_ptr_array_add(builder->reasons, (gpointer)reason);
    g_hash_table_insert(builder->reason_indexes, (gpointer)reason, GUINT_TO_POINTER(index));
    return index;
}

static void close_part(Builder *builder, OpenPart *part)
{
    if (part->owner)
        tl_span_writer_add(builder->parts, (TlSeriesTrack){.owner = part->owner}, &part->span);
    part->owner = TL_NOBODY;
}

/* @thread is TL_NOBODY for a step in which its thread did not exist. */
static void add_to_parts(Builder *builder, guint32 thread, guint32 reason, TlRange when)
{
    OpenPart *own = &builder->own, *awaiting = &builder->awaiting;
    guint32 previous = own->owner;
    if (thread != previous || reason != own->span.subject) {
        own->span.detail = thread;
        close_part(builder, own);
        *own = (OpenPart){.owner = thread,
                          .span = {.when = when, .subject = reason, .thread = previous}};
    }
    if (thread != previous) {
        close_part(builder, awaiting);
        if (thread && thread != builder->waiter)
            *awaiting = (OpenPart){.owner = builder->waiter,
                                   .span = {.when = when, .thread = thread, .flags = PART_AWAITS}};
    }
    own->span.when.end = when.end;
    awaiting->span.when.end = when.end;
}

static void store_step(const TlWaitStep *step, gpointer data)
{
    Builder *builder = data;
    TlSpan span = {.when = step->when,
                   .subject = index_of_reason(builder, step->reason),
                   .thread = step->thread,
                   .extra = (guint16)step->depth,
                   .flags = step->state};
    tl_span_writer_add(builder->steps, (TlSeriesTrack){0}, &span);
    add_to_parts(builder, step->state == TL_STEP_ABSENT ? TL_NOBODY : step->thread,
                 step->state == TL_STEP_BLOCKED ? span.subject : 0, step->when);
}

static gboolean build_chain(const TlAnalysisBuild *build, GError **error)
{
    const Question *question = build->arguments;
    g_autoptr(TlPackets) packets = NULL;
    if (tl_trace_has_packets(build->trace) &&
        !(packets = tl_packets_get(build->trace, build->cancellable, error)))
        return FALSE;
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    g_autoptr(GHashTable) reason_indexes = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reasons, NULL);
    Builder builder = {.waiter = question->waiter,
                       .steps = tl_results_add_spans(build->results, "steps"),
                       .parts = tl_results_add_spans(build->results, "parts"),
                       .reasons = reasons,
                       .reason_indexes = reason_indexes};
    tl_wait_steps_find(build->trace, packets, question->waiter, question->range, store_step,
                       &builder, build->cancellable);
    close_part(&builder, &builder.own);
    close_part(&builder, &builder.awaiting);
    tl_results_add_texts(build->results, "reasons", reasons);
    return TRUE;
}

static gboolean open_chain(TlAnalysis *analysis, const TlTrace *trace)
{
    TlWaitChain *chain = (TlWaitChain *)analysis;
    chain->reasons = tl_results_texts(analysis->results, "reasons");
    TlSpanLimits limits = {.subject = chain->reasons->len,
                           .thread = trace->threads->len,
                           .detail = trace->threads->len};
    chain->steps = tl_results_spans_within(analysis->results, "steps", limits);
    chain->parts = tl_results_spans_within(analysis->results, "parts", limits);
    return TRUE;
}

static const TlAnalysisClass chain_class = {
    .name = "wait-chain",
    .title = N_("Following the wake-ups"),
    .size = sizeof(TlWaitChain),
    .build = build_chain,
    .open = open_chain,
    .stops_with_caller = TRUE,
};

TlWaitChain *tl_wait_chain_get(const TlTrace *trace, guint32 waiter, TlRange range,
                               GCancellable *cancellable, GError **error)
{
    Question question = {.waiter = waiter, .range = tl_trace_clip(trace, range)};
    g_autofree char *key = g_strdup_printf("%u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, waiter,
                                           question.range.begin, question.range.end);
    TlAnalysisVariant variant = {.key = key, .arguments = &question, .is_temporary = TRUE};
    return tl_analysis_get(&chain_class, trace, &variant, cancellable, error);
}

typedef struct {
    const TlWaitChain *chain;
    gboolean (*visit)(const TlWaitStep *step, gpointer data);
    gpointer data;
} StepVisitor;

static gboolean visit_step(const TlSpan *span, gpointer data)
{
    const StepVisitor *visitor = data;
    TlWaitStep step = {.when = span->when,
                       .thread = span->thread,
                       .depth = span->extra,
                       .state = span->flags,
                       .reason = visitor->chain->reasons->pdata[span->subject]};
    return visitor->visit(&step, visitor->data);
}

void tl_wait_chain_visit(const TlWaitChain *chain,
                         gboolean (*visit)(const TlWaitStep *step, gpointer data), gpointer data)
{
    StepVisitor visitor = {.chain = chain, .visit = visit, .data = data};
    tl_spans_visit(chain->steps, (TlSeriesTrack){0}, TL_ALL_TIME, visit_step, &visitor);
}

TlChainPart tl_wait_chain_part(const TlWaitChain *chain, const TlSpan *part)
{
    if (part->flags & PART_AWAITS)
        return (TlChainPart){.awaited = part->thread};
    return (TlChainPart){
        .from = part->thread, .to = part->detail, .reason = chain->reasons->pdata[part->subject]};
}
