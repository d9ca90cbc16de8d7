/* Paints one counter as a graph with a scale, and words its values. */
#pragma once

#include "counters/counter.h"
#include "paint/scene.h"

/* Each pixel is dark up to the least value in it, and light up to the greatest. */
void tl_draw_counter(cairo_t *cr, const TlScene *scene, const TlCounterInfo *counter,
                     TlRowArea area);
/* With its unit, such as "1.2 GHz". */
char *tl_counter_value_text(const TlCounterInfo *counter, double value);
