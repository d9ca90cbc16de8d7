#include "paint/activity-overlay.h"

#include "paint/focus.h"
#include "spans/activity.h"

/* A frame can read that many from the log. */
enum { FEW_EVENTS = 50000 };

typedef struct {
    TlOverlay overlay;
    TlActivity *activity;
    TlEventTally *tally;
} ActivityOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    tl_analysis_unref(((ActivityOverlay *)overlay)->activity);
    tl_event_tally_free(((ActivityOverlay *)overlay)->tally);
}

static const TlOverlayClass overlay_class = {.size = sizeof(ActivityOverlay),
                                             .clear = clear_overlay};

static TlOverlay *build(const TlOverlayRequest *request, GError **error)
{
    if (tl_trace_has_states(request->trace) || request->trace->n_events <= FEW_EVENTS)
        return NULL;
    TlActivity *activity = tl_activity_get(request->trace, request->cancellable, error);
    TlEventTally *tally =
        activity ? tl_event_tally_new(request->trace, request->cancellable, error) : NULL;
    if (!tally) {
        g_clear_pointer(&activity, tl_analysis_unref);
        return NULL;
    }
    ActivityOverlay *self = tl_overlay_new(&overlay_class);
    self->activity = activity;
    self->tally = tally;
    return &self->overlay;
}

const TlStandingOverlay tl_standing_activity = {.class = &overlay_class, .build = build};

const TlSpans *tl_overlays_get_activity(const TlOverlays *overlays)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &overlay_class);
    return overlay ? ((const ActivityOverlay *)overlay)->activity->runs : NULL;
}

const TlEventTally *tl_overlays_get_tally(const TlOverlays *overlays)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &overlay_class);
    return overlay ? ((const ActivityOverlay *)overlay)->tally : NULL;
}

TlEventTypes tl_overlays_get_event_types(const TlOverlays *overlays, const TlTrace *trace)
{
    const TlEventTally *tally = tl_overlays_get_tally(overlays);
    return tally ? tally->types : tl_event_types_of(trace);
}
