#include "paint/flows.h"

#include "paint/arrow.h"
#include "paint/scene.h"
#include "spans/flows.h"

#include <glib/gi18n.h>

/* With more in view, arrows would hide the bars. */
enum { MAX_ARROWS = 300 };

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

static gboolean collect_link(const TlSpan *link, gpointer links)
{
    return g_array_append_vals(links, link, 1)->len <= MAX_ARROWS;
}

/* Replaces @links with those of @owner that are in view, or with none if they are too many. */
static void collect_links(const TlFlows *flows, guint32 owner, TlRange range, GArray *links)
{
    if (!tl_spans_visit_owner(flows->links, owner, range, collect_link, links))
        g_array_set_size(links, 0);
}

static void draw_link(cairo_t *cr, const TlScene *scene, const TlSpan *link)
{
    int from = tl_rows_find_thread(scene->rows, link->thread);
    int to = tl_rows_find_thread(scene->rows, link->detail);
    if (from < 0 || to < 0)
        return;
    gboolean is_selected = link->thread == scene->thread || link->detail == scene->thread;
    tl_set_color(cr, flow_color(scene->palette), is_selected ? 0.9 : 0.6);
    double y1 = tl_row_middle(tl_scene_row_area(scene, (guint)from));
    double y2 = tl_row_middle(tl_scene_row_area(scene, (guint)to));
    /* Cutting the line to the view keeps its slope where an end is too far for cairo. */
    TlRange seen = tl_range_clip(link->when, scene->range);
    double length = (double)tl_range_length(link->when), slope = length ? (y2 - y1) / length : 0;
    y1 += slope * (double)(seen.begin - link->when.begin);
    y2 -= slope * (double)(link->when.end - seen.end);
    double x1 = tl_scene_x(scene, seen.begin), x2 = tl_scene_x(scene, seen.end);
    if (seen.end == link->when.end) {
        tl_draw_arrow(cr, x1, y1, x2, y2);
    } else {
        cairo_move_to(cr, x1, y1);
        cairo_line_to(cr, x2, y2);
        cairo_stroke(cr);
    }
}

static void draw_flows(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    if (!scene->arrows || !tl_rows_have_threads(scene->rows))
        return;
    const TlFlows *flows = ((const FlowOverlay *)overlay)->flows;
    g_autoptr(GArray) links = TL_ARRAY_NEW(TlSpan);
    collect_links(flows, TL_NOBODY, scene->range, links);
    if (!links->len && scene->thread)
        collect_links(flows, scene->thread, scene->range, links);
    cairo_save(cr);
    cairo_set_line_width(cr, 1);
    TL_FOREACH (TlSpan, link, links)
        draw_link(cr, scene, link);
    cairo_restore(cr);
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
