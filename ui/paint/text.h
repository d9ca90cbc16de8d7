/* Single lines of plain text on cairo, and the font that sizes everything painted around them.
 * Shaping costs far more than drawing, so Latin text is set from letters shaped once, and each
 * thread keeps the other lines that it shaped lately. */
#pragma once

#include "paint/palette.h"

#include <pango/pango.h>

/* Lengths in the painting code are written for text of this size: see tl_font_scale(). */
enum { TL_STANDARD_FONT_PIXELS = 12 };

/* Fonts are never freed, and equal fonts are the same pointer. */
typedef struct {
    const char *family;
    int pixels;
} TlFont;

/* The font of exported pictures, which does not depend on the desktop. */
const TlFont *tl_font_standard(void);
/* The font for text that is painted in a widget, from gtk_widget_get_pango_context(). It follows
 * the desktop's font and text scaling. GTK measures and allocates the widget again when they
 * change, so ask for it there. */
const TlFont *tl_font_for_context(PangoContext *context);

/* A length that suits the standard font, such as a row's height, in proportion for @font. */
static inline int tl_font_scale(const TlFont *font, int length)
{
    return (length * font->pixels + TL_STANDARD_FONT_PIXELS / 2) / TL_STANDARD_FONT_PIXELS;
}

int tl_text_width(const TlFont *font, const char *text);
/* Draws from @x, centred on @middle, ellipsized to @max_width. Returns the width drawn. */
int tl_text_draw(cairo_t *cr, const TlFont *font, TlColor color, const char *text, double x,
                 double middle, double max_width);
