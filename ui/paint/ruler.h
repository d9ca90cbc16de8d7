/* The time scale above the panes, with the flags of marks. */
#pragma once

#include "paint/scene.h"

enum { TL_RULER_HEIGHT = 34 };

/* Leaves the gutter alone. */
void tl_ruler_draw(cairo_t *cr, const TlScene *scene);
/* As tl_pane_render(). */
cairo_surface_t *tl_ruler_render(const TlScene *scene);
/* An instant with every digit, in a form that tl_trace_parse_time() reads back. */
TlTimeText tl_instant_text(const TlTrace *trace, TlClock clock, gint64 time);
