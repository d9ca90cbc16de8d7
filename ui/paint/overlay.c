#include "paint/overlay.h"

gpointer tl_overlay_new(const TlOverlayClass *class)
{
    TlOverlay *overlay = g_atomic_rc_box_alloc0(class->size);
    overlay->class = class;
    return overlay;
}

static void clear_overlay(gpointer data)
{
    TlOverlay *overlay = data;
    overlay->class->clear(overlay);
}

void tl_overlay_unref(TlOverlay *overlay)
{
    g_atomic_rc_box_release_full(overlay, clear_overlay);
}

static void insert_by_layer(TlOverlays *overlays, TlOverlay *overlay)
{
    guint place = overlays->count++;
    for (; place > 0 && overlays->items[place - 1]->class->layer > overlay->class->layer; place--)
        overlays->items[place] = overlays->items[place - 1];
    overlays->items[place] = g_atomic_rc_box_acquire(overlay);
}

TlOverlays *tl_overlays_replace(const TlOverlays *overlays, const TlOverlayClass *class,
                                TlOverlay *overlay)
{
    guint count = tl_overlays_count(overlays);
    TlOverlays *result = g_atomic_rc_box_alloc0(sizeof *result + (count + 1) * sizeof(gpointer));
    for (guint i = 0; i < count; i++)
        if (overlays->items[i]->class != class)
            insert_by_layer(result, overlays->items[i]);
    if (overlay)
        insert_by_layer(result, overlay);
    return result;
}

TlOverlays *tl_overlays_ref(TlOverlays *overlays)
{
    return overlays ? g_atomic_rc_box_acquire(overlays) : NULL;
}

static void clear_overlays(gpointer data)
{
    TlOverlays *overlays = data;
    for (guint i = 0; i < overlays->count; i++)
        tl_overlay_unref(overlays->items[i]);
}

void tl_overlays_unref(TlOverlays *overlays)
{
    if (overlays)
        g_atomic_rc_box_release_full(overlays, clear_overlays);
}

const TlOverlay *tl_overlays_find(const TlOverlays *overlays, const TlOverlayClass *class)
{
    for (guint i = 0; i < tl_overlays_count(overlays); i++)
        if (overlays->items[i]->class == class)
            return overlays->items[i];
    return NULL;
}
