/* Paints the rows' backgrounds, and the bars that are too dense for cairo, straight into pixels.
 * Rows are painted on all cores. */
#pragma once

#include "paint/bar-labels.h"
#include "paint/stack.h"

#include <string.h>

/* What a row class's paint_pixels() works with. Lengths are in device pixels. */
struct TlBarPainter {
    const TlScene *scene;
    const TlTimelineRow *row;
    gconstpointer frame_data; /* from the class's begin_frame(), or NULL */
    TlAxis axis;
    TlBar bar; /* the row's whole height, until tl_bar_painter_inset() */

    /* Room for the row's own use. */
    TlPixelColumn *columns; /* one for each column of the axis */
    GArray *spans;          /* TlStateSpan; empty at first */

    /* Private. */
    guint8 *labelled; /* by column */
    GArray *labels;
};

/* Fills all of an RGB24 @image that has the scene's size and scale, and appends to @labels. */
void tl_bars_paint(const TlScene *scene, cairo_surface_t *image, GArray *labels);
/* What the bars of all rows in that image have in common. */
TlBar tl_bar_in_image(const TlScene *scene, cairo_surface_t *image);
TlColor tl_row_background(const TlScene *scene, guint index);

/* Leaves @margin logical pixels free above and below the bar. */
void tl_bar_painter_inset(TlBarPainter *painter, int margin);
/* The least width of a state that is worth a label of its own. */
double tl_bar_painter_span_width(const TlBarPainter *painter);
/* Labels the columns from @from up to @to, which have the colour @under. The result holds
 * until the next label. */
TlBarLabel *tl_bar_painter_label(TlBarPainter *painter, guint from, guint to, TlColor under,
                                 const char *const texts[TL_LABEL_TEXTS]);
/* The same for the part of @when that is in view. */
void tl_bar_painter_label_time(TlBarPainter *painter, TlRange when, TlColor under,
                               const char *const texts[TL_LABEL_TEXTS]);
/* Finds the next run of columns from *@to on that one owner fills, and that has room for a label.
 * @busy_share gives the part of a column that is spent on a CPU. */
gboolean tl_bar_painter_next_stay(const TlBarPainter *painter,
                                  float (*busy_share)(const TlPixelColumn *), guint *from,
                                  guint *to);
/* Labels such a run, clear of the interrupts in it if there is room. @own_share gives the part of a
 * column that has the colour @under. */
void tl_bar_painter_label_stay(TlBarPainter *painter, guint from, guint to, TlColor under,
                               float (*own_share)(const TlPixelColumn *),
                               const char *const texts[TL_LABEL_TEXTS]);

static inline gboolean tl_columns_are_alike(const TlPixelColumn *a, const TlPixelColumn *b)
{
    return a->states == b->states &&
           memcmp((const void *)a, (const void *)b, sizeof *a) == 0; // NOLINT: the bits are meant
}

static inline float tl_thread_column_on_cpu(const TlPixelColumn *column)
{
    const float *share = column->share;
    return share[TL_THREAD_RUNNING] +
           (share[TL_THREAD_USER] + share[TL_THREAD_SYSCALL] + share[TL_THREAD_INTERRUPTED]);
}

/* The colour that stands for a CPU when the rows are coloured by CPU. */
static inline TlColor tl_lane_color(const TlScene *scene, guint32 lane)
{
    gint32 cpu = tl_trace_cpu(scene->trace, lane);
    return cpu < 0 ? scene->palette->busy : tl_series_color((guint)cpu);
}
