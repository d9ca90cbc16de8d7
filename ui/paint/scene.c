#include "paint/scene.h"

TlScene *tl_scene_new(const TlTrace *trace, TlRange range, int width)
{
    TlScene *scene = g_new(TlScene, 1);
    *scene = (TlScene){
        .trace = tl_trace_ref(trace),
        .font = tl_font_standard(),
        .palette = tl_palette(FALSE),
        .range = {range.begin, MAX(range.end, range.begin + 1)},
        .cursor = TL_UNKNOWN,
        .lane = -1,
        .moment = {TL_UNKNOWN, TL_UNKNOWN},
        .width = MAX(width, TL_GUTTER + 1),
        .scale = 1,
        .arrows = TRUE,
    };
    return scene;
}

TlScene *tl_scene_copy(const TlScene *scene)
{
    TlScene *copy = g_memdup2(scene, sizeof *scene);
    copy->trace = tl_trace_ref(scene->trace);
    copy->rows = scene->rows ? tl_rows_ref(scene->rows) : NULL;
    copy->hits = scene->hits ? tl_hits_ref(scene->hits) : NULL;
    copy->notes = scene->notes ? tl_notes_copy(scene->notes) : NULL;
    copy->overlays = tl_overlays_ref(scene->overlays);
    return copy;
}

void tl_scene_free(TlScene *scene)
{
    g_clear_pointer(&scene->rows, tl_rows_unref);
    g_clear_pointer(&scene->hits, tl_hits_unref);
    g_clear_pointer(&scene->notes, tl_notes_free);
    tl_overlays_unref(scene->overlays);
    tl_trace_unref(scene->trace);
    g_free(scene);
}

void tl_scene_set_rows(TlScene *scene, TlRows *rows)
{
    TlRows *sized = tl_rows_for_font(rows, scene->font);
    g_clear_pointer(&scene->rows, tl_rows_unref);
    tl_overlays_unref(scene->overlays);
    scene->rows = sized;
    scene->overlays = tl_overlays_ref(sized->overlays);
}

void tl_scene_clip_to_axis(cairo_t *cr, const TlScene *scene, int height)
{
    cairo_rectangle(cr, tl_gutter_width(scene->font), 0, tl_scene_axis(scene).count, height);
    cairo_clip(cr);
}

cairo_surface_t *tl_scene_render(const TlScene *scene, void (*draw)(cairo_t *, const TlScene *))
{
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, scene->width * scene->scale, scene->height * scene->scale);
    cairo_surface_set_device_scale(image, scene->scale, scene->scale);
    cairo_t *cr = cairo_create(image);
    tl_fill(cr, scene->palette->background, 1, 0, 0, scene->width, scene->height);
    draw(cr, scene);
    cairo_destroy(cr);
    return image;
}
