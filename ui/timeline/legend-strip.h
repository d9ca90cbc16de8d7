/* The key under the panes, which is as tall as its lines need. */
#pragma once

#include "timeline/canvas.h"

#define TL_TYPE_LEGEND_STRIP (tl_legend_strip_get_type())
G_DECLARE_FINAL_TYPE(TlLegendStrip, tl_legend_strip, TL, LEGEND_STRIP, TlCanvas)
