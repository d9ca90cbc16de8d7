/* A pane of the timeline that scrolls: the CPUs, the pinned threads or all threads. */
#pragma once

#include "timeline/canvas.h"
#include "timeline/row-source.h"

typedef struct {
    GtkWidget *widget;
    TlCanvas *canvas;
    TlRows *rows; /* or NULL */

    /* Private. */
    GtkAdjustment *scroll;
    GtkWidget *empty_label;
    TlPaneKind kind;
    gboolean owes_reveal; /* the selected thread has no row yet */
    gboolean clicking;
} TlRowPane;

TlRowPane *tl_row_pane_new(TlSession *session, TlPaneKind kind);
