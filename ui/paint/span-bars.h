/* Paints one level of spans. Wide ones get a bar and a label. Narrow ones are summed by pixel. */
#pragma once

#include "paint/bars.h"
#include "spans/span-set.h"

void tl_paint_span_bars(TlBarPainter *painter, const TlSpanSet *set, TlSeriesTrack track);
