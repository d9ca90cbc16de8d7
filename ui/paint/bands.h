/* What is framed on the threads' own rows: critical sections, and the steps of a wait chain. */
#pragma once

#include "paint/scene.h"

#define TL_BAND_OPACITY 0.15

extern const TlOverlayClass tl_section_overlay_class, tl_chain_overlay_class;

/* From arrays of TlSection and of TlWaitStep, in order of time. */
TlOverlay *tl_bands_of_sections(const GArray *sections);
/* The row of @subject, the thread that waited, also names whom it waited for. */
TlOverlay *tl_bands_of_chain(guint32 subject, const GArray *steps);
