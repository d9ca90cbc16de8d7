/* The whole trace, with the visible range on it to drag. */
#pragma once

#include "timeline/canvas.h"

#define TL_TYPE_OVERVIEW_STRIP (tl_overview_strip_get_type())
G_DECLARE_FINAL_TYPE(TlOverviewStrip, tl_overview_strip, TL, OVERVIEW_STRIP, TlCanvas)
