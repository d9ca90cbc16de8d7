/* Work on files that the user asked for. It runs to its end even if the window closes first. */
#pragma once

#include "window.h"

typedef struct {
    /* On a worker. Returns what to tell the user, or NULL with @error set. */
    char *(*work)(gpointer data, GCancellable *cancellable, GError **error);
    GDestroyNotify free; /* or NULL */
} TlChoreClass;

/* If it takes long, a toast shows @activity and offers to cancel. Takes @data. */
void tl_chore_start(TlWindow *window, const TlChoreClass *class, const char *activity,
                    gpointer data);
