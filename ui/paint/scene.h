/* All that one pane of the timeline shows, so that any thread can paint it. Lengths are in logical
 * pixels. */
#pragma once

#include "notes/notes.h"
#include "paint/palette.h"
#include "paint/rows.h"
#include "query/columns.h"

/* The width of the rows' labels, for the standard font. */
enum { TL_GUTTER = 240 };

enum { TL_MAX_INVOLVED = 6 };

struct TlScene {
    TlTrace *trace;
    TlRows *rows;         /* NULL for a scene that only has a ruler */
    TlHits *hits;         /* or NULL */
    TlNotes *notes;       /* or NULL */
    TlOverlays *overlays; /* or NULL */
    const TlFont *font;
    const TlPalette *palette;
    TlRange range;
    TlRange selection;                 /* or empty */
    gint64 cursor;                     /* or TL_UNKNOWN */
    guint32 thread;                    /* the selected one, or TL_NOBODY */
    gint32 lane;                       /* the selected one, or -1 */
    TlRange moment;                    /* of a finding; it begins at TL_UNKNOWN if there is none */
    guint32 involved[TL_MAX_INVOLVED]; /* its threads, and then TL_NOBODY */
    int width, height, scale;
    int scroll; /* how much of the rows is above the top */
    TlClock clock;
    gboolean color_by_cpu, arrows;
};

/* Light, at scale 1, in the standard font, with nothing selected. The scene owns what its first
 * five members point to. */
TlScene *tl_scene_new(const TlTrace *trace, TlRange range, int width);
TlScene *tl_scene_copy(const TlScene *scene);
void tl_scene_free(TlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScene, tl_scene_free)

/* Rows are painted with the overlays that they were built from, and in the scene's font. */
void tl_scene_set_rows(TlScene *scene, TlRows *rows);

static inline int tl_gutter_width(const TlFont *font)
{
    return tl_font_scale(font, TL_GUTTER);
}

/* The axis of a pane that is @width wide, gutter included. */
static inline TlAxis tl_timeline_axis(TlRange range, const TlFont *font, int width)
{
    return (TlAxis){.range = range, .count = (guint)MAX(width - tl_gutter_width(font), 1)};
}

static inline TlAxis tl_scene_axis(const TlScene *scene)
{
    return tl_timeline_axis(scene->range, scene->font, scene->width);
}

/* From the pane's left edge. Far instants are drawn in, since cairo's coordinates are small. */
static inline double tl_scene_x(const TlScene *scene, gint64 time)
{
    double x = tl_axis_x(tl_scene_axis(scene), time);
    return tl_gutter_width(scene->font) + CLAMP(x, -1e5, 1e5);
}

static inline int tl_scene_row_top(const TlScene *scene, guint index)
{
    return tl_rows_top(scene->rows, index) - scene->scroll;
}

static inline TlRowArea tl_scene_row_area(const TlScene *scene, guint index)
{
    return (TlRowArea){.row = tl_rows_get(scene->rows, index),
                       .top = tl_scene_row_top(scene, index),
                       .height = tl_rows_height(scene->rows, index)};
}

static inline double tl_row_middle(TlRowArea area)
{
    return area.top + area.height / 2.0;
}

/* The rows in view are from the first, included, to the end, excluded. */
static inline guint tl_scene_first_row(const TlScene *scene)
{
    return tl_rows_index_at(scene->rows, scene->scroll);
}

static inline guint tl_scene_end_row(const TlScene *scene)
{
    if (scene->height <= 0)
        return tl_scene_first_row(scene);
    guint last = tl_rows_index_at(scene->rows, scene->scroll + scene->height - 1);
    return MIN(last + 1, tl_rows_count(scene->rows));
}

/* Restricts drawing to the part that has the time axis. */
void tl_scene_clip_to_axis(cairo_t *cr, const TlScene *scene, int height);
/* An image of the scene's size and scale, with what @draw puts on its background. */
cairo_surface_t *tl_scene_render(const TlScene *scene, void (*draw)(cairo_t *, const TlScene *));
