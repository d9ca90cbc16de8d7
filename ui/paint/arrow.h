#pragma once

#include <cairo.h>

/* In the current colour and dashes, with its head at the second point. */
void tl_draw_arrow(cairo_t *cr, double x1, double y1, double x2, double y2);
