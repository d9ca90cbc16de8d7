#include "frame.h"

#include "paint/layout.h"
#include "paint/overview.h"
#include "paint/pane.h"
#include "paint/ruler.h"

enum { HEIGHT = 1080, MAX_LANES = 8, OVERVIEW_HEIGHT = 38 };

TlRows *active_threads(const TlTrace *trace, TlOverlays *overlays, TlRange range)
{
    return tl_lay_out_threads(trace, overlays,
                              &(TlRowOptions){.range = range, .active_only = TRUE});
}

static guint32 first_thread_below(const TlRows *threads, int y)
{
    for (guint i = tl_rows_index_at(threads, y); i < tl_rows_count(threads); i++)
        if (tl_row_is_thread(tl_rows_get(threads, i)))
            return tl_rows_get(threads, i)->thread;
    return TL_NOBODY;
}

void paint_frame(const TlTrace *trace, TlOverlays *overlays, TlRange range, TlRows *threads,
                 double place, TlHits *hits)
{
    g_autoptr(TlScene) scene = tl_scene_new(trace, range, FRAME_WIDTH);
    scene->height = tl_ruler_height(scene->font);
    cairo_surface_destroy(tl_ruler_render(scene));

    scene->overlays = tl_overlays_ref(overlays);
    scene->rows = tl_lay_out_lanes(trace, overlays, NULL);
    scene->height = (int)MIN(scene->rows->rows->len, MAX_LANES) * TL_LANE_ROW_HEIGHT;
    int threads_height = HEIGHT - tl_ruler_height(scene->font) - scene->height;
    int scroll = (int)(place * MAX(tl_rows_total_height(threads) - threads_height, 0));
    if (hits) {
        scene->hits = tl_hits_ref(hits);
        scene->thread = first_thread_below(threads, scroll);
    }
    cairo_surface_destroy(tl_pane_render(scene));

    tl_rows_unref(scene->rows);
    scene->rows = tl_rows_ref(threads);
    scene->height = threads_height;
    scene->scroll = scroll;
    cairo_surface_destroy(tl_pane_render(scene));
}

void paint_afresh(const TlTrace *trace, TlRange range)
{
    g_autoptr(TlScene) overview = tl_scene_new(trace, tl_trace_everything(trace), FRAME_WIDTH);
    overview->height = OVERVIEW_HEIGHT;
    cairo_surface_destroy(tl_overview_render(overview));
    g_autoptr(TlRows) threads = active_threads(trace, NULL, range);
    paint_frame(trace, NULL, range, threads, 0, NULL);
}
