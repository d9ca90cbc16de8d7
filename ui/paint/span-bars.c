#include "paint/span-bars.h"

#include <glib/gi18n.h>
#include <math.h>

/* A stored block that is no wider than BLOCK_PIXELS is drawn from its summary, without being read.
 */
enum { BLOCK_PIXELS = 4, LEAST_BAR_PIXELS = 3, LEAST_LABEL_PIXELS = 22, LABEL_PADDING = 3 };
/* A pixel's spans are drawn the taller, in these steps, the more of its time they take. */
enum { HEIGHT_STEPS = 3, HATCH_PIXELS = 7 };

typedef struct {
    float busy, longest; /* in pixels */
    guint32 name;        /* of the longest */
} Column;

typedef struct {
    cairo_t *cr;
    const TlScene *scene;
    const TlSpanSet *set;
    TlRowArea area;
    TlAxis axis;
    Column *columns;
} Painter;

TlColor tl_span_color(const char *name)
{
    /* Light, so that they are not taken for states, and black text reads on all. */
    static const TlColor colors[] = {0x9ecae1, 0xfdbe85, 0xa1d99b, 0xcbb8e9, 0xf4a6a3, 0x8fd8d0,
                                     0xe6d77a, 0xf2b5d9, 0xc9b49a, 0xb4c3f5, 0xcbdf8b};
    return colors[g_str_hash(name) % G_N_ELEMENTS(colors)];
}

static void hatch(const Painter *painter, double left, double right)
{
    cairo_t *cr = painter->cr;
    int top = painter->area.top, height = painter->area.height - 1;
    cairo_save(cr);
    cairo_rectangle(cr, left, top, right - left, height);
    cairo_clip(cr);
    for (int x = (int)left - height; x < right; x += HATCH_PIXELS) {
        cairo_move_to(cr, x, top + height);
        cairo_rel_line_to(cr, height, -height);
    }
    tl_set_color(cr, 0xffffff, 0.75);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void draw_label(const Painter *painter, const TlSpanInstance *span, double left, double room)
{
    const TlFont *font = painter->scene->font;
    const char *name = tl_span_set_name(painter->set, span->name);
    g_autofree char *full =
        span->unfinished
            ? g_strdup_printf(_("%s (unfinished)"), name)
            : g_strdup_printf("%s  %s", name, tl_duration_text(tl_range_length(span->when)).text);
    tl_text_draw(painter->cr, font, 0x000000, tl_text_width(font, full) <= room ? full : name, left,
                 tl_row_middle(painter->area) - 1, room);
}

/* @left and @right are on the axis. */
static void draw_bar(const Painter *painter, const TlSpan *stored, double left, double right)
{
    const TlFont *font = painter->scene->font;
    TlSpanInstance span = tl_span_decode(painter->set->trace, stored);
    left = floor(left) + tl_gutter_width(font);
    right = floor(right) + tl_gutter_width(font) - 1;
    tl_fill(painter->cr, tl_span_color(tl_span_set_name(painter->set, span.name)), 1, left,
            painter->area.top, right - left, painter->area.height - 1);
    if (span.unfinished)
        hatch(painter, left, right);
    if (right - left >= tl_font_scale(font, LEAST_LABEL_PIXELS))
        draw_label(painter, &span, left + LABEL_PADDING, right - left - 2 * LABEL_PADDING);
}

static void add_to_columns(const Painter *painter, const TlSpanSummary *run, double left,
                           double right)
{
    guint first = MIN((guint)left, painter->axis.count - 1);
    guint last = MIN((guint)right, painter->axis.count - 1);
    double pixels =
        (double)run->total_ns * painter->axis.count / (double)tl_range_length(painter->axis.range);
    float share = MAX((float)pixels / (float)(last - first + 1), FLT_MIN);
    for (Column *column = &painter->columns[first]; column <= &painter->columns[last]; column++) {
        column->busy += share;
        if (share > column->longest)
            *column = (Column){.busy = column->busy, .longest = share, .name = run->span.subject};
    }
}

static int height_step(const Column *column)
{
    return (int)ceilf(MIN(column->busy, 1) * HEIGHT_STEPS);
}

static void draw_columns(const Painter *painter)
{
    const Column *columns = painter->columns;
    int full = painter->area.height - 1, gutter = tl_gutter_width(painter->scene->font);
    for (guint from = 0, to = 0; from < painter->axis.count; from = to) {
        int step = height_step(&columns[from]);
        while (to < painter->axis.count && columns[to].name == columns[from].name &&
               height_step(&columns[to]) == step)
            to++;
        if (step == 0)
            continue;
        /* Darker than a bar, since a single pixel of a light colour is easily missed. */
        TlColor color = tl_color_mix(
            tl_span_color(tl_span_set_name(painter->set, columns[from].name)), 0x000000, 0.22);
        int height = full * (step + 1) / (HEIGHT_STEPS + 1);
        tl_fill(painter->cr, color, 1, gutter + from, painter->area.top, to - from, height);
    }
}

void tl_draw_span_bars(cairo_t *cr, const TlScene *scene, const TlSpanSet *set, TlSeriesTrack track,
                       TlRowArea area)
{
    TlAxis axis = tl_scene_axis(scene);
    g_autoptr(GArray) runs = TL_ARRAY_NEW(TlSpanSummary);
    tl_spans_summarize(set->found->by_owner, track, scene->range,
                       BLOCK_PIXELS * (tl_range_length(scene->range) / axis.count), runs);
    g_autofree Column *columns = g_new0(Column, axis.count);
    Painter painter = {
        .cr = cr, .scene = scene, .set = set, .area = area, .axis = axis, .columns = columns};
    TL_FOREACH (TlSpanSummary, run, runs) {
        double left = tl_axis_x(axis, run->span.when.begin);
        double right = tl_axis_x(axis, run->span.when.end);
        gboolean is_wide = run->count == 1 && right - left >= LEAST_BAR_PIXELS;
        left = CLAMP(left, 0, axis.count);
        right = CLAMP(right, 0, axis.count + 1);
        if (is_wide)
            draw_bar(&painter, &run->span, left, right);
        else
            add_to_columns(&painter, run, left, right);
    }
    draw_columns(&painter);
}
