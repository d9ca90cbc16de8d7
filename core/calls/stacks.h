/* How stored calls are flagged, and how the stacks that own them are numbered. */
#pragma once

#include "store/trace.h"

typedef enum {
    TL_CALL_INHERITED = 1, /* at a fork, or from before the trace: it is no new call */
    TL_CALL_PARTIAL = 2,   /* its entry or its exit is not in the trace */
} TlCallFlags;

/* A thread's stack has the thread's index. Then comes one for each lane, with the calls that name
 * no thread. */
static inline guint32 tl_count_stacks(const TlTrace *trace)
{
    return trace->threads->len + trace->tracks->len;
}

static inline guint32 tl_stack_of(const TlTrace *trace, guint32 thread, guint32 lane)
{
    return thread >= TL_FIRST_TASK ? thread : trace->threads->len + lane;
}

/* Each of those stacks has a second one, for its calls in the kernel. */
static inline guint32 tl_kernel_stack(const TlTrace *trace, guint32 stack)
{
    return tl_count_stacks(trace) + stack;
}
