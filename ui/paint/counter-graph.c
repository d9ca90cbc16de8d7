#include "paint/counter-graph.h"

#include "report/cells.h"

enum { MARGIN = 2, SCALE_PADDING = 3, SCALE_HEIGHT = 13 };
/* The scale leaves out zero if the values vary by less than this part of their size. */
#define LEAST_VARIATION 0.1

static void append_number(GString *text, double value)
{
    tl_append_cell(text, TL_COLUMN_REAL, tl_cell_real(value));
}

char *tl_counter_value_text(const TlCounterInfo *counter, double value)
{
    if (isnan(value))
        return g_strdup(_("unknown"));
    if (counter->subject.kind == TL_COUNTER_IDLE_STATE && value == TL_AWAKE)
        return g_strdup(_("awake"));
    gboolean is_rate = counter->unit == TL_UNIT_BYTES_PER_SECOND;
    if ((is_rate || counter->unit == TL_UNIT_BYTES) && value >= 0 && value < (double)G_MAXINT64) {
        g_autofree char *size = g_format_size_full((guint64)value, G_FORMAT_SIZE_IEC_UNITS);
        return g_strconcat(size, is_rate ? "/s" : "", NULL);
    }
    GString *text = g_string_new(NULL);
    if (counter->unit == TL_UNIT_KHZ) {
        append_number(text, value / (value >= 1e6 ? 1e6 : 1e3));
        g_string_append(text, value >= 1e6 ? " GHz" : " MHz");
    } else {
        append_number(text, value);
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    cairo_t *cr;
    const TlScene *scene;
    const TlCounterInfo *counter;
    TlRowArea area;
    const TlCounterBounds *columns;
    guint n_columns;
    TlCounterBounds scale;
} Graph;

static TlCounterBounds choose_scale(const Graph *graph)
{
    TlCounterBounds seen = {.min = NAN, .max = NAN};
    for (guint x = 0; x < graph->n_columns; x++)
        seen = (TlCounterBounds){.min = fmin(seen.min, graph->columns[x].min),
                                 .max = fmax(seen.max, graph->columns[x].max)};
    if (isnan(seen.max))
        return seen;
    if (graph->counter->subject.kind == TL_COUNTER_IDLE_STATE)
        return (TlCounterBounds){.min = TL_AWAKE, .max = fmax(seen.max, 0)};
    if (seen.max > seen.min && seen.max - seen.min < LEAST_VARIATION * fabs(seen.max))
        return seen;
    return (TlCounterBounds){.min = fmin(seen.min, 0), .max = fmax(seen.max, 0)};
}

/* In pixels: at least 1 for a known value, so that zero differs from unknown. */
static int height_of(const Graph *graph, double value)
{
    if (isnan(value))
        return 0;
    /* Halved, since the difference of two finite numbers may not be finite. */
    double extent = graph->scale.max / 2 - graph->scale.min / 2;
    double part = extent > 0 ? (value / 2 - graph->scale.min / 2) / extent : 0;
    return 1 + (int)ceil(CLAMP(part, 0, 1) * (graph->area.height - 2 * MARGIN - 1));
}

static void fill_up_to(const Graph *graph, gboolean greatest, TlColor color)
{
    int left = tl_gutter_width(graph->scene->font);
    int bottom = graph->area.top + graph->area.height - MARGIN, level = 0;
    cairo_move_to(graph->cr, left, bottom);
    for (guint x = 0; x <= graph->n_columns; x++) {
        int height = x == graph->n_columns ? 0
                                           : height_of(graph, greatest ? graph->columns[x].max
                                                                       : graph->columns[x].min);
        if (height == level)
            continue;
        cairo_line_to(graph->cr, left + x, bottom - level);
        cairo_line_to(graph->cr, left + x, bottom - height);
        level = height;
    }
    tl_set_color(graph->cr, color, 1);
    cairo_fill(graph->cr);
}

static void label_scale(const Graph *graph, double value, int top)
{
    const TlScene *scene = graph->scene;
    g_autofree char *text = tl_counter_value_text(graph->counter, value);
    int left = tl_gutter_width(scene->font), width = tl_text_width(scene->font, text);
    int height = tl_font_scale(scene->font, SCALE_HEIGHT);
    tl_fill(graph->cr, scene->palette->background, 0.8, left, top, width + 2 * SCALE_PADDING,
            height);
    tl_text_draw(graph->cr, scene->font, scene->palette->dim_text, text, left + SCALE_PADDING,
                 top + height / 2.0, width);
}

/* Only an idle CPU has the colour of a state: it sleeps, and should not draw the eye. */
static TlColor color_of(const TlPalette *palette, const TlCounterInfo *counter)
{
    if (counter->subject.kind == TL_COUNTER_IDLE_STATE)
        return palette->states[TL_THREAD_SLEEPING];
    return counter->unit == TL_UNIT_BYTES ? 0xb59a7a : 0x8f7fc9;
}

void tl_draw_counter(cairo_t *cr, const TlScene *scene, const TlCounterInfo *counter,
                     TlRowArea area)
{
    guint count = tl_scene_axis(scene).count;
    g_autofree TlCounterBounds *columns = g_new(TlCounterBounds, count);
    tl_counters_sketch(counter->values, counter->owner, scene->range, count, columns);
    Graph graph = {.cr = cr,
                   .scene = scene,
                   .counter = counter,
                   .area = area,
                   .columns = columns,
                   .n_columns = count};
    graph.scale = choose_scale(&graph);
    if (isnan(graph.scale.max))
        return;
    TlColor color = color_of(scene->palette, counter);
    fill_up_to(&graph, TRUE, tl_color_mix(color, scene->palette->background, 0.5));
    fill_up_to(&graph, FALSE, tl_color_mix(color, scene->palette->background, 0.15));
    if (counter->subject.kind == TL_COUNTER_IDLE_STATE)
        return;
    label_scale(&graph, graph.scale.max, area.top + MARGIN);
    if (graph.scale.min != 0)
        label_scale(&graph, graph.scale.min,
                    area.top + area.height - MARGIN - tl_font_scale(scene->font, SCALE_HEIGHT));
}
