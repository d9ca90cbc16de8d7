/* A call tree as a flame graph that hangs from its root. One frame fills the width, under its
 * callers; a click or the arrow keys choose another. The property "zoomed" is that frame's node. */
#pragma once

#include "calls/profile.h"

#include <gtk/gtk.h>

#define TL_TYPE_FLAME_GRAPH (tl_flame_graph_get_type())
G_DECLARE_FINAL_TYPE(TlFlameGraph, tl_flame_graph, TL, FLAME_GRAPH, GtkWidget)

/* @profile is of @trace. The zoom stays if the new profile has the same stack.
 * @search is part of a name. All three may be NULL. */
void tl_flame_graph_show(TlFlameGraph *self, TlTrace *trace, TlProfile *profile,
                         const char *search);
/* The totals of the frame that fills the width; NULL if that is the root. */
const TlCallTotals *tl_flame_graph_get_zoomed_totals(TlFlameGraph *self);
/* The weight of the stacks that have a function that matches the search. */
gint64 tl_flame_graph_get_matched(TlFlameGraph *self);
