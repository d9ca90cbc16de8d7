#include "paint/links.h"

#include "paint/arrow.h"

/* With more in view, arrows would hide the bars. */
enum { MAX_ARROWS = 300 };

static gboolean collect_link(const TlSpan *link, gpointer links)
{
    return g_array_append_vals(links, link, 1)->len <= MAX_ARROWS;
}

static void collect_unless_too_many(const TlSpans *links, guint32 owner, TlRange range,
                                    GArray *found)
{
    if (!tl_spans_visit_owner(links, owner, range, collect_link, found))
        g_array_set_size(found, 0);
}

GArray *tl_links_in_view(const TlScene *scene, const TlSpans *links)
{
    GArray *found = TL_ARRAY_NEW(TlSpan);
    collect_unless_too_many(links, TL_NOBODY, scene->range, found);
    if (!found->len && scene->thread)
        collect_unless_too_many(links, scene->thread, scene->range, found);
    return found;
}

void tl_draw_link(cairo_t *cr, const TlScene *scene, TlRange when, int from, int to)
{
    if (from < 0 || to < 0)
        return;
    double y1 = tl_row_middle(tl_scene_row_area(scene, (guint)from));
    double y2 = tl_row_middle(tl_scene_row_area(scene, (guint)to));
    /* Cutting the line to the view keeps its slope where an end is too far for cairo. */
    TlRange seen = tl_range_clip(when, scene->range);
    double length = (double)tl_range_length(when), slope = length ? (y2 - y1) / length : 0;
    y1 += slope * (double)(seen.begin - when.begin);
    y2 -= slope * (double)(when.end - seen.end);
    double x1 = tl_scene_x(scene, seen.begin), x2 = tl_scene_x(scene, seen.end);
    cairo_save(cr);
    cairo_set_line_width(cr, 1);
    if (seen.end == when.end) {
        tl_draw_arrow(cr, x1, y1, x2, y2);
    } else {
        cairo_move_to(cr, x1, y1);
        cairo_line_to(cr, x2, y2);
        cairo_stroke(cr);
    }
    cairo_restore(cr);
}
