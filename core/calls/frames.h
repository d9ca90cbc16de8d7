/* The analysis that follows each thread's stack through function entries and exits, across fork and
 * exec, and stores every call. calls.h gives the calls their names. */
#pragma once

#include "analysis/class.h"
#include "calls/stacks.h"

typedef struct {
    TlAnalysis analysis;
    /* By stack and depth. A span's subject is its site, and its flags are TlCallFlags. Its detail
     * counts the calls that its stack entered before it at the same instant. */
    const TlSpans *spans;
    const GArray *sites;           /* TlSite */
    const GPtrArray *kernel_names; /* as tl_functions_printed() takes them */
} TlFrames;

/* Its optional argument is an array with a guint32 for each site: 0, unless the site is a "main".
 * A thread that enters one "main" while in another with a different number has run exec. The
 * argument does not change the sites' numbers. */
extern const TlAnalysisClass tl_frames_class;
