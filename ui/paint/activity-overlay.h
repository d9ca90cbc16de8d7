/* Holds when each thread has events and of which types, for a large trace without scheduler events:
 * see event-grid.h. */
#pragma once

#include "paint/event-tally.h"
#include "paint/standing-class.h"
#include "series/spans.h"

extern const TlStandingOverlay tl_standing_activity;

/* The runs of spans/activity.h, or NULL. */
const TlSpans *tl_overlays_get_activity(const TlOverlays *overlays);
/* NULL just when that is. */
const TlEventTally *tl_overlays_get_tally(const TlOverlays *overlays);
/* Those of the tally, which in a live session is older than @trace; or else the trace's own. */
TlEventTypes tl_overlays_get_event_types(const TlOverlays *overlays, const TlTrace *trace);
