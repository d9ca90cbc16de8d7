#include "spans/record.h"

/* The level is in the bits above these. */
enum { UNFINISHED = 1, ASYNC = 2, CHANGES_THREAD = 4, LEVEL_SHIFT = 3 };

/* The children's time is divided between a span's extra and its detail. It holds 39 hours. */
enum { EXTRA_BITS = 16 };
#define MAX_CHILDREN_NS ((G_GINT64_CONSTANT(1) << 47) - 1)

TlSpan tl_span_encode(const TlTrace *trace, const TlSpanInstance *instance)
{
    guint64 children = (guint64)MIN(instance->children_ns, MAX_CHILDREN_NS);
    return (TlSpan){
        .when = instance->when,
        .subject = instance->name,
        .thread = instance->lane < 0 ? instance->thread
                                     : tl_span_owner_of_lane(trace, (guint32)instance->lane),
        .detail = (guint32)(children >> EXTRA_BITS),
        .extra = (guint16)children,
        .flags = (guint16)(instance->level << LEVEL_SHIFT | (instance->is_async ? ASYNC : 0) |
                           (instance->unfinished ? UNFINISHED : 0) |
                           (instance->changes_thread ? CHANGES_THREAD : 0)),
    };
}

TlSpanInstance tl_span_decode(const TlTrace *trace, const TlSpan *span)
{
    gboolean has_thread = span->thread < trace->threads->len;
    return (TlSpanInstance){
        .when = span->when,
        .name = span->subject,
        .thread = has_thread ? span->thread : TL_NOBODY,
        .lane = has_thread ? -1 : (gint32)(span->thread - trace->threads->len),
        .level = span->flags >> LEVEL_SHIFT,
        .children_ns = (gint64)span->detail << EXTRA_BITS | span->extra,
        .unfinished = (span->flags & UNFINISHED) != 0,
        .is_async = (span->flags & ASYNC) != 0,
        .changes_thread = (span->flags & CHANGES_THREAD) != 0,
    };
}

TlSpanLimits tl_span_limits(const TlTrace *trace, guint32 n_names)
{
    return (TlSpanLimits){
        .subject = n_names, .thread = tl_span_owner_of_process(trace, 0), .detail = G_MAXUINT32};
}

TlSeriesTrack tl_span_track(const TlTrace *trace, const TlSpanInstance *instance)
{
    guint32 owner = instance->thread;
    if (instance->lane >= 0)
        owner = tl_span_owner_of_lane(trace, (guint32)instance->lane);
    else if (instance->is_async)
        owner = tl_span_owner_of_process(trace, tl_trace_thread(trace, instance->thread)->process);
    return (TlSeriesTrack){.owner = owner, .level = instance->level};
}
