/* A pane of the timeline: the CPUs, the pinned threads or all threads, with a scroll bar and a
 * context menu. */
#pragma once

#include "timeline/row-canvas.h"

#include <adwaita.h>

#define TL_TYPE_ROW_PANE (tl_row_pane_get_type())
G_DECLARE_FINAL_TYPE(TlRowPane, tl_row_pane, TL, ROW_PANE, AdwBin)

/* Call it once. */
void tl_row_pane_set_up(TlRowPane *self, TlSession *session, TlPaneKind kind);
TlRowCanvas *tl_row_pane_get_canvas(TlRowPane *self);
