/* Holds when each thread has events, for a large trace without scheduler events: see ticks.h. */
#pragma once

#include "paint/standing-class.h"
#include "series/spans.h"

extern const TlStandingOverlay tl_standing_activity;

/* The runs of spans/activity.h, or NULL. */
const TlSpans *tl_overlays_get_activity(const TlOverlays *overlays);
