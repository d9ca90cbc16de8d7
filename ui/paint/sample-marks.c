#include "paint/sample-marks.h"

#include "calls/sample-search.h"
#include "paint/scene.h"

#include <glib/gi18n.h>

enum { MARK_WIDTH = 3, MARK_HEIGHT = 7 };

typedef struct {
    TlOverlay overlay;
    GArray *samples;
} SampleOverlay;

guint tl_samples_count_before(const GArray *samples, gint64 time)
{
    return TL_COUNT_WHILE(i, samples->len, TL_AT(samples, TlSample, i)->time < time);
}

static TlColor mark_color(const TlPalette *palette)
{
    return palette->hit;
}

static void draw(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    const GArray *samples = ((const SampleOverlay *)overlay)->samples;
    guint first_row = tl_scene_first_row(scene);
    guint n_rows = MAX(tl_scene_end_row(scene), first_row) - first_row;
    /* A pixel may hold thousands of samples, and is marked once. */
    g_autofree int *marked_until = g_new0(int, n_rows + 1);
    for (guint i = tl_samples_count_before(samples, scene->range.begin),
               end = tl_samples_count_before(samples, scene->range.end);
         i < end; i++) {
        const TlSample *sample = TL_AT(samples, TlSample, i);
        int x = (int)tl_scene_x(scene, sample->time);
        int rows[] = {tl_rows_find_thread(scene->rows, sample->thread),
                      tl_rows_find_lane(scene->rows, sample->lane)};
        for (guint k = 0; k < G_N_ELEMENTS(rows); k++) {
            guint row = (guint)rows[k] - first_row;
            if (row >= n_rows || x < marked_until[row])
                continue;
            marked_until[row] = x + 1;
            int left = x - MARK_WIDTH / 2;
            TlRowArea area = tl_scene_row_area(scene, first_row + row);
            /* Without states, a tick is drawn over the middle of the mark. */
            tl_fill(cr, mark_color(scene->palette), 1, left, area.top, MARK_WIDTH,
                    tl_trace_has_states(scene->trace) ? MARK_HEIGHT : area.height - 1);
        }
    }
}

static void clear(TlOverlay *overlay)
{
    g_array_unref(((SampleOverlay *)overlay)->samples);
}

const TlOverlayClass tl_sample_overlay_class = {.size = sizeof(SampleOverlay),
                                                .clear = clear,
                                                .draw = draw,
                                                .title = N_("Marked samples"),
                                                .color = mark_color};

TlOverlay *tl_sample_overlay_new(GArray *samples)
{
    SampleOverlay *self = tl_overlay_new(&tl_sample_overlay_class);
    self->samples = g_array_ref(samples);
    return &self->overlay;
}
