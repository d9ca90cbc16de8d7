/* The rows of a trace without states. A column is the taller, the more events it has, and their
 * types share it by colour. */
#pragma once

#include "paint/event-grid.h"

/* Paints on an image that tl_bars_paint() has filled, and appends TlBarLabel to @labels. */
void tl_paint_density(const TlEventGrid *grid, cairo_surface_t *image, GArray *labels);
