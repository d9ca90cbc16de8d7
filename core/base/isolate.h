/* Runs code in a child process, for libraries that crash or spin on damaged input. Another thread
 * may hold any of GLib's locks at the fork, so that code must call only libc and the library. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    FILE *answers; /* what the child writes; it ends early if the child dies */
    pid_t pid;
} TlChild;

gboolean tl_child_start(TlChild *child, void (*work)(FILE *out, const void *data), const void *data,
                        GError **error);
void tl_child_stop(TlChild *child);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlChild, tl_child_stop)
