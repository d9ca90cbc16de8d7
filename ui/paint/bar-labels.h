/* Text for the bars that are painted into pixels. It is drawn later, with cairo. */
#pragma once

#include "paint/scene.h"

enum { TL_LABEL_TEXTS = 3 };

typedef struct {
    const char *texts[TL_LABEL_TEXTS]; /* interned; the best first, up to a NULL */
    char number[48];                   /* shown if there are no texts: too many would be interned */
    gint64 duration;                   /* shown after the first text if there is room; or 0 */
    TlColor color;
    gboolean is_never_cut; /* part of a number would pass for another number */
    gboolean has_plate;    /* the bar is striped, so the text gets a plain ground of @plate */
    TlColor plate;
    double left, right, middle;
} TlBarLabel;

/* Draws the first text of each TlBarLabel that fits. */
void tl_draw_bar_labels(cairo_t *cr, const TlScene *scene, GArray *labels);
