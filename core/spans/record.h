/* How a program's span is kept in a TlSpan, and whose rows it is on. */
#pragma once

#include "series/spans.h"
#include "store/trace.h"

/* A span's owner is its thread; or its lane, if the events name no thread; or its process, if it
 * is asynchronous. Owners are numbered in that order, so a thread's number is its index. */
static inline guint32 tl_span_owner_of_lane(const TlTrace *trace, guint32 lane)
{
    return trace->threads->len + lane;
}

static inline guint32 tl_span_owner_of_process(const TlTrace *trace, guint32 process)
{
    return trace->threads->len + trace->tracks->len + process;
}

/* The deepest level. Asynchronous spans that would lie deeper share it. */
enum { TL_SPAN_LAST_LEVEL = 8191 };

typedef struct {
    TlRange when;   /* if it is unfinished, up to the last instant at which it is known to go on */
    guint32 name;   /* an index into the names of its set */
    guint32 thread; /* that began it, or TL_NOBODY */
    gint32 lane;    /* where it began if it has no thread; else -1 */
    guint32 level; /* the depth of its nesting; for an asynchronous one, only a row that was free */
    gint64 children_ns; /* in the finished spans directly inside it */
    gboolean unfinished, is_async;
    gboolean changes_thread; /* so no one thread's states explain it */
} TlSpanInstance;

TlSpan tl_span_encode(const TlTrace *trace, const TlSpanInstance *instance);
TlSpanInstance tl_span_decode(const TlTrace *trace, const TlSpan *span);
/* For a set with @n_names. */
TlSpanLimits tl_span_limits(const TlTrace *trace, guint32 n_names);
TlSeriesTrack tl_span_track(const TlTrace *trace, const TlSpanInstance *instance);
