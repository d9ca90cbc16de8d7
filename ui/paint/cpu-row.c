#include "paint/cpu-row.h"

#include "base/text.h"
#include "paint/bars.h"

#include <glib/gi18n.h>

enum { MARGIN = 1 };

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    guint32 lane = (guint32)row->lane;
    return (TlRowLabel){.name = g_strdup(tl_trace_lane_name(scene->trace, lane)),
                        .has_swatch = scene->color_by_cpu && tl_trace_cpu(scene->trace, lane) >= 0,
                        .swatch = tl_lane_color(scene, lane)};
}

/* For each column, the lane where the selected thread ran plus 1, or 0. A CPU's column forgets who
 * ran once several did, but the thread's own still knows where. */
static gpointer find_selected_lanes(const TlScene *scene, TlAxis axis)
{
    if (scene->thread < TL_FIRST_TASK)
        return NULL;
    guint32 *lanes = g_new0(guint32, axis.count);
    g_autofree TlPixelColumn *columns = g_new(TlPixelColumn, axis.count);
    tl_thread_columns_prefetch(scene->trace, scene->thread, axis);
    tl_thread_columns(scene->trace, scene->thread, axis, columns, NULL, 0);
    for (guint x = 0; x < axis.count; x++)
        if (tl_thread_column_on_cpu(&columns[x]) > 0)
            lanes[x] = columns[x].owner + 1;
    return lanes;
}

static gboolean runs_selected(const TlBarPainter *painter, guint x)
{
    const guint32 *selected_lanes = painter->frame_data;
    return selected_lanes && selected_lanes[x] == (guint32)painter->row->lane + 1;
}

static TlColor busy_color(const TlBarPainter *painter, guint x)
{
    const TlScene *scene = painter->scene;
    gboolean has_selected = painter->frame_data != NULL;
    guint32 owner = painter->columns[x].owner;
    if (runs_selected(painter, x) || (has_selected && owner == scene->thread))
        return scene->palette->accent;
    TlColor color = owner == TL_MIXED ? scene->palette->busy : tl_series_color(owner);
    /* The hues then stand for CPUs, so threads differ only in shade. */
    if (scene->color_by_cpu)
        color = tl_color_mix(tl_lane_color(scene, (guint32)painter->row->lane),
                             painter->bar.background, owner == TL_MIXED ? 0 : owner % 3 * 0.2);
    return has_selected ? tl_color_mix(color, painter->bar.background, 0.6) : color;
}

static float share_of_three(const TlPixelColumn *column, guint first, guint step)
{
    return column->share[first] + column->share[first + step] + column->share[first + 2 * step];
}

/* With a thread on the CPU, whether or not an interrupt is being handled on top of it. */
static float busy_share(const TlPixelColumn *column)
{
    return share_of_three(column, TL_CPU_BUSY, 3);
}

static guint find_layers(const TlBarPainter *painter, guint x, TlLayer *layers)
{
    const TlPalette *palette = painter->scene->palette;
    const TlPixelColumn *column = &painter->columns[x];
    const struct {
        TlColor color;
        float share;
        int least;
    } all[] = {
        {.color = palette->irq, .share = share_of_three(column, TL_CPU_IRQ_UNKNOWN, 1), .least = 1},
        {.color = palette->softirq,
         .share = share_of_three(column, TL_CPU_SOFTIRQ_UNKNOWN, 1),
         .least = 1},
        {.color = busy_color(painter, x),
         .share = column->share[TL_CPU_BUSY],
         .least = runs_selected(painter, x) ? 7 : 2},
        {.color = palette->states[TL_THREAD_UNKNOWN] | TL_HATCHED,
         .share = column->share[TL_CPU_UNKNOWN],
         .least = 1},
    };
    guint n_layers = 0;
    for (guint i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].share > 0)
            layers[n_layers++] = tl_layer(&painter->bar, all[i].color, all[i].share, all[i].least);
    if (n_layers == 0 && column->share[TL_CPU_IDLE] > 0)
        layers[n_layers++] = tl_layer(&painter->bar, palette->line, 0, 1);
    return n_layers;
}

