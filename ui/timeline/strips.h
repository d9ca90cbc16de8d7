/* The parts of the timeline that do not scroll. */
#pragma once

#include "timeline/canvas.h"

/* The whole trace, with the visible range on it to drag. */
GtkWidget *tl_overview_strip_new(TlSession *session);
GtkWidget *tl_ruler_strip_new(TlSession *session);
GtkWidget *tl_legend_strip_new(TlSession *session);
