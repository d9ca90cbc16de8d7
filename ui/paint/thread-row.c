#include "paint/thread-row.h"

#include "base/text.h"
#include "paint/bars.h"
#include "paint/blocked-stacks.h"
#include "paint/lives.h"

#include <glib/gi18n.h>

enum { MARGIN = 2, MOST_HOST_BYTES = 10 };

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    const TlTrace *trace = scene->trace;
    const TlThread *thread = tl_trace_thread(trace, row->thread);
    const char *host =
        trace->catalog->hosts->len > 1 ? tl_catalog_host(trace->catalog, thread->host)->name : "";
    gboolean is_cut = strlen(host) > MOST_HOST_BYTES;
    g_autofree char *remark = g_strdup_printf("%.*s%s %d", MOST_HOST_BYTES - is_cut, host,
                                              is_cut ? "…" : "", thread->tid);
    return (TlRowLabel){.name = g_strdup(tl_thread_label(trace, row->thread)),
                        .remark = g_utf8_make_valid(remark, -1)};
}

static inline TlColor state_color(const TlScene *scene, guint state, guint32 lane)
{
    if (!scene->color_by_cpu || !tl_state_is_on_cpu(state))
        return scene->palette->states[state] | (state == TL_THREAD_UNKNOWN ? TL_HATCHED : 0);
    return tl_lane_color(scene, lane);
}

static void paint_columns(const TlBarPainter *painter)
{
    for (guint x = 0, end = 0; x < painter->axis.count; x = end) {
        const TlPixelColumn *column = &painter->columns[x];
        end = x + 1;
        while (end < painter->axis.count && tl_columns_are_alike(column, &painter->columns[end]))
            end++;
        TlLayer layers[TL_STATE_COUNT];
        guint n_layers = 0;
        for (guint states = column->states; states; states &= states - 1) {
            guint state = (guint)__builtin_ctz(states);
            layers[n_layers++] =
                tl_layer(&painter->bar, state_color(painter->scene, state, column->owner),
                         column->share[state] * (float)tl_state_height(state),
                         1 + 2 * tl_state_is_on_cpu(state));
        }
        tl_stack_paint(&painter->bar, layers, n_layers, x, end);
    }
}

/* Names the system calls and interrupts that have room. */
static void label_spans(TlBarPainter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    TL_FOREACH (TlStateSpan, span, painter->spans) {
        TlChange change = span->change;
        const char *what = NULL;
        if (change.state == TL_THREAD_SYSCALL)
            what = tl_trace_class(trace, change.subject)->detail;
        else if (change.state == TL_THREAD_INTERRUPTED)
            what = tl_trace_interrupt(trace, change.subject)->name;
        if (!what)
            continue;
        const char *texts[TL_LABEL_TEXTS] = {
            tl_intern_printf("%s · %s", tl_trace_lane_name(trace, change.lane), what), what};
        tl_bar_painter_label_time(painter, span->when,
                                  state_color(painter->scene, change.state, change.lane), texts);
    }
}

static float uninterrupted_share(const TlPixelColumn *column)
{
    return tl_thread_column_on_cpu(column) - column->share[TL_THREAD_INTERRUPTED];
}

static guint main_state(const TlBarPainter *painter, guint from, guint to)
{
    float lead_of_calls = 0;
    for (const TlPixelColumn *column = painter->columns + from; column < painter->columns + to;
         column++)
        lead_of_calls += 2 * column->share[TL_THREAD_SYSCALL] - uninterrupted_share(column);
    return lead_of_calls > 0 ? TL_THREAD_SYSCALL : TL_THREAD_USER;
}

/* The symbols for fork, exec and exit are drawn over any label. */
static void reserve_life_symbols(TlBarPainter *painter)
{
    g_autoptr(GArray) events = tl_life_events_in_view(painter->scene, painter->row->thread);
    int reach = TL_LIFE_SYMBOL_REACH * painter->bar.scale;
    TL_FOREACH (TlLifeEvent, event, events) {
        int middle = (int)tl_axis_x(painter->axis, event->time);
        for (int x = MAX(middle - reach, 0); x < MIN(middle + reach, (int)painter->axis.count); x++)
            painter->labelled[x] = TRUE;
    }
}

/* Names the CPU of each stay, even if the states within it are too short to see. */
static void label_stays(TlBarPainter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    for (guint from = 0, to = 0;
         tl_bar_painter_next_stay(painter, tl_thread_column_on_cpu, &from, &to);) {
        guint32 lane = painter->columns[from].owner;
        const char *texts[TL_LABEL_TEXTS] = {
            tl_trace_lane_name(trace, lane),
            tl_intern_printf(_("CPU %d"), tl_trace_cpu(trace, lane))};
        tl_bar_painter_label_stay(painter, from, to,
                                  state_color(painter->scene, main_state(painter, from, to), lane),
                                  uninterrupted_share, texts);
    }
}

static void prefetch(const TlScene *scene, const TlTimelineRow *row, TlAxis axis)
{
    tl_thread_columns_prefetch(scene->trace, row->thread, axis);
}

static void paint_pixels(TlBarPainter *painter)
{
    const TlTrace *trace = painter->scene->trace;
    if (!tl_trace_has_states(trace))
        return;
    tl_bar_painter_inset(painter, MARGIN);
    tl_thread_columns(trace, painter->row->thread, painter->axis, painter->columns, painter->spans,
                      tl_bar_painter_span_width(painter));
    paint_columns(painter);
    label_spans(painter);
    reserve_life_symbols(painter);
    label_stays(painter);
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    TlStateSpan span;
    if (tl_focus_span(point->trace, hit->focus, &span))
        hit->when = span.when;
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    TlFocus focus = tl_focus_on_thread(point->row->thread, point->time);
    if (tl_facts_add_state(facts, focus))
        tl_facts_add_blocked_callers(facts, point->overlays, focus);
    else
        tl_facts_add_thread(facts, point->row->thread);
}

static gboolean step(const TlRowPoint *point, int direction, TlFocus *focus)
{
    TlStateSpan span;
    if (!tl_follow_thread_step(point->trace, point->row->thread, point->time, direction, &span))
        return FALSE;
    *focus = tl_focus_on_thread(point->row->thread, span.when.begin);
    return TRUE;
}

const TlRowClass tl_thread_row_class = {
    .height = TL_THREAD_ROW_HEIGHT,
    .takes_cursor = TRUE,
    .label = label,
    .prefetch = prefetch,
    .paint_pixels = paint_pixels,
    .hit = hit,
    .describe = describe,
    .step = step,
};
