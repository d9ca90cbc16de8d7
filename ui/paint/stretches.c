#include "paint/stretches.h"

#include "paint/text.h"

#include <glib/gi18n.h>
#include <math.h>

enum { MIN_OWN_WIDTH = 2, MIN_LABEL_WIDTH = 24, LABEL_PADDING = 3 };

static const TlRange *item(TlStretches list, guint index)
{
    return (const void *)((const char *)list.items + index * list.size);
}

static guint first_ending_after(TlStretches list, gint64 time)
{
    return TL_COUNT_WHILE(i, list.count, item(list, i)->end <= time);
}

const void *tl_stretch_at(TlStretches list, gint64 time)
{
    guint index = first_ending_after(list, time);
    return index < list.count && item(list, index)->begin <= time ? item(list, index) : NULL;
}

GArray *tl_stretches_in_view(TlStretches list, const TlScene *scene)
{
    GArray *boxes = TL_ARRAY_NEW(TlBox);
    TlAxis axis = tl_scene_axis(scene);
    TlBox *run = NULL;
    for (guint i = first_ending_after(list, scene->range.begin), next = 0;
         i < list.count && item(list, i)->begin < scene->range.end; i = next) {
        TlRange when = tl_range_clip(*item(list, i), scene->range);
        double left = floor(tl_scene_x(scene, when.begin));
        double right = MAX(floor(tl_scene_x(scene, when.end)), left + 1);
        gboolean narrow = right - left < MIN_OWN_WIDTH;
        next = narrow ? first_ending_after(list,
                                           tl_axis_time(axis, right - tl_gutter_width(scene->font)))
                      : 0;
        next = MAX(next, i + 1);
        if (narrow && run && run->right >= left) {
            run->count += next - i;
            run->last = item(list, next - 1);
            run->right = right;
            continue;
        }
        TL_APPEND(boxes, TlBox, .first = item(list, i), .last = item(list, next - 1),
                  .count = next - i, .left = left, .right = right);
        run = narrow ? TL_AT(boxes, TlBox, boxes->len - 1) : NULL;
    }
    return boxes;
}

GArray *tl_spans_in_view(const TlSpans *spans, TlSeriesTrack track, const TlScene *scene,
                         GArray *summaries)
{
    gint64 pixel_ns = tl_range_length(scene->range) / tl_scene_axis(scene).count;
    tl_spans_summarize(spans, track, scene->range, pixel_ns, summaries);
    GArray *boxes = tl_stretches_in_view(tl_stretches_of(summaries), scene);
    TL_FOREACH (TlBox, box, boxes)
        for (const TlSpanSummary *each = box->first, *last = box->last; each <= last; each++)
            box->count += each->count - 1;
    return boxes;
}

void tl_box_label(cairo_t *cr, const TlFont *font, const TlBox *box, TlColor color,
                  const char *text, double middle)
{
    double width = box->right - box->left;
    if (box->count == 1 && width >= tl_font_scale(font, MIN_LABEL_WIDTH))
        tl_text_draw(cr, font, color, text, box->left + LABEL_PADDING, middle,
                     width - 2 * LABEL_PADDING);
}

void tl_box_label_thread(cairo_t *cr, const TlScene *scene, const TlBox *box, TlColor color,
                         guint32 thread, const char *remark, double middle)
{
    const TlTrace *trace = scene->trace;
    const TlFont *font = scene->font;
    double room = box->right - box->left - 2 * LABEL_PADDING;
    if (box->count > 1 || box->right - box->left < tl_font_scale(font, MIN_LABEL_WIDTH))
        return;
    const char *name = tl_thread_label(trace, thread);
    gint32 tid = tl_trace_thread(trace, thread)->tid;
    g_autofree char *id = g_strdup_printf(_("tid %d"), tid);
    g_autofree char *named = g_strdup_printf("%s %d", name, tid);
    g_autofree char *whole = g_strjoin(" ", named, remark, NULL);
    const char *const texts[] = {whole, named, name, id};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (tl_text_width(font, texts[i]) <= room) {
            tl_box_label(cr, font, box, color, texts[i], middle);
            return;
        }
}
