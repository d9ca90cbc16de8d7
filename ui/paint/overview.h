/* The strip that sums up a range: the density of events, busy CPUs, hits, marks and loss. */
#pragma once

#include "paint/scene.h"

/* As tl_pane_render(); the gutter stays empty. */
cairo_surface_t *tl_overview_render(const TlScene *scene);
/* Only the filter's hits, as a band @height high at @top. */
void tl_draw_hit_band(cairo_t *cr, const TlScene *scene, int top, int height);
