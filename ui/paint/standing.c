#include "paint/standing.h"

#include "paint/activity-overlay.h"
#include "paint/blocked-stacks.h"
#include "paint/counter-overlay.h"
#include "paint/flows.h"
#include "paint/packets.h"
#include "paint/query-rows.h"
#include "paint/span-overlay.h"

const TlStandingOverlay *const tl_standing_overlays[] = {
    &tl_standing_spans,          &tl_standing_counters,
    &tl_standing_runnable,       &tl_standing_disks,
    &tl_standing_blocked_stacks, &tl_standing_flows,
    &tl_standing_activity,       &tl_standing_query_spans,
    &tl_standing_packets,        NULL,
};

gboolean tl_standing_overlays_build(const TlOverlayRequest *request, TlOverlays **overlays,
                                    GError **error)
{
    g_autoptr(TlOverlays) all = NULL;
    for (const TlStandingOverlay *const *each = tl_standing_overlays; *each; each++) {
        GError *fault = NULL;
        TlOverlay *overlay = (*each)->is_extra ? NULL : (*each)->build(request, &fault);
        if (fault) {
            g_propagate_error(error, fault);
            return FALSE;
        }
        g_autoptr(TlOverlays) fewer = all;
        all = tl_overlays_replace(fewer, (*each)->class, overlay);
        g_clear_pointer(&overlay, tl_overlay_unref);
    }
    *overlays = g_steal_pointer(&all);
    return TRUE;
}
