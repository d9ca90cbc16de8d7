#include "paint/overview.h"

#include "paint/loss.h"

#include <math.h>

/* Bars that rise from the bottom; any value at all keeps a pixel. */
static void draw_histogram(cairo_t *cr, const TlScene *scene, const float *values, double most,
                           int bottom, int height)
{
    for (guint x = 0, count = tl_scene_axis(scene).count; x < count; x++) {
        double rise = values[x] > 0 ? MAX(round(MIN(values[x] / most, 1) * height), 1) : 0;
        cairo_rectangle(cr, tl_gutter_width(scene->font) + x, bottom - rise, 1, rise);
    }
    cairo_fill(cr);
}

void tl_draw_hit_band(cairo_t *cr, const TlScene *scene, int top, int height)
{
    if (!scene->hits)
        return;
    TlAxis axis = tl_scene_axis(scene);
    g_autofree float *hits = g_new0(float, axis.count);
    tl_event_columns(scene->trace, scene->hits, axis, hits);
    tl_set_color(cr, scene->palette->hit, 1);
    for (guint x = 0; x < axis.count; x++)
        if (hits[x] > 0)
            cairo_rectangle(cr, tl_gutter_width(scene->font) + x, top, 2, height);
    cairo_fill(cr);
}

static void draw_load(cairo_t *cr, const TlScene *scene)
{
    const TlTrace *trace = scene->trace;
    TlAxis axis = tl_scene_axis(scene);
    g_autofree float *values = g_new0(float, axis.count);
    int split = tl_trace_has_states(trace) ? scene->height / 2 : scene->height;
    tl_event_columns(trace, NULL, axis, values);
    /* By the square root, so that one burst does not flatten all the rest. */
    float most = 1;
    for (guint x = 0; x < axis.count; x++) {
        values[x] = sqrtf(values[x]);
        most = MAX(most, values[x]);
    }
    tl_set_color(cr, scene->palette->busy, 1);
    draw_histogram(cr, scene, values, most, split, split - 2);
    if (!tl_trace_has_states(trace))
        return;

    guint n_cpus = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        n_cpus += tl_trace_cpu(trace, lane) >= 0;
    memset(values, 0, axis.count * sizeof *values);
    tl_busy_columns(trace, axis, values);
    tl_set_color(cr, scene->palette->states[TL_THREAD_USER], 1);
    draw_histogram(cr, scene, values, MAX(n_cpus, 1), scene->height, scene->height - split - 1);
}

static void draw_band(cairo_t *cr, const TlScene *scene, TlColor color, TlRange when, int top,
                      int height)
{
    double left = floor(tl_scene_x(scene, when.begin));
    tl_fill(cr, color, 1, left, top, MAX(tl_scene_x(scene, when.end) - left, 2), height);
}

static void draw_overview(cairo_t *cr, const TlScene *scene)
{
    tl_scene_clip_to_axis(cr, scene, scene->height);
    draw_load(cr, scene);
    TL_FOREACH (TlFinding, finding, scene->trace->findings)
        if (tl_finding_is_loss_in(finding, scene->range))
            draw_band(cr, scene, scene->palette->loss, finding->when, scene->height - 3, 3);
    tl_draw_hit_band(cr, scene, 0, 6);
    gint64 start = scene->trace->start;
    if (scene->notes)
        TL_FOREACH (TlMark, mark, scene->notes->marks)
            draw_band(cr, scene, scene->palette->mark,
                      (TlRange){start + mark->when.begin, start + mark->when.end}, 6, 4);
}

cairo_surface_t *tl_overview_render(const TlScene *scene)
{
    return tl_scene_render(scene, draw_overview);
}
