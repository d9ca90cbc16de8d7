/* Paints one pane of the timeline: the labels of its rows, their bars and all that is on them. */
#pragma once

#include "paint/scene.h"

/* As pixels, with the scene's scale as their device scale. */
cairo_surface_t *tl_pane_render(const TlScene *scene);
/* On any surface; only the bars are pixels. */
void tl_pane_draw(cairo_t *cr, const TlScene *scene);
/* The selected range and instant and a finding's moment, down to @height. The window redraws these
 * without a new render. */
void tl_draw_selection(cairo_t *cr, const TlScene *scene, int height);
/* Outlines the selected state or other item, which lasts for @when on @row. */
void tl_draw_selected_item(cairo_t *cr, const TlScene *scene, guint row, TlRange when);

/* Where a row's label begins; its expander is just before. */
int tl_pane_indent(const TlFont *font, const TlTimelineRow *row);
