#include "paint/bars.h"

#include "base/parallel.h"
#include "base/text.h"
#include "paint/stack.h"

enum { MIN_LABEL_WIDTH = 11 };

typedef struct {
    const TlScene *scene;
    guint32 *pixels;
    TlAxis axis; /* in device pixels, like all lengths here */
    TlPixelColumn *columns;
    guint32 *selected_lanes; /* by column: where the selected thread ran, plus 1; or NULL */
    guint8 *labelled;        /* by column */
    GArray *spans, *labels;

    /* The row being painted. */
    guint32 id;
    TlBar bar;
} Painter;

static void fill_lines(const Painter *painter, int from, int to, TlColor color)
{
    gsize width = (gsize)painter->scene->width * (gsize)painter->scene->scale;
    for (int y = MAX(from, 0); y < MIN(to, painter->bar.image_height); y++)
        tl_fill_pixels(painter->pixels + (gsize)y * painter->bar.stride, width, color);
}

static TlColor cpu_color(const TlScene *scene, guint32 lane)
{
    gint32 cpu = tl_trace_cpu(scene->trace, lane);
    return cpu < 0 ? scene->palette->busy : tl_series_color((guint)cpu);
}

static inline TlColor thread_color(const Painter *painter, guint state, guint32 lane)
{
    const TlScene *scene = painter->scene;
    if (!scene->color_by_cpu || !tl_state_is_on_cpu(state))
        return scene->palette->states[state] | (state == TL_THREAD_UNKNOWN ? TL_HATCHED : 0);
    return cpu_color(scene, lane);
}

static guint layers_of_thread(const Painter *painter, guint x, TlLayer *layers)
{
    const TlPixelColumn *column = &painter->columns[x];
    guint n_layers = 0;
    for (guint states = column->states; states; states &= states - 1) {
        guint state = (guint)__builtin_ctz(states);
        layers[n_layers++] = tl_layer(&painter->bar, thread_color(painter, state, column->owner),
                                      column->share[state] * (float)tl_state_height(state),
                                      1 + 2 * tl_state_is_on_cpu(state));
    }
    return n_layers;
}

static gboolean runs_selected(const Painter *painter, guint x)
{
    return painter->selected_lanes && painter->selected_lanes[x] == painter->id + 1;
}

static TlColor busy_color(const Painter *painter, guint x)
{
    const TlPalette *palette = painter->scene->palette;
    guint32 owner = painter->columns[x].owner;
    if (runs_selected(painter, x) || (painter->selected_lanes && owner == painter->scene->thread))
        return palette->accent;
    TlColor color = owner == TL_MIXED ? palette->busy : tl_series_color(owner);
    /* The hues then stand for CPUs, so threads differ only in shade. */
    if (painter->scene->color_by_cpu)
        color = tl_color_mix(cpu_color(painter->scene, painter->id), painter->bar.background,
                             owner == TL_MIXED ? 0 : owner % 3 * 0.2);
    return painter->selected_lanes ? tl_color_mix(color, painter->bar.background, 0.68) : color;
}

static float share_of_three(const TlPixelColumn *column, guint first, guint step)
{
    return column->share[first] + column->share[first + step] + column->share[first + 2 * step];
}

static guint layers_of_cpu(const Painter *painter, guint x, TlLayer *layers)
{
    const TlPalette *palette = painter->scene->palette;
    const TlPixelColumn *column = &painter->columns[x];
    const struct {
        TlColor color;
        float share;
        int least;
    } all[] = {
        {palette->irq, share_of_three(column, TL_CPU_IRQ_UNKNOWN, 1), 1},
        {palette->softirq, share_of_three(column, TL_CPU_SOFTIRQ_UNKNOWN, 1), 1},
        {busy_color(painter, x), column->share[TL_CPU_BUSY], runs_selected(painter, x) ? 7 : 2},
        {palette->states[TL_THREAD_UNKNOWN] | TL_HATCHED, column->share[TL_CPU_UNKNOWN], 1},
    };
    guint n_layers = 0;
    for (guint i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].share > 0)
            layers[n_layers++] = tl_layer(&painter->bar, all[i].color, all[i].share, all[i].least);
    if (n_layers == 0 && column->share[TL_CPU_IDLE] > 0)
        layers[n_layers++] = tl_layer(&painter->bar, palette->line, 0, 1);
    return n_layers;
}

static void paint_columns(const Painter *painter)
{
    const TlPixelColumn *columns = painter->columns;
    for (guint x = 0, end = 0; x < painter->axis.count; x = end) {
        for (end = x + 1; end < painter->axis.count; end++)
            if (columns[x].states != columns[end].states ||
                memcmp((const void *)&columns[x], (const void *)&columns[end], // NOLINT
                       sizeof *columns) != 0 ||
                runs_selected(painter, x) != runs_selected(painter, end))
                break;
        TlLayer layers[TL_STATE_COUNT];
        guint n_layers = painter->scene->rows->of_lanes ? layers_of_cpu(painter, x, layers)
                                                        : layers_of_thread(painter, x, layers);
        tl_stack_paint(&painter->bar, layers, n_layers, x, end);
    }
}