static void paint_columns(const TlBarPainter *painter)
{
    for (guint x = 0, end = 0; x < painter->axis.count; x = end) {
        for (end = x + 1; end < painter->axis.count; end++)
            if (!tl_columns_are_alike(&painter->columns[x], &painter->columns[end]) ||
                runs_selected(painter, x) != runs_selected(painter, end))
                break;
        TlLayer layers[TL_STATE_COUNT];
        tl_stack_paint(&painter->bar, layers, find_layers(painter, x, layers), x, end);
    }
}

static void label_interrupts(TlBarPainter *painter)
{
    const TlPalette *palette = painter->scene->palette;
    TL_FOREACH (TlStateSpan, span, painter->spans) {
        guint state = span->change.state;
        const char *texts[TL_LABEL_TEXTS] = {
            tl_trace_interrupt(painter->scene->trace, span->change.interrupt)->name};
        if (state >= TL_CPU_IRQ_UNKNOWN && texts[0])
            tl_bar_painter_label_time(
                painter, span->when,
                state >= TL_CPU_SOFTIRQ_UNKNOWN ? palette->softirq : palette->irq, texts);
    }
}

static float uninterrupted_share(const TlPixelColumn *column)
{
    return column->share[TL_CPU_BUSY];
}

/* Names the thread of each stay, even if the states within it are too short to see. */
static void label_stays(TlBarPainter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    for (guint from = 0, to = 0; tl_bar_painter_next_stay(painter, busy_share, &from, &to);) {
        const TlThread *thread = tl_trace_thread(trace, painter->columns[from].owner);
        const TlActor *actor =
            tl_thread_actor_at(trace, thread, tl_axis_time(painter->axis, to - 1));
        if (!actor->name)
            continue;
        const char *texts[TL_LABEL_TEXTS] = {tl_intern_printf("%s %d", actor->name, actor->tid),
                                             actor->name,
                                             tl_intern_printf(_("tid %d"), actor->tid)};
        tl_bar_painter_label_stay(painter, from, to, busy_color(painter, from), uninterrupted_share,
                                  texts);
    }
}

static void prefetch(const TlScene *scene, const TlTimelineRow *row, TlAxis axis)
{
    tl_cpu_columns_prefetch(scene->trace, (guint32)row->lane, axis);
}

static void paint_pixels(TlBarPainter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    guint32 lane = (guint32)painter->row->lane;
    if (!tl_trace_has_states(trace) || tl_trace_cpu(trace, lane) < 0)
        return;
    tl_bar_painter_inset(painter, MARGIN);
    painter->bar.on_floor = TRUE;
    tl_cpu_columns(trace, lane, painter->axis, painter->columns, painter->spans,
                   tl_bar_painter_span_width(painter));
    paint_columns(painter);
    label_interrupts(painter);
    label_stays(painter);
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    hit->focus = tl_focus_on_lane(point->trace, (guint32)point->row->lane, point->time);
    TlStateSpan span;
    if (tl_focus_span(point->trace, hit->focus, &span))
        hit->when = span.when;
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    tl_facts_add_state(facts,
                       tl_focus_on_lane(point->trace, (guint32)point->row->lane, point->time));
}

static gboolean step(const TlRowPoint *point, int direction, TlFocus *focus)
{
    TlChange change;
    if (!tl_follow_cpu_step(point->trace, (guint32)point->row->lane, point->time, direction,
                            &change))
        return FALSE;
    *focus = tl_focus_on_thread(change.subject, change.time);
    focus->lane = point->row->lane;
    return TRUE;
}

const TlRowClass tl_cpu_row_class = {
    .height = TL_LANE_ROW_HEIGHT,
    .takes_cursor = TRUE,
    .label = label,
    .begin_frame = find_selected_lanes,
    .prefetch = prefetch,
    .paint_pixels = paint_pixels,
    .hit = hit,
    .describe = describe,
    .step = step,
};
