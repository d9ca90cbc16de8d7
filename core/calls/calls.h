/* The stored calls of a trace, named from the binaries that are at hand now. A TlCalls does not
 * change, and any thread may read it. A call is a TlSpan, as frames.h describes. */
#pragma once

#include "calls/frames.h"
#include "calls/functions.h"

typedef struct {
    TlFrames *frames;
    GArray *functions;         /* TlFunction */
    guint32 *function_of_site; /* an index into those */
    char *frames_key;          /* of the variant of tl_frames_class, or NULL */
} TlCalls;

/* Builds the analysis on first use, so never call it on the main thread. Adds every function that
 * is called to @functions, in the order of their first calls. */
TlCalls *tl_calls_new(const TlTrace *trace, TlFunctions *functions, GCancellable *cancellable,
                      GError **error);
void tl_calls_free(TlCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCalls, tl_calls_free)

static inline guint32 tl_call_function_index(const TlCalls *calls, const TlSpan *call)
{
    return calls->function_of_site[call->subject];
}

static inline const TlFunction *tl_call_function(const TlCalls *calls, const TlSpan *call)
{
    return TL_AT(calls->functions, TlFunction, tl_call_function_index(calls, call));
}

/* How deep a stack ever gets. Reads nothing from the disk. */
static inline guint32 tl_calls_count_depths(const TlCalls *calls, guint32 stack)
{
    return tl_spans_count_levels(calls->frames->spans, stack);
}

/* Finds the call that a stack is in at @time and @depth, where 0 is the outermost. */
static inline gboolean tl_calls_find(const TlCalls *calls, guint32 stack, guint32 depth,
                                     gint64 time, TlSpan *call)
{
    TlSeriesTrack track = {.owner = stack, .level = depth};
    return tl_spans_find(calls->frames->spans, track, time, call);
}

/* For drawing one depth of a stack: an array of TlSpanSummary, in order of time. */
GArray *tl_calls_summarize(const TlCalls *calls, guint32 stack, guint32 depth, TlRange range,
                           gint64 resolution_ns);

typedef struct {
    void (*enter)(const TlSpan *call, gpointer data);
    void (*leave)(const TlSpan *call, gpointer data);
    gpointer data;
} TlCallVisitor;

/* Enters and leaves, in the order in which the thread did, the calls of a stack that begin before
 * the end of @range and do not end before its beginning. Each call that is entered is also left. */
void tl_calls_replay(const TlCalls *calls, guint32 stack, TlRange range,
                     const TlCallVisitor *visitor, GCancellable *cancellable);
