/* A call tree as a flame graph that hangs from its root. One frame fills the width, under its
 * callers; a click or the arrow keys choose another. */
#pragma once

#include "calls/profile.h"
#include "session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkWidget *widget, *area;
    TlProfile *profile; /* or NULL */
    guint32 zoomed;     /* its node that fills the width */
    gint64 matched;     /* the weight of the stacks that have a function that matches */

    /* Private. */
    TlSession *session;
    GtkAdjustment *scroll;
    guint8 *matches; /* by function; NULL without a search */
    guint32 depth;
    void (*changed)(gpointer owner);
    gpointer owner;
} TlFlameGraph;

/* @changed is told when another frame is zoomed to. */
TlFlameGraph *tl_flame_graph_new(TlSession *session, void (*changed)(gpointer owner),
                                 gpointer owner);
/* Keeps the zoom if the new profile has the same stack. @search is part of a name. Both may be
 * NULL. */
void tl_flame_graph_show(TlFlameGraph *graph, TlProfile *profile, const char *search);
