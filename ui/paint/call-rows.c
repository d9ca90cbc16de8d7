#include "paint/call-rows.h"

#include "export/flame.h"
#include "paint/stretches.h"

#include <glib/gi18n.h>

enum { MAX_ROWS = 40, CROWD_COLOR = 0xd9a066 };
/* A stored block of calls that is no wider is drawn as one crowd, without being read. */
enum { CROWD_PIXELS = 2 };

typedef struct {
    TlOverlay overlay;
    TlCalls *calls;
} CallOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    tl_calls_free(((CallOverlay *)overlay)->calls);
}

const TlOverlayClass tl_call_overlay_class = {.size = sizeof(CallOverlay), .clear = clear_overlay};

TlOverlay *tl_call_overlay_new(TlCalls *calls)
{
    CallOverlay *self = tl_overlay_new(&tl_call_overlay_class);
    self->calls = calls;
    return &self->overlay;
}

const TlCalls *tl_overlays_get_chart(const TlOverlays *overlays)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &tl_call_overlay_class);
    return overlay ? ((const CallOverlay *)overlay)->calls : NULL;
}

static guint count_depths(const TlOverlays *overlays, guint32 thread)
{
    const TlCalls *calls = tl_overlays_get_chart(overlays);
    return calls ? tl_calls_count_depths(calls, thread) : 0;
}

static const TlFunction *function_of(const TlOverlays *overlays, const TlSpan *call)
{
    return tl_call_function(tl_overlays_get_chart(overlays), call);
}

/* A row's item is its depth, from 0. */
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
    const TlSpan *call = &((const TlSpanSummary *)box->first)->span;
    const TlFunction *function = function_of(scene->overlays, call);
    TlColor color = box->count > 1 ? CROWD_COLOR : tl_flame_colour(function);
    if (box->count == 1 && (call->flags & (TL_CALL_INHERITED | TL_CALL_PARTIAL)))
        color = tl_color_mix(color, 0xe8e8e8, 0.65);
    double width = box->right - box->left;
    tl_fill(cr, color, 1, box->left, area.top, width - (box->count == 1 && width > 2),
            area.height - 1);
    g_autofree char *marked =
        call->flags & TL_CALL_PARTIAL ? g_strdup_printf(_("%s (partial)"), function->name) : NULL;
    tl_box_label(cr, scene->font, box, 0x000000, marked ? marked : function->name,
                 tl_row_middle(area) - 1);
}

static void paint(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    gint64 pixel_ns = tl_range_length(scene->range) / MAX(scene->width, 1);
    g_autoptr(GArray) calls =
        tl_calls_summarize(tl_overlays_get_chart(scene->overlays), area.row->thread, area.row->item,
                           scene->range, CROWD_PIXELS * pixel_ns);
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(calls), scene);
    TL_FOREACH (TlBox, box, boxes) {
        box->count += ((const TlSpanSummary *)box->first)->count - 1;
        draw_call(cr, scene, box, area);
    }
}

static gboolean find_call(const TlRowPoint *point, TlSpan *call)
{
    return tl_calls_find(tl_overlays_get_chart(point->overlays), point->row->thread,
                         point->row->item, point->time, call);
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    TlSpan call;
    if (find_call(point, &call))
        hit->when = call.when;
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    TlSpan call;
    if (!find_call(point, &call))
        return;
    const TlFunction *function = function_of(point->overlays, &call);
    tl_facts_add(facts, NULL, "%s", function->name);
    if (function->object)
        tl_facts_add(facts, _("In"), "%s", function->object);
    tl_facts_add_instant(facts, _("Begin"), call.when.begin);
    tl_facts_add(facts, _("Duration"), "%s", tl_duration_text(tl_range_length(call.when)).text);
    if (call.flags & TL_CALL_INHERITED)
        tl_facts_add(facts, _("Inherited"), _("the parent made this call before the fork"));
    if (call.flags & TL_CALL_PARTIAL)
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
