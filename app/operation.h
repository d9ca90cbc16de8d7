/* Work on files that the user asked for. It runs to its end even if the window closes first. */
#pragma once

#include "trace-view.h"

typedef struct {
    /* On a worker. Returns what to tell the user, or NULL with @error set. */
    char *(*work)(gpointer data, GCancellable *cancellable, GError **error);
    GDestroyNotify free; /* or NULL */
} TlOperationClass;

/* If it takes long, a toast over @view shows @activity and offers to cancel. Takes @data. */
void tl_operation_start(TlTraceView *view, const TlOperationClass *class, const char *activity,
                        gpointer data);
