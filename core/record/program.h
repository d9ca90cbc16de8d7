/* Starts the program that is recorded. */
#pragma once

#include <glib.h>

/* With no shell, on our standard streams, and as the invoking user under sudo. @preload may be
 * NULL. The caller reaps it. */
gboolean tl_program_start(const char *const *command, const char *preload, GPid *pid,
                          GError **error);
