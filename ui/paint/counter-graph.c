#include "paint/counter-graph.h"

#include "report/cells.h"

enum { MARGIN = 2, SCALE_HEIGHT = 13 };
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
    TlBarPainter *painter;
    const TlCounterInfo *counter;
    int height; /* in logical pixels, like the columns */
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
    return 1 + (int)ceil(CLAMP(part, 0, 1) * (graph->height - 1));
}

static gboolean are_alike(TlCounterBounds a, TlCounterBounds b)
{
    return (a.min == b.min && a.max == b.max) || (isnan(a.max) && isnan(b.max));
}

static void paint_columns(const Graph *graph, TlColor light, TlColor dark)
{
    const TlBar *bar = &graph->painter->bar;
    for (guint x = 0, end = 0; x < graph->n_columns; x = end) {
        const TlCounterBounds *column = &graph->columns[x];
        int least = height_of(graph, column->min), greatest = height_of(graph, column->max);
        end = x + 1;
        while (end < graph->n_columns && are_alike(graph->columns[end], *column))
            end++;
        TlLayer layers[] = {{light, MAX(greatest - least, 0) * bar->scale},
                            {dark, least * bar->scale}};
        tl_stack_paint(bar, layers, G_N_ELEMENTS(layers), x * bar->scale, end * bar->scale);
    }
}

/* For the ends of a scale that would read the same if they were rounded. */
static char *exact_text(const TlCounterInfo *counter, double value)
{
    static const char *const units[] = {
        [TL_UNIT_KHZ] = " kHz", [TL_UNIT_BYTES] = " B", [TL_UNIT_BYTES_PER_SECOND] = " B/s"};
    GString *text = g_string_new(NULL);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (value == round(value))
        append_number(text, value);
    else
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.12g", value));
    return g_string_free(g_string_append(text, units[counter->unit] ?: ""), FALSE);
}

char **tl_counter_scale_texts(const TlCounterInfo *counter, TlCounterBounds scale)
{
    char **ends = g_new0(char *, 3);
    ends[0] = tl_counter_value_text(counter, scale.max);
    ends[1] = scale.min != 0 ? tl_counter_value_text(counter, scale.min) : NULL;
    for (guint i = 0, count = g_strcmp0(ends[0], ends[1]) == 0 ? 2 : 0; i < count; i++) {
        g_free(ends[i]);
        ends[i] = exact_text(counter, i ? scale.min : scale.max);
    }
    return ends;
}

static void label_scale(const Graph *graph, const char *text, gboolean is_at_top)
{
    const TlScene *scene = graph->painter->scene;
    TlBarLabel *label = tl_bar_painter_label(graph->painter, 0, graph->painter->axis.count, 0,
                                             (const char *[TL_LABEL_TEXTS]){NULL});
    g_strlcpy(label->number, text, sizeof label->number);
    double from_middle = (graph->height - tl_font_scale(scene->font, SCALE_HEIGHT)) / 2.0;
    label->middle += is_at_top ? -from_middle : from_middle;
    label->color = scene->palette->dim_text;
    label->plate = scene->palette->background;
    label->has_plate = label->is_never_cut = TRUE;
}

/* Only an idle CPU has the colour of a state: it sleeps, and should not draw the eye. */
static TlColor color_of(const TlPalette *palette, const TlCounterInfo *counter)
{
    if (counter->subject.kind == TL_COUNTER_IDLE_STATE)
        return palette->states[TL_THREAD_SLEEPING];
    return counter->unit == TL_UNIT_BYTES ? 0xb59a7a : 0x8f7fc9;
}

void tl_paint_counter(TlBarPainter *painter, const TlCounterInfo *counter)
{
    const TlScene *scene = painter->scene;
    guint count = tl_scene_axis(scene).count;
    g_autofree TlCounterBounds *columns = g_new(TlCounterBounds, count);
    tl_counters_sketch(counter->values, counter->owner, scene->range, count, columns);
    tl_bar_painter_inset(painter, MARGIN);
    painter->bar.on_floor = TRUE;
    Graph graph = {.painter = painter,
                   .counter = counter,
                   .height = painter->bar.height / scene->scale,
                   .columns = columns,
                   .n_columns = count};
    graph.scale = choose_scale(&graph);
    if (isnan(graph.scale.max))
        return;
    TlColor color = color_of(scene->palette, counter);
    paint_columns(&graph, tl_color_mix(color, scene->palette->background, 0.5),
                  tl_color_mix(color, scene->palette->background, 0.15));
    if (counter->subject.kind == TL_COUNTER_IDLE_STATE)
        return;
    g_auto(GStrv) ends = tl_counter_scale_texts(counter, graph.scale);
    label_scale(&graph, ends[0], TRUE);
    if (ends[1])
        label_scale(&graph, ends[1], FALSE);
}
