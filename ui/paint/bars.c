#include "paint/bars.h"

#include "base/parallel.h"

enum { MIN_STAY_WIDTH = 24, MIN_SPAN_WIDTH = 44, ROWS_PER_CORE = 4 };

void tl_bar_painter_inset(TlBarPainter *painter, int margin)
{
    painter->bar.top += margin * painter->bar.scale;
    painter->bar.height -= 2 * margin * painter->bar.scale;
}

double tl_bar_painter_span_width(const TlBarPainter *painter)
{
    return tl_font_scale(painter->scene->font, MIN_SPAN_WIDTH) * painter->scene->scale;
}

TlBarLabel *tl_bar_painter_label(TlBarPainter *painter, guint from, guint to, TlColor under,
                                 const char *const texts[TL_LABEL_TEXTS])
{
    double scale = painter->scene->scale;
    int gutter = tl_gutter_width(painter->scene->font);
    TL_APPEND(painter->labels, TlBarLabel, .texts = {texts[0], texts[1], texts[2]},
              .color = tl_color_contrast(under), .left = gutter + from / scale,
              .right = gutter + to / scale,
              .middle = (painter->bar.top + painter->bar.height / 2.0) / scale);
    memset(painter->labelled + from, 1, to - from);
    return TL_AT(painter->labels, TlBarLabel, painter->labels->len - 1);
}

void tl_bar_painter_label_time(TlBarPainter *painter, TlRange when, TlColor under,
                               const char *const texts[TL_LABEL_TEXTS])
{
    when = tl_range_clip(when, painter->axis.range);
    if (tl_range_length(when) > 0)
        tl_bar_painter_label(painter, (guint)tl_axis_x(painter->axis, when.begin),
                             MIN((guint)tl_axis_x(painter->axis, when.end), painter->axis.count),
                             under, texts);
}

gboolean tl_bar_painter_next_stay(const TlBarPainter *painter,
                                  float (*busy_share)(const TlPixelColumn *), guint *from,
                                  guint *to)
{
    const TlPixelColumn *columns = painter->columns;
    guint least = (guint)(tl_font_scale(painter->scene->font, MIN_STAY_WIDTH) * painter->bar.scale);
    for (guint x = *to, end = 0; x < painter->axis.count; x = MAX(end, x + 1)) {
        guint32 owner = columns[x].owner;
        for (end = x; owner != TL_MIXED && end < painter->axis.count; end++)
            if (columns[end].owner != owner || painter->labelled[end] ||
                busy_share(&columns[end]) <= 0.7)
                break;
        if (end - x >= least) {
            *from = x;
            *to = end;
            return TRUE;
        }
    }
    return FALSE;
}

/* Narrows a stay to its first part that is roomy, or else to its widest. Parts end where something
 * else takes several columns in a row, which a label should not hide. */
static void find_clear_part(const TlBarPainter *painter, float (*own_share)(const TlPixelColumn *),
                            guint *from, guint *to)
{
    enum { ROOMY = 120, WIDEST_HIDDEN = 3 };
    guint roomy = (guint)(tl_font_scale(painter->scene->font, ROOMY) * painter->bar.scale);
    guint widest_hidden = WIDEST_HIDDEN * (guint)painter->bar.scale;
    guint stay_end = *to, begin = *from, end = *from;
    *to = *from;
    for (guint x = *from; x < stay_end; x++) {
        if (own_share(&painter->columns[x]) < 0.5)
            continue;
        if (begin == end || x - end > widest_hidden) {
            if (*to - *from >= roomy)
                return;
            begin = x;
        }
        end = x + 1;
        if (end - begin > *to - *from) {
            *from = begin;
            *to = end;
        }
    }
}

void tl_bar_painter_label_stay(TlBarPainter *painter, guint from, guint to, TlColor under,
                               float (*own_share)(const TlPixelColumn *),
                               const char *const texts[TL_LABEL_TEXTS])
{
    find_clear_part(painter, own_share, &from, &to);
    if (from == to)
        return;
    TlBarLabel *label = tl_bar_painter_label(painter, from, to, under, texts);
    label->is_never_cut = TRUE;
    label->plate = under;
    for (guint x = from + 1; x + 1 < to && !label->has_plate; x++)
        label->has_plate = !tl_columns_are_alike(&painter->columns[from + 1], &painter->columns[x]);
}

/* One picture, which several cores paint. */
typedef struct {
    const TlScene *scene;
    guint32 *pixels;
    TlAxis axis;
    TlBar bar; /* what the bars of all rows have in common */
    guint end_row;
    int tallest_row;
    GHashTable *class_data; /* from each class's begin_frame() */
    guint next_fetched, next_painted;
    GMutex labels_lock;
    GArray *labels;
} Frame;

static void fill_lines(const Frame *frame, int from, int to, TlColor color)
{
    gsize width = (gsize)frame->scene->width * (gsize)frame->scene->scale;
    for (int y = MAX(from, 0); y < MIN(to, frame->bar.image_height); y++)
        tl_fill_pixels(frame->pixels + (gsize)y * frame->bar.stride, width, color);
}

