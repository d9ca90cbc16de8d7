/* The time scale above the panes, with the flags of marks. */
#pragma once

#include "paint/scene.h"

static inline int tl_ruler_height(const TlFont *font)
{
    return tl_font_scale(font, 34);
}

/* Leaves the gutter alone. */
void tl_ruler_draw(cairo_t *cr, const TlScene *scene);
/* As tl_pane_render(). */
cairo_surface_t *tl_ruler_render(const TlScene *scene);
