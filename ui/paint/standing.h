/* The overlays that every timeline shows unasked, in the window and in pictures, if its trace has
 * anything for them. */
#pragma once

#include "paint/standing-class.h"

/* Ends with NULL. */
extern const TlStandingOverlay *const tl_standing_overlays[];

/* Builds all but the extra ones. Returns FALSE at the first error. */
gboolean tl_standing_overlays_build(const TlOverlayRequest *request, TlOverlays **overlays,
                                    GError **error);
