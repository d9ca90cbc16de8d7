/* A session's trace: the search bar, and the timeline, tables and side pane in resizable panes.
 *
 * Properties: "session". */
#pragma once

#include "timeline/timeline.h"
#include "views/search-bar.h"
#include "views/tabs.h"

#define TL_TYPE_TRACE_VIEW (tl_trace_view_get_type())
G_DECLARE_FINAL_TYPE(TlTraceView, tl_trace_view, TL, TRACE_VIEW, GtkBox)

TlTraceView *tl_trace_view_new(TlSession *session);

TlSession *tl_trace_view_get_session(TlTraceView *self);
TlTimeline *tl_trace_view_get_timeline(TlTraceView *self);
TlTabs *tl_trace_view_get_tabs(TlTraceView *self);
TlSearchBar *tl_trace_view_get_search_bar(TlTraceView *self);
GtkWidget *tl_trace_view_get_side_pane(TlTraceView *self);

/* FALSE while the dividers wait for the next frame to take their places. */
gboolean tl_trace_view_is_laid_out(TlTraceView *self);
/* Call it before the view is hidden, so that its panes come back as they were. */
void tl_trace_view_remember_dividers(TlTraceView *self);
/* The next view that is made gets panes like these. */
void tl_trace_view_save_layout(TlTraceView *self, GSettings *settings);
