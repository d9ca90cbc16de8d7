/* Draws a grid's header and the rows in view. It reads only the page, which is in memory. */
#pragma once

#include "paint/palette.h"
#include "views/grid-layout.h"

void tl_grid_paint(cairo_t *cr, const TlGridLayout *layout, const TlPalette *palette);
