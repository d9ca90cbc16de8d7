/* The time scale above the panes. */
#pragma once

#include "timeline/axis-canvas.h"

#define TL_TYPE_RULER_STRIP (tl_ruler_strip_get_type())
G_DECLARE_FINAL_TYPE(TlRulerStrip, tl_ruler_strip, TL, RULER_STRIP, TlAxisCanvas)
