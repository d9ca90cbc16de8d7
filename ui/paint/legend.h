/* The key to the colours and symbols of a scene. */
#pragma once

#include "paint/scene.h"

/* Wraps to the scene's width, and returns the height. With no @cr, only measures. */
int tl_legend_draw(cairo_t *cr, const TlScene *scene);
/* On one line. If that is too short, it leaves out the entries that matter least, says how many,
 * and returns their number. With no @cr, only counts. */
guint tl_legend_draw_line(cairo_t *cr, const TlScene *scene);
