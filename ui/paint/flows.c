#include "paint/flows.h"

#include "paint/links.h"
#include "spans/flows.h"

#include <glib/gi18n.h>

typedef struct {
    TlOverlay overlay;
    TlFlows *flows;
} FlowOverlay;

static void clear_flows(TlOverlay *overlay)
{
    tl_analysis_unref(((FlowOverlay *)overlay)->flows);
}

static TlColor flow_color(const TlPalette *palette)
{
    return palette->text;
}

static void draw_flows(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    if (!scene->arrows || !tl_rows_have_threads(scene->rows))
        return;
    g_autoptr(GArray) links = tl_links_in_view(scene, ((const FlowOverlay *)overlay)->flows->links);
    TL_FOREACH (TlSpan, link, links) {
        gboolean is_selected = link->thread == scene->thread || link->detail == scene->thread;
        tl_set_color(cr, flow_color(scene->palette), is_selected ? 0.9 : 0.6);
        tl_draw_link(cr, scene, link->when, tl_rows_find_thread(scene->rows, link->thread),
                     tl_rows_find_thread(scene->rows, link->detail));
    }
}

static const TlOverlayClass flows_class = {
    .size = sizeof(FlowOverlay),
    .clear = clear_flows,
    .draw = draw_flows,
    .title = N_("Flow"),
    .color = flow_color,
};

static TlOverlay *build_flows(const TlOverlayRequest *request, GError **error)
{
    if (!tl_trace_has_flows(request->trace))
        return NULL;
    TlFlows *flows = tl_flows_get(request->trace, request->cancellable, error);
    if (!flows)
        return NULL;
    FlowOverlay *overlay = tl_overlay_new(&flows_class);
    overlay->flows = flows;
    return &overlay->overlay;
}

const TlStandingOverlay tl_standing_flows = {.class = &flows_class, .build = build_flows};
