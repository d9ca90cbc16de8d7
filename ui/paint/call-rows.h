/* The flame chart under a thread's row: a row for each depth of its stack. */
#pragma once

#include "calls/calls.h"
#include "paint/rows.h"

extern const TlOverlayClass tl_call_overlay_class;

/* Takes @calls. */
TlOverlay *tl_call_overlay_new(TlCalls *calls);
/* The calls of the flame charts among @overlays, or NULL. */
const TlCalls *tl_overlays_get_chart(const TlOverlays *overlays);

void tl_add_call_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
