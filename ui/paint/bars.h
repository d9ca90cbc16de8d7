/* The states of a pane's rows. They are too dense for cairo, and go straight into pixels. */
#pragma once

#include "paint/scene.h"

/* A bar that is wide enough for text. */
enum { TL_LABEL_TEXTS = 3 };

typedef struct {
    const char *texts[TL_LABEL_TEXTS]; /* interned; longest first, up to a NULL */
    TlColor color;
    double left, right, middle;
} TlBarLabel;

/* Fills all of an RGB24 @image that has the scene's size and scale, and appends to @labels. */
void tl_bars_paint(const TlScene *scene, cairo_surface_t *image, GArray *labels);
