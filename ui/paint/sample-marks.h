/* Marks samples on the rows of their threads and CPUs. */
#pragma once

#include "paint/overlay.h"

extern const TlOverlayClass tl_sample_overlay_class;

/* Takes a reference to @samples, which are TlSample in order of time. */
TlOverlay *tl_sample_overlay_new(GArray *samples);
/* The index of the first sample at or after @time. */
guint tl_samples_count_before(const GArray *samples, gint64 time);
