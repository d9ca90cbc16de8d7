/* The rows of one pane: it scrolls them, and lets the pointer and the keys select in them.
 *
 * Properties: "kind" (a TlPaneKind; set it before "session"), and "rows", which is read-only. */
#pragma once

#include "timeline/axis-canvas.h"
#include "timeline/row-source.h"

#define TL_TYPE_ROW_CANVAS (tl_row_canvas_get_type())
G_DECLARE_FINAL_TYPE(TlRowCanvas, tl_row_canvas, TL, ROW_CANVAS, TlAxisCanvas)

/* With the heights for its font; NULL without a trace. */
TlRows *tl_row_canvas_get_rows(TlRowCanvas *self);
GtkAdjustment *tl_row_canvas_get_scroll(TlRowCanvas *self);