static void add_label(Painter *painter, guint from, guint to, TlColor under, const char *text,
                      const char *shorter, const char *shortest)
{
    double scale = painter->scene->scale;
    TL_APPEND(painter->labels, TlBarLabel, {text, shorter, shortest}, tl_color_contrast(under),
              TL_GUTTER + from / scale, TL_GUTTER + to / scale,
              (painter->bar.top + painter->bar.height / 2.0) / scale);
    memset(painter->labelled + from, 1, to - from);
}

static const char *cpu_number(const TlTrace *trace, guint32 lane)
{
    return tl_intern_printf("%d", tl_trace_cpu(trace, lane));
}

/* Names the system calls and interrupts that have room. */
static void label_spans(Painter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    const TlPalette *palette = painter->scene->palette;
    TL_FOREACH (TlSpan, span, painter->spans) {
        TlRange when = tl_range_clip(span->when, painter->axis.range);
        if (tl_range_length(when) == 0)
            continue;
        guint from = (guint)tl_axis_x(painter->axis, when.begin);
        guint to = MIN((guint)tl_axis_x(painter->axis, when.end), painter->axis.count);
        TlChange change = span->change;
        if (painter->scene->rows->of_lanes) {
            const char *name = tl_trace_interrupt(trace, change.interrupt)->name;
            if (change.state >= TL_CPU_IRQ_UNKNOWN && name)
                add_label(painter, from, to,
                          change.state >= TL_CPU_SOFTIRQ_UNKNOWN ? palette->softirq : palette->irq,
                          name, NULL, NULL);
            continue;
        }
        const char *what = change.state == TL_THREAD_SYSCALL
                               ? tl_trace_class(trace, change.subject)->detail
                           : change.state == TL_THREAD_INTERRUPTED
                               ? tl_trace_interrupt(trace, change.subject)->name
                               : NULL;
        if (what)
            add_label(painter, from, to, thread_color(painter, change.state, change.lane),
                      tl_intern_printf("%s · %s", tl_trace_lane_name(trace, change.lane), what),
                      tl_intern_printf("%d · %s", tl_trace_cpu(trace, change.lane), what), NULL);
    }
}

static gboolean is_full(const Painter *painter, guint x)
{
    const TlPixelColumn *column = &painter->columns[x];
    double share = painter->scene->rows->of_lanes ? share_of_three(column, TL_CPU_BUSY, 3)
                                                  : column->share[TL_THREAD_RUNNING] +
                                                        share_of_three(column, TL_THREAD_USER, 1);
    return share > 0.7 && !painter->labelled[x];
}

/* Names the CPU or thread of each stay, even if the states within it are too short to see. */
static void label_stays(Painter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    for (guint x = 0, end = 0; x < painter->axis.count; x = MAX(end, x + 1)) {
        guint32 owner = painter->columns[x].owner;
        for (end = x; owner != TL_MIXED && end < painter->axis.count; end++)
            if (painter->columns[end].owner != owner || !is_full(painter, end))
                break;
        if (end - x < (guint)(MIN_LABEL_WIDTH * painter->scene->scale))
            continue;
        if (!painter->scene->rows->of_lanes) {
            add_label(painter, x, end, thread_color(painter, TL_THREAD_USER, owner),
                      tl_trace_lane_name(trace, owner), cpu_number(trace, owner), NULL);
            continue;
        }
        const TlActor *actor = tl_thread_actor_at(trace, tl_trace_thread(trace, owner),
                                                  tl_axis_time(painter->axis, end - 1));
        if (actor->name)
            add_label(painter, x, end, busy_color(painter, x),
                      tl_intern_printf("%s %d", actor->name, actor->tid), actor->name,
                      tl_intern_printf("%d", actor->tid));
    }
}

static TlColor row_background(const TlScene *scene, guint index)
{
    const TlPalette *palette = scene->palette;
    const TlTimelineRow *row = tl_rows_get(scene->rows, index);
    gboolean is_lane = scene->rows->of_lanes;
    if (row->kind != TL_ROW_STATES)
        return palette->background;
    for (guint i = 0; !is_lane && i < TL_MAX_INVOLVED; i++)
        if (scene->involved[i] == row->id)
            return palette->involved;
    if (is_lane ? (gint32)row->id == scene->lane : row->id == scene->thread)
        return tl_color_mix(palette->background, palette->accent, 0.17);
    return index % 2 ? palette->stripe : palette->background;
}

static void prefetch_row(const Painter *painter, guint index)
{
    const TlScene *scene = painter->scene;
    const TlTimelineRow *row = tl_rows_get(scene->rows, index);
    if (row->kind == TL_ROW_STATES)
        (scene->rows->of_lanes ? tl_cpu_columns_prefetch
                               : tl_thread_columns_prefetch)(scene->trace, row->id, painter->axis);
}

