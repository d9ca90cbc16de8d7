/* A pane of the timeline that scrolls: the CPUs, or the threads. */
#pragma once

#include "timeline/canvas.h"

typedef struct {
    GtkWidget *widget;
    TlCanvas *canvas;
    TlRows *rows; /* or NULL */

    /* Private. */
    GtkAdjustment *scroll;
    GtkWidget *empty_label;
    gboolean of_lanes;
    gboolean owes_reveal; /* the selected thread has no row yet */
    int focused_row;      /* a pinned thread has two */
} TlRowPane;

TlRowPane *tl_row_pane_new(TlSession *session, gboolean of_lanes);
