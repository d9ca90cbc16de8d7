/* Lists of things that follow one another in time, drawn at a cost that follows the pixels. */
#pragma once

#include "paint/scene.h"
#include "series/spans.h"

/* Structs that each begin with a TlRange, in order and without overlap. */
typedef struct {
    const void *items;
    gsize size;
    guint count;
} TlStretches;

static inline TlStretches tl_stretches_of(GArray *array)
{
    return (TlStretches){array->data, g_array_get_element_size(array), array->len};
}

/* The one that holds @time, or NULL. */
const void *tl_stretch_at(TlStretches list, gint64 time);

/* One stretch, or a run of them that are each too narrow to tell apart. */
typedef struct {
    const void *first, *last;
    guint count;
    double left, right; /* whole pixels within the axis; at least one apart */
} TlBox;

/* The TlBox that are in view, from the left. */
GArray *tl_stretches_in_view(TlStretches list, const TlScene *scene);
/* The same for a track of stored spans. The boxes point into @summaries, an empty array of
 * TlSpanSummary that this fills; their counts are of spans. */
GArray *tl_spans_in_view(const TlSpans *spans, TlSeriesTrack track, const TlScene *scene,
                         GArray *summaries);
/* Writes into a box, if there is room. */
void tl_box_label(cairo_t *cr, const TlFont *font, const TlBox *box, TlColor color,
                  const char *text, double middle);
/* The same for a thread: its name, id and @remark, or as much as fits. */
void tl_box_label_thread(cairo_t *cr, const TlScene *scene, const TlBox *box, TlColor color,
                         guint32 thread, const char *remark, double middle);