static void paint_row(Painter *painter, guint row)
{
    enum { MIN_SPAN_WIDTH = 44 };
    const TlScene *scene = painter->scene;
    gboolean is_lane = scene->rows->of_lanes;
    int scale = scene->scale, height = tl_row_height(scene->rows) * scale;
    int top = tl_scene_row_top(scene, row) * scale, margin = (is_lane ? 1 : 2) * scale;
    painter->id = tl_rows_get(scene->rows, row)->id;
    painter->bar.top = top + margin;
    painter->bar.height = height - 2 * margin;
    painter->bar.background = row_background(scene, row);
    fill_lines(painter, top, top + height, painter->bar.background);
    if (!tl_trace_has_states(scene->trace) ||
        tl_rows_get(scene->rows, row)->kind != TL_ROW_STATES ||
        (is_lane && tl_trace_cpu(scene->trace, painter->id) < 0))
        return;

    g_array_set_size(painter->spans, 0);
    memset(painter->labelled, 0, painter->axis.count);
    (is_lane ? tl_cpu_columns : tl_thread_columns)(scene->trace, painter->id, painter->axis,
                                                   painter->columns, painter->spans,
                                                   MIN_SPAN_WIDTH * scale);
    paint_columns(painter);
    label_spans(painter);
    label_stays(painter);
}

/* A CPU's column forgets who ran once several did, but the thread's own still knows where. */
static guint32 *find_selected_lanes(const Painter *painter)
{
    guint32 *lanes = g_new0(guint32, painter->axis.count);
    g_autofree TlPixelColumn *columns = g_new(TlPixelColumn, painter->axis.count);
    tl_thread_columns_prefetch(painter->scene->trace, painter->scene->thread, painter->axis);
    tl_thread_columns(painter->scene->trace, painter->scene->thread, painter->axis, columns, NULL,
                      0);
    for (guint x = 0; x < painter->axis.count; x++) {
        const TlPixelColumn *column = &columns[x];
        if (column->share[TL_THREAD_RUNNING] + share_of_three(column, TL_THREAD_USER, 1) > 0)
            lanes[x] = column->owner + 1;
    }
    return lanes;
}

typedef struct {
    const Painter *model;
    guint next_fetched, next_row;
    GMutex lock;
} Job;

/* Rows share no pixels, so each core takes the next that is free. */
static void paint_rows(gpointer data)
{
    Job *job = data;
    Painter painter = *job->model;
    g_autofree TlPixelColumn *columns = painter.columns = g_new(TlPixelColumn, painter.axis.count);
    g_autofree guint8 *labelled = painter.labelled = g_new(guint8, painter.axis.count);
    g_autoptr(GArray) spans = painter.spans = TL_ARRAY_NEW(TlSpan);
    g_autoptr(GArray) labels = painter.labels = TL_ARRAY_NEW(TlBarLabel);
    for (guint row; (row = tl_take_next(&job->next_fetched)) < tl_scene_end_row(painter.scene);)
        prefetch_row(&painter, row);
    for (guint row; (row = tl_take_next(&job->next_row)) < tl_scene_end_row(painter.scene);)
        paint_row(&painter, row);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    g_array_append_vals(job->model->labels, labels->data, labels->len);
}

static int compare_labels(gconstpointer first, gconstpointer second)
{
    const TlBarLabel *a = first, *b = second;
    return a->middle != b->middle ? TL_COMPARE(a->middle, b->middle) : TL_COMPARE(a->left, b->left);
}

void tl_bars_paint(const TlScene *scene, cairo_surface_t *image, GArray *labels)
{
    enum { ROWS_PER_CORE = 4 };
    g_return_if_fail(scene->scale <= TL_MAX_SCALE);
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return;
    cairo_surface_flush(image);
    guint32 *pixels = (guint32 *)(void *)cairo_image_surface_get_data(image);
    Painter painter = {
        .scene = scene,
        .pixels = pixels,
        .bar = {.origin = pixels + (gsize)TL_GUTTER * (gsize)scene->scale,
                .stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels,
                .image_height = cairo_image_surface_get_height(image),
                .scale = scene->scale,
                .on_floor = scene->rows->of_lanes},
        .axis = {scene->range, (guint)((scene->width - TL_GUTTER) * scene->scale)},
        .labels = labels,
    };
    g_autofree guint32 *selected_lanes = scene->rows->of_lanes && scene->thread >= TL_FIRST_TASK
                                             ? find_selected_lanes(&painter)
                                             : NULL;
    painter.selected_lanes = selected_lanes;
    guint first = tl_scene_first_row(scene), end = tl_scene_end_row(scene);
    Job job = {&painter, first, first};
    g_mutex_init(&job.lock);
    tl_run_on_cores((MAX(end, first) - first) / ROWS_PER_CORE, paint_rows, &job);
    g_mutex_clear(&job.lock);
    g_array_sort(labels, compare_labels); /* so that an exported picture is always the same */
    fill_lines(&painter, tl_scene_row_top(scene, end) * scene->scale, painter.bar.image_height,
               scene->palette->background);
    cairo_surface_mark_dirty(image);
}
