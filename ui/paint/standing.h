/* The overlays that every timeline shows unasked, in the window and in pictures, if its trace has
 * anything for them. */
#pragma once

#include "notes/notes.h"
#include "paint/overlay.h"
#include "query/query.h"

typedef struct {
    const TlTrace *trace; /* complete */
    const TlQuery *query; /* for its symbols and arguments */
    const TlNotes *notes; /* for the user's saved rules; may be NULL */
    GCancellable *cancellable;
} TlOverlayRequest;

typedef struct {
    const TlOverlayClass *class;
    /* On a worker. NULL if there is nothing to show, or with an error. */
    TlOverlay *(*build)(const TlOverlayRequest *request, GError **error);
} TlStandingOverlay;

/* Ends with NULL. */
extern const TlStandingOverlay *const tl_standing_overlays[];

/* Builds them all. Returns FALSE at the first error. */
gboolean tl_standing_overlays_build(const TlOverlayRequest *request, TlOverlays **overlays,
                                    GError **error);
