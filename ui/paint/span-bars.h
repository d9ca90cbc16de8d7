/* Paints one level of spans. Wide ones get a bar and a label. Narrow ones are summed by pixel. */
#pragma once

#include "paint/scene.h"
#include "spans/span-set.h"

void tl_draw_span_bars(cairo_t *cr, const TlScene *scene, const TlSpanSet *set, TlSeriesTrack track,
                       TlRowArea area);
/* A name has the same colour in every trace. */
TlColor tl_span_color(const char *name);
