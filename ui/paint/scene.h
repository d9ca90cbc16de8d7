/* All that one pane of the timeline shows, so that any thread can paint it. Lengths are in logical
 * pixels. */
#pragma once

#include "notes/notes.h"
#include "paint/palette.h"
#include "paint/rows.h"
#include "query/columns.h"

/* The labels of the rows take the first TL_GUTTER pixels. */
enum { TL_GUTTER = 240, TL_THREAD_ROW_HEIGHT = 18, TL_LANE_ROW_HEIGHT = 16 };

enum { TL_MAX_INVOLVED = 6 };

typedef enum { TL_CLOCK_START, TL_CLOCK_TRACER, TL_CLOCK_DAY } TlClock;

typedef struct {
    TlTrace *trace;
    TlRows *rows;               /* NULL for a scene that only has a ruler */
    TlHits *hits;               /* or NULL */
    TlNotes *notes;             /* or NULL */
    TlShared *sections, *chain; /* see bands.h; or NULL */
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
} TlScene;

/* Light, at scale 1, with nothing selected. The scene owns what its first six members point to. */
TlScene *tl_scene_new(const TlTrace *trace, TlRange range, int width);
void tl_scene_free(TlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScene, tl_scene_free)

static inline TlAxis tl_timeline_axis(TlRange range, int width)
{
    return (TlAxis){range, (guint)MAX(width - TL_GUTTER, 1)};
}

/* From the pane's left edge. Far instants are drawn in, since cairo's coordinates are small. */
static inline double tl_scene_x(const TlScene *scene, gint64 time)
{
    double x = tl_axis_x(tl_timeline_axis(scene->range, scene->width), time);
    return TL_GUTTER + CLAMP(x, -1e5, 1e5);
}

static inline int tl_row_height(const TlRows *rows)
{
    return rows->of_lanes ? TL_LANE_ROW_HEIGHT : TL_THREAD_ROW_HEIGHT;
}

static inline int tl_scene_row_top(const TlScene *scene, guint row)
{
    return (int)row * tl_row_height(scene->rows) - scene->scroll;
}

/* The rows in view are from the first, included, to the last, excluded. */
static inline guint tl_scene_first_row(const TlScene *scene)
{
    return (guint)(scene->scroll / tl_row_height(scene->rows));
}

static inline guint tl_scene_end_row(const TlScene *scene)
{
    int height = tl_row_height(scene->rows);
    return MIN(scene->rows->rows->len,
               (guint)((scene->scroll + scene->height + height - 1) / height));
}

/* Restricts drawing to the part that has the time axis. */
void tl_scene_clip_to_axis(cairo_t *cr, const TlScene *scene, int height);
/* An image of the scene's size and scale, with what @draw puts on its background. */
cairo_surface_t *tl_scene_render(const TlScene *scene, void (*draw)(cairo_t *, const TlScene *));
