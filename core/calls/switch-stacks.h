/* The stacks in which threads left their CPUs. perf puts one in the switch itself, LTTng perhaps in
 * its repeat on another channel, and ftrace in the events that follow it. */
#pragma once

#include "calls/functions.h"

#include <gio/gio.h>

typedef struct {
    guint32 thread;
    gint64 time;    /* of the switch */
    GArray *frames; /* guint32 functions, the innermost first, without the tracer's own */
    gboolean is_partial;
} TlSwitchStack;

typedef struct {
    /* Saves naming the stacks that are not needed. */
    gboolean (*wants)(guint32 thread, gint64 time, gpointer data);
    void (*visit)(const TlSwitchStack *stack, gpointer data);
    gpointer data;
} TlSwitchVisitor;

/* Whether any switch may have a stack. Reads nothing from the disk. */
gboolean tl_has_switch_stacks(const TlTrace *trace);

/* Visits the switches in @range that have a stack. */
void tl_switch_stacks_visit(const TlTrace *trace, TlFunctions *functions, TlRange range,
                            const TlSwitchVisitor *visitor, GCancellable *cancellable);
/* The frames of the stack in which @thread left its CPU at @time; none if it was not recorded. */
GArray *tl_switch_stack_at(const TlTrace *trace, TlFunctions *functions, guint32 thread,
                           gint64 time);
