/* The flame chart under a thread's row: a row for each depth of its stack. */
#pragma once

#include "calls/chart.h"
#include "paint/rows.h"

extern const TlOverlayClass tl_call_overlay_class;

/* Takes @chart. */
TlOverlay *tl_call_overlay_new(TlCallChart *chart);
/* The chart among @overlays, or NULL. */
const TlCallChart *tl_overlays_get_chart(const TlOverlays *overlays);

void tl_add_call_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
