/* Tells when to analyse a growing trace again: not while the last queries still run, and only after
 * as long a rest as they took. So no table is cancelled before it is done, however large the trace.
 */
#pragma once

#include <glib.h>

/* Start it with the first two members. */
typedef struct {
    void (*due)(gpointer data);
    gpointer data;

    /* Private. */
    guint timer;
    gboolean is_wanted, is_busy;
    gint64 began, rests_until;
} TlPacer;

/* Calls @due soon, once for any number of these. */
void tl_pacer_request(TlPacer *pacer);
void tl_pacer_stop(TlPacer *pacer);