TlColor tl_row_background(const TlScene *scene, guint index)
{
    const TlPalette *palette = scene->palette;
    const TlTimelineRow *row = tl_rows_get(scene->rows, index);
    if (row->rank != TL_RANK_MAIN)
        return palette->background;
    for (guint i = 0; row->thread && i < TL_MAX_INVOLVED; i++)
        if (scene->involved[i] == row->thread)
            return palette->involved;
    if (row->thread ? row->thread == scene->thread : row->lane == scene->lane)
        return tl_color_mix(palette->background, palette->accent, 0.17);
    return index % 2 ? palette->stripe : palette->background;
}

static void paint_row(const Frame *frame, TlBarPainter *painter, guint index)
{
    const TlScene *scene = frame->scene;
    TlRowArea area = tl_scene_row_area(scene, index);
    TlBar *bar = &painter->bar;
    bar->top = area.top * scene->scale;
    bar->height = area.height * scene->scale;
    bar->background = tl_row_background(scene, index);
    bar->on_floor = FALSE;
    fill_lines(frame, bar->top, bar->top + bar->height, bar->background);
    if (!area.row->class->paint_pixels)
        return;
    painter->row = area.row;
    painter->frame_data = g_hash_table_lookup(frame->class_data, area.row->class);
    g_array_set_size(painter->spans, 0);
    memset(painter->labelled, 0, painter->axis.count);
    area.row->class->paint_pixels(painter);
}

/* Rows share no pixels, so each core takes the next that is free. */
static void paint_rows(gpointer data)
{
    Frame *frame = data;
    const TlScene *scene = frame->scene;
    for (guint index; (index = tl_take_next(&frame->next_fetched)) < frame->end_row;) {
        const TlTimelineRow *row = tl_rows_get(scene->rows, index);
        if (row->class->prefetch)
            row->class->prefetch(scene, row, frame->axis);
    }
    g_autofree TlPixelColumn *columns = g_new(TlPixelColumn, frame->axis.count);
    g_autofree guint8 *labelled = g_new(guint8, frame->axis.count);
    g_autofree TlColor *scratch = tl_stack_scratch_new(frame->tallest_row * scene->scale);
    g_autoptr(GArray) spans = TL_ARRAY_NEW(TlStateSpan);
    g_autoptr(GArray) labels = TL_ARRAY_NEW(TlBarLabel);
    TlBarPainter painter = {.scene = scene,
                            .axis = frame->axis,
                            .bar = frame->bar,
                            .columns = columns,
                            .spans = spans,
                            .labelled = labelled,
                            .labels = labels};
    painter.bar.scratch = scratch;
    for (guint index; (index = tl_take_next(&frame->next_painted)) < frame->end_row;)
        paint_row(frame, &painter, index);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&frame->labels_lock);
    g_array_append_vals(frame->labels, labels->data, labels->len);
}

static void begin_frame(Frame *frame, guint first_row)
{
    const TlRows *rows = frame->scene->rows;
    for (guint index = first_row; index < frame->end_row; index++) {
        const TlRowClass *class = tl_rows_get(rows, index)->class;
        frame->tallest_row = MAX(frame->tallest_row, tl_rows_height(rows, index));
        if (class->begin_frame && !g_hash_table_contains(frame->class_data, class))
            g_hash_table_insert(frame->class_data, (gpointer) class,
                                class->begin_frame(frame->scene, frame->axis));
    }
}

static int compare_labels(gconstpointer first, gconstpointer second)
{
    const TlBarLabel *a = first, *b = second;
    return a->middle != b->middle ? TL_COMPARE(a->middle, b->middle) : TL_COMPARE(a->left, b->left);
}

TlBar tl_bar_in_image(const TlScene *scene, cairo_surface_t *image)
{
    guint32 *pixels = (guint32 *)(void *)cairo_image_surface_get_data(image);
    return (TlBar){.origin = pixels + (gsize)tl_gutter_width(scene->font) * (gsize)scene->scale,
                   .stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels,
                   .image_height = cairo_image_surface_get_height(image),
                   .scale = scene->scale};
}

void tl_bars_paint(const TlScene *scene, cairo_surface_t *image, GArray *labels)
{
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return;
    cairo_surface_flush(image);
    guint32 *pixels = (guint32 *)(void *)cairo_image_surface_get_data(image);
    guint first = tl_scene_first_row(scene), end = tl_scene_end_row(scene);
    g_autoptr(GHashTable) class_data = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Frame frame = {
        .scene = scene,
        .pixels = pixels,
        .axis = {.range = scene->range, .count = tl_scene_axis(scene).count * (guint)scene->scale},
        .bar = tl_bar_in_image(scene, image),
        .end_row = end,
        .class_data = class_data,
        .next_fetched = first,
        .next_painted = first,
        .labels = labels,
    };
    begin_frame(&frame, first);
    g_mutex_init(&frame.labels_lock);
    tl_run_on_cores((MAX(end, first) - first) / ROWS_PER_CORE, paint_rows, &frame);
    g_mutex_clear(&frame.labels_lock);
    g_array_sort(labels, compare_labels); /* so that an exported picture is always the same */
    fill_lines(&frame, tl_scene_row_top(scene, end) * scene->scale, frame.bar.image_height,
               scene->palette->background);
    cairo_surface_mark_dirty(image);
}
