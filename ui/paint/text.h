/* Single lines of plain text on cairo. Shaping costs far more than drawing, so Latin text is set
 * from letters shaped once, and each thread keeps the other lines that it shaped lately. */
#pragma once

#include "paint/palette.h"

/* The font family for all threads. Call it before any text is drawn. */
void tl_text_set_family(const char *family);

int tl_text_width(const char *text);
/* Draws from @x, centred on @middle, ellipsized to @max_width. Returns the width drawn. */
int tl_text_draw(cairo_t *cr, TlColor color, const char *text, double x, double middle,
                 double max_width);
