/* A canvas on the visible range of time, where the pointer zooms, pans and selects. */
#pragma once

#include "timeline/canvas.h"

#define TL_TYPE_AXIS_CANVAS (tl_axis_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(TlAxisCanvas, tl_axis_canvas, TL, AXIS_CANVAS, TlCanvas)

struct _TlAxisCanvasClass {
    TlCanvasClass parent_class;

    /* A press that did not become a drag, or the secondary button with @n_press 0. */
    void (*click)(TlAxisCanvas *self, double x, double y, int n_press);
    /* What the plain wheel and a vertical middle-drag move. If this is NULL, the wheel zooms. */
    GtkAdjustment *(*get_row_scroll)(TlAxisCanvas *self);
};

/* The visible instant nearest to @x. */
gint64 tl_axis_canvas_time_at(TlAxisCanvas *self, double x);
