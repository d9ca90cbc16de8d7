/* How an overlay is built that every timeline shows unasked: see standing.h. */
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
    const char *setting; /* the property of TlRowSettings that switches it, or NULL */
    gboolean is_extra;   /* it is off until the user switches it on */
} TlStandingOverlay;
