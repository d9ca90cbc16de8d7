/* A picture of the histogram report. A click on a bar gives its longest delay. */
#pragma once

#include "report/table.h"
#include "session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkWidget *widget;
    TlTable *table; /* or NULL */

    /* Private. */
    TlSession *session;
    void (*clicked)(gpointer owner, const TlRow *row);
    gpointer owner;
    TlJob job;
} TlHistogram;

TlHistogram *tl_histogram_new(TlSession *session, void (*clicked)(gpointer, const TlRow *),
                              gpointer owner);
/* Counts the delays in the session's selection, on a worker. */
void tl_histogram_refresh(TlHistogram *histogram);
void tl_histogram_empty(TlHistogram *histogram);
