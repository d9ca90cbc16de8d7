/* Spreads work over the cores. */
#pragma once

#include <glib.h>

/* Runs @work on up to @most threads, this one included. They share the work out themselves, with
 * tl_take_next(); a thread that has not begun when this one finishes is not waited for. */
void tl_run_on_cores(guint most, void (*work)(gpointer data), gpointer data);

static inline guint tl_take_next(guint *counter)
{
    return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}
