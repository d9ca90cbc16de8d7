/* Follows each thread's stack through a trace of function entries and exits, across fork and
 * exec. */
#pragma once

#include "calls/functions.h"

#include <gio/gio.h>

typedef struct {
    TlRange when; /* the end is set when it is left */
    guint64 address;
    guint32 thread, function, depth;
    gboolean inherited; /* at a fork, or from before the trace: it is no new call */
    gboolean partial;   /* its entry or its exit is not in the trace */
} TlFrame;

typedef struct {
    /* @stack tells stacks apart, and is small. Events of no known thread have one for each CPU. */
    void (*enter)(guint32 stack, const TlFrame *frame, gpointer data); /* may be NULL */
    void (*leave)(guint32 stack, const TlFrame *frame, gpointer data);
    gpointer data;
} TlFrameVisitor;

/* Each stack's frames are entered and left in order of time. Every frame is left. */
void tl_frames_walk(const TlTrace *trace, TlFunctions *functions, const TlFrameVisitor *visitor,
                    GCancellable *cancellable);

static inline guint32 tl_count_stacks(const TlTrace *trace)
{
    return trace->threads->len + trace->tracks->len;
}
