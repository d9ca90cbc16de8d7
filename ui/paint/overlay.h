/* An overlay is data that the timeline shows besides the trace's own states, such as a flame chart
 * or one lock's holders. It never changes once it is built, so any thread may read it. */
#pragma once

#include "paint/palette.h"

typedef struct TlScene TlScene;
typedef struct TlOverlay TlOverlay;

typedef struct {
    gsize size; /* of the overlay's struct, which begins with a TlOverlay */
    void (*clear)(TlOverlay *overlay);

    /* The rest is only for an overlay that is drawn on other rows, rather than on its own. */
    void (*draw)(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene);
    int layer;         /* a higher one is drawn later */
    const char *title; /* in the legend; marked with N_() */
    TlColor (*color)(const TlPalette *palette);
} TlOverlayClass;

struct TlOverlay {
    const TlOverlayClass *class;
};

/* A zeroed struct of the class's size. */
gpointer tl_overlay_new(const TlOverlayClass *class);
void tl_overlay_unref(TlOverlay *overlay);

/* An immutable set with at most one overlay of each class. NULL is the empty set. */
typedef struct {
    guint count;
    TlOverlay *items[]; /* by layer */
} TlOverlays;

/* A new set in which @overlay is the one of @class. With NULL, it has none of that class. */
TlOverlays *tl_overlays_replace(const TlOverlays *overlays, const TlOverlayClass *class,
                                TlOverlay *overlay);
TlOverlays *tl_overlays_ref(TlOverlays *overlays);
void tl_overlays_unref(TlOverlays *overlays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlOverlays, tl_overlays_unref)

/* NULL if there is none. A class's header wraps this in a function that returns its own type. */
const TlOverlay *tl_overlays_find(const TlOverlays *overlays, const TlOverlayClass *class);

static inline guint tl_overlays_count(const TlOverlays *overlays)
{
    return overlays ? overlays->count : 0;
}
