#include "paint/span-bars.h"

#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

enum { LEAST_BAR_PIXELS = 3, LEAST_LABEL_PIXELS = 22, STRIPE_PERIOD = 7, STRIPE_WIDTH = 3 };

typedef struct {
    float busy, longest; /* in pixels */
    guint32 name;        /* of the longest */
} Column;

typedef struct {
    TlBarPainter *painter;
    const TlSpanSet *set;
    Column *columns;
    double columns_per_ns;
} Row;

/* A name has the same colour in every trace. */
static TlColor color_of(const Row *row, guint32 name)
{
    /* Light, so that they are not taken for states, and black text reads on all. */
    static const TlColor colors[] = {0x9ecae1, 0xfdbe85, 0xa1d99b, 0xcbb8e9, 0xf4a6a3, 0x8fd8d0,
                                     0xe6d77a, 0xf2b5d9, 0xc9b49a, 0xb4c3f5, 0xcbdf8b};
    return colors[row->set->name_hashes[name] % G_N_ELEMENTS(colors)];
}

static guint32 *line_of(const TlBar *bar, int y)
{
    int line = bar->top + y;
    return line >= 0 && line < bar->image_height ? bar->origin + (gsize)line * bar->stride : NULL;
}

static void paint_stripes(const TlBar *bar, guint from, guint to, int height, TlColor color)
{
    for (int y = 0; y < height; y++) {
        guint32 *line = line_of(bar, y);
        for (guint x = from; line && x < to; x++)
            if ((x + y) / bar->scale % STRIPE_PERIOD < STRIPE_WIDTH)
                line[x] = color;
    }
}

static void paint_bar(const Row *row, const TlSpan *stored, guint from, guint to)
{
    TlBarPainter *painter = row->painter;
    const TlBar *bar = &painter->bar;
    TlSpanInstance span = tl_span_decode(row->set->trace, stored);
    TlColor color = color_of(row, span.name);
    int height = bar->height - bar->scale;
    for (int y = 0; y < height; y++)
        if (line_of(bar, y))
            tl_fill_pixels(line_of(bar, y) + from, to - from, color);
    if (span.unfinished)
        paint_stripes(bar, from, to, height, tl_color_mix(color, 0xffffff, 0.75));
    if (to - from < (guint)(tl_font_scale(painter->scene->font, LEAST_LABEL_PIXELS) * bar->scale))
        return;
    const char *name = tl_span_set_name(row->set, span.name);
    const char *texts[TL_LABEL_TEXTS] = {
        span.unfinished ? tl_intern_printf(_("%s (unfinished)"), name) : name};
    TlBarLabel *label = tl_bar_painter_label(painter, from, to, color, texts);
    label->color = 0x000000;
    label->duration = span.unfinished ? 0 : tl_range_length(span.when);
}

static void add_to_columns(const Row *row, const TlSpanSummary *run, double left, double right)
{
    guint count = row->painter->axis.count;
    guint first = MIN((guint)left, count - 1), last = MIN((guint)right, count - 1);
    double busy = (double)run->total_ns * row->columns_per_ns;
    for (guint x = first; x <= last; x++) {
        double part = first == last ? 1 : (MIN(right, x + 1) - MAX(left, x)) / (right - left);
        float share = MAX((float)(busy * part), FLT_MIN);
        Column *column = &row->columns[x];
        column->busy += share;
        if (share > column->longest)
            *column = (Column){.busy = column->busy, .longest = share, .name = run->span.subject};
    }
}

/* A column is the taller, the more of its time the spans take. It is darker than a bar, since a
 * single pixel of a light colour is easily missed. */
static void paint_columns(const Row *row)
{
    const TlBar *bar = &row->painter->bar;
    for (guint x = 0; x < row->painter->axis.count; x++) {
        const Column *column = &row->columns[x];
        if (column->busy == 0)
            continue;
        int thirds = (int)ceilf(MIN(column->busy, 1) * TL_FULL_SLICE);
        int height = (bar->height - bar->scale) * (thirds + 1) / (TL_FULL_SLICE + 1);
        TlColor color = color_of(row, column->name);
        color -= color >> 2 & 0x3f3f3f;
        for (int y = MAX(bar->top, 0); y < MIN(bar->top + height, bar->image_height); y++)
            bar->origin[(gsize)y * bar->stride + x] = color;
    }
}

void tl_paint_span_bars(TlBarPainter *painter, const TlSpanSet *set, TlSeriesTrack track)
{
    TlAxis axis = painter->axis;
    guint scale = (guint)painter->bar.scale;
    g_autoptr(GArray) runs = TL_ARRAY_NEW(TlSpanSummary);
    tl_spans_sketch(set->found->by_owner, track, axis.range, axis.count / scale, runs);
    g_autofree Column *columns = g_new0(Column, axis.count);
    Row row = {.painter = painter,
               .set = set,
               .columns = columns,
               .columns_per_ns = axis.count / (double)tl_range_length(axis.range)};
    TL_FOREACH (TlSpanSummary, run, runs) {
        double left = (double)(run->span.when.begin - axis.range.begin) * row.columns_per_ns;
        double right = (double)(run->span.when.end - axis.range.begin) * row.columns_per_ns;
        gboolean is_wide = run->count == 1 && right - left >= LEAST_BAR_PIXELS * scale;
        /* A pixel is left free between bars. */
        guint to = (guint)CLAMP(right - scale, 0, axis.count);
        left = CLAMP(left, 0, axis.count);
        if (is_wide)
            paint_bar(&row, &run->span, (guint)left, MAX(to, (guint)left));
        else if (run->span.subject < set->names->len)
            add_to_columns(&row, run, left, CLAMP(right, 0, axis.count));
    }
    paint_columns(&row);
}
