#include "paint/call-rows.h"

#include "export/flame.h"
#include "paint/stretches.h"

#include <glib/gi18n.h>

enum { MAX_ROWS = 40, CROWD_COLOR = 0xd9a066 };

typedef struct {
    TlOverlay overlay;
    TlCallChart *chart;
} CallOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    tl_call_chart_free(((CallOverlay *)overlay)->chart);
}

const TlOverlayClass tl_call_overlay_class = {.size = sizeof(CallOverlay), .clear = clear_overlay};

TlOverlay *tl_call_overlay_new(TlCallChart *chart)
{
    CallOverlay *calls = tl_overlay_new(&tl_call_overlay_class);
    calls->chart = chart;
    return &calls->overlay;
}

const TlCallChart *tl_overlays_get_chart(const TlOverlays *overlays)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &tl_call_overlay_class);
    return overlay ? ((const CallOverlay *)overlay)->chart : NULL;
}

static guint count_depths(const TlOverlays *overlays, guint32 thread)
{
    const TlCallChart *chart = tl_overlays_get_chart(overlays);
    const GPtrArray *depths =
        chart && thread < chart->threads->len ? chart->threads->pdata[thread] : NULL;
    return depths ? depths->len : 0;
}

/* A row's item is its depth, from 0. */
static TlStretches calls_of(const TlOverlays *overlays, const TlTimelineRow *row)
{
    const GPtrArray *depths = tl_overlays_get_chart(overlays)->threads->pdata[row->thread];
    return tl_stretches_of(depths->pdata[row->item]);
}

static const TlFunction *function_of(const TlOverlays *overlays, const TlCallSpan *call)
{
    return TL_AT(tl_overlays_get_chart(overlays)->functions, TlFunction, call->function);
}

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    guint deeper = count_depths(scene->overlays, row->thread) - row->item - 1;
    if (row->item == 0)
        return (TlRowLabel){.name = g_strdup(_("Calls"))};
    if (row->item + 1 < MAX_ROWS || deeper == 0)
        return (TlRowLabel){0};
    return (TlRowLabel){
        .name = g_strdup_printf(ngettext("%u deeper level", "%u deeper levels", deeper), deeper)};
}

static void draw_call(cairo_t *cr, const TlScene *scene, const TlBox *box, TlRowArea area)
{
    const TlCallSpan *call = box->first;
    const TlFunction *function = function_of(scene->overlays, call);
    TlColor color = box->count > 1 ? CROWD_COLOR : tl_flame_colour(function);
    if (box->count == 1 && (call->inherited || call->partial))
        color = tl_color_mix(color, 0xe8e8e8, 0.65);
    double width = box->right - box->left;
    tl_fill(cr, color, 1, box->left, area.top, width - (box->count == 1 && width > 2),
            area.height - 1);
    g_autofree char *marked =
        call->partial ? g_strdup_printf(_("%s (partial)"), function->name) : NULL;
    tl_box_label(cr, scene->font, box, 0x000000, marked ? marked : function->name,
                 tl_row_middle(area) - 1);
}

static void paint(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    g_autoptr(GArray) boxes = tl_stretches_in_view(calls_of(scene->overlays, area.row), scene);
    TL_FOREACH (TlBox, box, boxes)
        draw_call(cr, scene, box, area);
}

static const TlCallSpan *call_at(const TlRowPoint *point)
{
    return tl_stretch_at(calls_of(point->overlays, point->row), point->time);
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    const TlCallSpan *call = call_at(point);
    if (call)
        hit->when = call->when;
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    const TlCallSpan *call = call_at(point);
    if (!call)
        return;
    const TlFunction *function = function_of(point->overlays, call);
    tl_facts_add(facts, NULL, "%s", function->name);
    if (function->object)
        tl_facts_add(facts, _("In"), "%s", function->object);
    tl_facts_add_instant(facts, _("Begin"), call->when.begin);
    tl_facts_add(facts, _("Duration"), "%s", tl_duration_text(tl_range_length(call->when)).text);
    if (call->inherited)
        tl_facts_add(facts, _("Inherited"), _("the parent made this call before the fork"));
    if (call->partial)
        tl_facts_add(facts, _("Partial"), _("its entry or exit is not in the trace"));
}

static const TlRowClass call_row_class = {
    .height = TL_THREAD_ROW_HEIGHT,
    .label = label,
    .paint = paint,
    .hit = hit,
    .describe = describe,
};

void tl_add_call_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    guint count = MIN(count_depths(rows->overlays, owner->thread), MAX_ROWS);
    for (guint depth = 0; depth < count; depth++)
        tl_rows_attach(rows, owner, &call_row_class, depth);
}
