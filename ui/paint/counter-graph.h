/* Paints one counter as a graph with a scale, and words its values. */
#pragma once

#include "counters/counter.h"
#include "paint/bars.h"

/* Each pixel is dark up to the least value in it, and light up to the greatest. */
void tl_paint_counter(TlBarPainter *painter, const TlCounterInfo *counter);
/* With its unit, such as "1.2 GHz". */
char *tl_counter_value_text(const TlCounterInfo *counter, double value);
/* The labels of a scale's top and, unless that is zero, of its bottom. They differ. */
char **tl_counter_scale_texts(const TlCounterInfo *counter, TlCounterBounds scale);
