/* The analysis that follows each thread's stack through function entries and exits, across fork and
 * exec, and stores every call. calls.h gives the calls their names. */
#pragma once

#include "analysis/class.h"

typedef enum {
    TL_CALL_INHERITED = 1, /* at a fork, or from before the trace: it is no new call */
    TL_CALL_PARTIAL = 2,   /* its entry or its exit is not in the trace */
} TlCallFlags;

typedef struct {
    TlAnalysis analysis;
    /* By stack and depth. A span's subject is its site, and its flags are TlCallFlags. Its detail
     * counts the calls that its stack entered before it at the same instant. */
    const TlSpans *spans;
    const GArray *sites; /* TlSite */
} TlFrames;

/* Its optional argument is an array with a guint32 for each site: 0, unless the site is a "main".
 * A thread that enters one "main" while in another with a different number has run exec. The
 * argument does not change the sites' numbers. */
extern const TlAnalysisClass tl_frames_class;

/* A thread's stack has the thread's index. Then comes one for each lane, with the calls that name
 * no thread. */
static inline guint32 tl_count_stacks(const TlTrace *trace)
{
    return trace->threads->len + trace->tracks->len;
}
