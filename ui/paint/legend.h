/* The key to the colours and symbols of a scene. */
#pragma once

#include "paint/scene.h"

/* Wraps to the scene's width, and returns the height. With no @cr, only measures. */
int tl_legend_draw(cairo_t *cr, const TlScene *scene);
