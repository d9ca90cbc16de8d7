/* Arrows from one row at one time to another row at a later time, for flows and packets. */
#pragma once

#include "paint/scene.h"
#include "series/spans.h"

/* The TlSpan in view: all those of TL_NOBODY or, if they are too many to draw, those that the
 * selected thread owns. */
GArray *tl_links_in_view(const TlScene *scene, const TlSpans *links);
/* In the current colour, between the rows at these indexes; nothing if either is negative. */
void tl_draw_link(cairo_t *cr, const TlScene *scene, TlRange when, int from, int to);
