#include "paint/race-marks.h"

#include "paint/scene.h"

#include <glib/gi18n.h>
#include <math.h>

enum { HALF_WIDTH = 3, PADDING = 4 };

typedef struct {
    TlOverlay overlay;
    TlRaceMark marks[2];
} RaceOverlay;

/* A row's item is its side: 0 for the earlier call, and 1 for the later. */
static const TlRaceMark *mark_of(const TlOverlays *overlays, guint32 side)
{
    const TlOverlay *overlay = tl_overlays_find(overlays, &tl_race_overlay_class);
    return overlay ? &((const RaceOverlay *)overlay)->marks[side] : NULL;
}

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    return (TlRowLabel){.name = g_strdup(row->item ? _("Later call") : _("Earlier call"))};
}

/* The earlier one's name is on its left and the later one's on its right, so none is between. */
static void paint(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlRaceMark *mark = mark_of(scene->overlays, area.row->item);
    if (!mark)
        return;
    TlColor color = scene->palette->section;
    int width = tl_text_width(scene->font, mark->call) + 2 * PADDING;
    double x = floor(tl_scene_x(scene, mark->time));
    double left = area.row->item ? x + HALF_WIDTH : x - HALF_WIDTH - width;
    if (x >= tl_gutter_width(scene->font) && x <= scene->width)
        left = CLAMP(left, tl_gutter_width(scene->font),
                     MAX(scene->width - width, tl_gutter_width(scene->font)));
    tl_fill(cr, color, 1, left, area.top + 2, width, area.height - 4);
    tl_fill(cr, color, 1, x - HALF_WIDTH, area.top, 2 * HALF_WIDTH + 1, area.height);
    tl_text_draw(cr, scene->font, tl_color_contrast(color), mark->call, left + PADDING,
                 tl_row_middle(area), width);
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    const TlRaceMark *mark = mark_of(point->overlays, point->row->item);
    if (mark)
        hit->focus = tl_focus_on_thread(mark->thread, mark->time);
}

static const TlRowClass race_row_class = {
    .height = TL_THREAD_ROW_HEIGHT, .label = label, .paint = paint, .hit = hit};

void tl_add_race_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    for (guint32 side = 0; side < 2 && mark_of(rows->overlays, side); side++)
        if (mark_of(rows->overlays, side)->thread == owner->thread)
            tl_rows_attach(rows, owner, &race_row_class, side);
}

static void clear_nothing(TlOverlay *overlay)
{
}

const TlOverlayClass tl_race_overlay_class = {
    .size = sizeof(RaceOverlay),
    .clear = clear_nothing,
};

TlOverlay *tl_race_overlay_new(TlRaceMark earlier, TlRaceMark later)
{
    RaceOverlay *self = tl_overlay_new(&tl_race_overlay_class);
    self->marks[0] = earlier;
    self->marks[1] = later;
    return &self->overlay;
}
