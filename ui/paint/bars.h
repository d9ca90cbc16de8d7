/* The states of a pane's rows. They are too dense for cairo, and go straight into pixels. */
#pragma once

#include "paint/scene.h"

/* A bar that is wide enough for text. */
typedef struct {
    const char *text, *short_text; /* interned; the second may be NULL */
    TlColor color;
    double left, right, middle;
} TlBarLabel;

/* Fills all of an RGB24 @image that has the scene's size and scale, and appends to @labels. */
void tl_bars_paint(const TlScene *scene, cairo_surface_t *image, GArray *labels);
