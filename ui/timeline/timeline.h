/* The timeline: overview, ruler, CPUs, threads and legend on one time axis. */
#pragma once

#include "paint/picture.h"
#include "timeline/row-pane.h"

typedef struct {
    GtkWidget *widget, *row_filter;
    TlRowPane *cpus, *pinned, *threads;

    /* Private. */
    TlSession *session;
    GtkWidget *clock_button, *scope_button;
} TlTimeline;

TlTimeline *tl_timeline_new(TlSession *session);
/* The panes as they are on screen; none if nothing is shown yet. */
TlPicture tl_timeline_picture(TlTimeline *timeline);
