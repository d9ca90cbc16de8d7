/* Single events as ticks over states, and the filter's hits on any row. */
#pragma once

#include "paint/event-grid.h"

void tl_draw_ticks(cairo_t *cr, const TlEventGrid *grid);
