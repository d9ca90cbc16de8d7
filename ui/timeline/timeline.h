/* The timeline: overview, ruler, CPUs, threads and legend on one time axis.
 *
 * Properties: "session", which is set once. */
#pragma once

#include "paint/picture.h"
#include "timeline/row-canvas.h"

#define TL_TYPE_TIMELINE (tl_timeline_get_type())
G_DECLARE_FINAL_TYPE(TlTimeline, tl_timeline, TL, TIMELINE, GtkBox)

TlTimeline *tl_timeline_new(TlSession *session);
/* The widget that takes the keys for a pane. */
GtkWidget *tl_timeline_get_rows(TlTimeline *self, TlPaneKind kind);
void tl_timeline_focus_row_filter(TlTimeline *self);
/* For two in one window: folds the CPUs away under their divider. */
void tl_timeline_make_compact(TlTimeline *self, gboolean keeps_legend);
/* The panes as they are on screen; none if nothing is shown yet. */
TlPicture tl_timeline_picture(TlTimeline *self);
