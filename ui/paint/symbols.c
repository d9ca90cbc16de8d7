#include "paint/symbols.h"

#include "query/follow.h"

#include <math.h>

/* With more events than this in view, arrows for every thread would hide the bars. */
enum { ALL_ARROWS_EVENTS = 1500, MAX_ARROW_CHANGES = 1500 };

void tl_draw_life_symbol(cairo_t *cr, const TlPalette *palette, TlLifeSymbol symbol, double x,
                         double y)
{
    cairo_new_path(cr);
    if (symbol == TL_LIFE_FORK) {
        cairo_arc(cr, x, y, 3, 0, 2 * G_PI);
    } else if (symbol == TL_LIFE_EXEC) {
        cairo_move_to(cr, x - 4, y);
        cairo_line_to(cr, x, y - 4);
        cairo_line_to(cr, x + 4, y);
        cairo_line_to(cr, x, y + 4);
        cairo_close_path(cr);
    } else {
        cairo_rectangle(cr, round(x) - 2.5, round(y) - 2.5, 5, 5);
    }
    gboolean hollow = symbol == TL_LIFE_FORK;
    tl_set_color(cr, hollow ? palette->background : palette->text, 1);
    cairo_fill_preserve(cr);
    tl_set_color(cr, hollow ? palette->text : palette->background, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static double row_middle(const TlScene *scene, guint row)
{
    return tl_scene_row_top(scene, row) + tl_row_height(scene->rows) / 2.0;
}

static void draw_life_at(cairo_t *cr, const TlScene *scene, TlLifeSymbol symbol, gint64 time,
                         guint row)
{
    if (time >= scene->range.begin && time <= scene->range.end)
        tl_draw_life_symbol(cr, scene->palette, symbol, tl_scene_x(scene, time),
                            row_middle(scene, row));
}

void tl_draw_lives(cairo_t *cr, const TlScene *scene)
{
    const TlTrace *trace = scene->trace;
    for (guint row = tl_scene_first_row(scene); row < tl_scene_end_row(scene); row++) {
        guint32 index = tl_rows_get(scene->rows, row)->id;
        if (tl_rows_get(scene->rows, row)->kind != TL_ROW_STATES)
            continue;
        const TlThread *thread = tl_trace_thread(trace, index);
        const TlProcess *process = tl_trace_process(trace, thread->process);
        draw_life_at(cr, scene, TL_LIFE_FORK, thread->birth, row);
        for (guint32 id = process->leader == index ? process->program : 0; id;) {
            const TlProgram *program = tl_trace_program(trace, id);
            draw_life_at(cr, scene, TL_LIFE_EXEC, program->begin, row);
            id = program->previous;
        }
        draw_life_at(cr, scene, TL_LIFE_EXIT, thread->end, row);
    }
}

static void draw_arrow(cairo_t *cr, double x1, double y1, double x2, double y2)
{
    double angle = atan2(y2 - y1, x2 - x1);
    cairo_move_to(cr, x1, y1);
    cairo_line_to(cr, x2, y2);
    cairo_stroke(cr);
    cairo_move_to(cr, x2, y2);
    cairo_line_to(cr, x2 - 7 * cos(angle - 0.42), y2 - 7 * sin(angle - 0.42));
    cairo_line_to(cr, x2 - 7 * cos(angle + 0.42), y2 - 7 * sin(angle + 0.42));
    cairo_fill(cr);
}

static void draw_wake_up(cairo_t *cr, const TlScene *scene, const TlWakeUp *wake_up)
{
    const TlRows *rows = scene->rows;
    guint32 waker = tl_change_waker(&wake_up->change);
    TlWakeSource source = tl_change_wake_source(&wake_up->change);
    int from = tl_rows_find(rows, rows->of_lanes ? wake_up->change.lane : waker);
    int to = tl_rows_find(rows, rows->of_lanes ? wake_up->run_lane : wake_up->wakee);
    if (to < 0 || source == TL_WAKE_UNKNOWN || (rows->of_lanes && from < 0))
        return;
    double x = floor(tl_scene_x(scene, wake_up->change.time)) + 0.5;
    double y = row_middle(scene, (guint)to);
    gboolean selected =
        scene->thread && (waker == scene->thread || wake_up->wakee == scene->thread);
    gboolean by_thread = source == TL_WAKE_THREAD;
    static const double dash = 3;
    cairo_set_dash(cr, &dash, wake_up->change.flags & TL_CHANGE_INFERRED ? 1 : 0, 0);
    tl_set_color(cr, by_thread ? scene->palette->text : scene->palette->irq,
                 selected || !by_thread ? 0.9 : 0.5);
    if (rows->of_lanes)
        draw_arrow(cr, x, row_middle(scene, (guint)from), tl_scene_x(scene, wake_up->run_time), y);
    else if (from < 0) /* An interrupt has no row here: the CPU pane shows where it came from. */
        draw_arrow(cr, x - 8, y - 12, x, y - 2);
    else
        draw_arrow(cr, x, CLAMP(row_middle(scene, (guint)from), -20, scene->height + 20), x,
                   CLAMP(y + (from < to ? -2 : 2), -20, scene->height + 20));
}

static void collect_all(const TlScene *scene, GArray *wake_ups)
{
    for (guint32 thread = TL_FIRST_TASK; thread < scene->trace->threads->len; thread++)
        tl_follow_wake_ups(scene->trace, thread, scene->range, MAX_ARROW_CHANGES, wake_ups);
}

static void collect_in_view(const TlScene *scene, GArray *wake_ups)
{
    for (guint row = tl_scene_first_row(scene); row < tl_scene_end_row(scene); row++) {
        guint32 thread = tl_rows_get(scene->rows, row)->id;
        if (thread != scene->thread && tl_rows_get(scene->rows, row)->kind == TL_ROW_STATES)
            tl_follow_wake_ups(scene->trace, thread, scene->range, MAX_ARROW_CHANGES, wake_ups);
    }
}

void tl_draw_wake_ups(cairo_t *cr, const TlScene *scene, TlLogReader *log)
{
    enum { FEW_THREADS = 500, MIN_ARROW_SPACING = 8 };
    gboolean all = !scene->rows->of_lanes &&
                   tl_count_events_in_view(scene, log, ALL_ARROWS_EVENTS) <= ALL_ARROWS_EVENTS;
    if (!all && !scene->thread)
        return;
    g_autoptr(GArray) wake_ups = TL_ARRAY_NEW(TlWakeUp);
    if (all && scene->trace->threads->len <= FEW_THREADS) {
        collect_all(scene, wake_ups);
    } else {
        if (scene->thread)
            tl_follow_wake_ups(scene->trace, scene->thread, scene->range, MAX_ARROW_CHANGES,
                               wake_ups);
        if (!scene->rows->of_lanes)
            collect_in_view(scene, wake_ups);
    }
    guint kept = 0;
    TL_FOREACH (TlWakeUp, wake_up, wake_ups)
        if (all || wake_up->wakee == scene->thread ||
            tl_change_waker(&wake_up->change) == scene->thread)
            *TL_AT(wake_ups, TlWakeUp, kept++) = *wake_up;
    g_array_set_size(wake_ups, kept);
    if (!all && wake_ups->len > (guint)(scene->width / MIN_ARROW_SPACING))
        return;
    cairo_save(cr);
    cairo_set_line_width(cr, 1);
    const TlWakeUp *last = NULL;
    TL_FOREACH (TlWakeUp, wake_up, wake_ups) {
        /* A burst from one source would be a blot. */
        if (last && last->wakee == wake_up->wakee &&
            last->change.subject == wake_up->change.subject &&
            fabs(tl_scene_x(scene, wake_up->change.time) - tl_scene_x(scene, last->change.time)) <
                MIN_ARROW_SPACING)
            continue;
        draw_wake_up(cr, scene, last = wake_up);
    }
    cairo_restore(cr);
}

void tl_draw_loss(cairo_t *cr, const TlScene *scene)
{
    const TlRows *rows = scene->rows;
    TL_FOREACH (TlFinding, finding, scene->trace->findings) {
        if (!tl_finding_is_loss_in(finding, scene->range))
            continue;
        double left = floor(tl_scene_x(scene, finding->when.begin));
        double width = MAX(tl_scene_x(scene, finding->when.end) - left, 1);
        int row = finding->lane < 0 ? -1 : tl_rows_find(rows, (guint32)finding->lane);
        if (row < 0 && finding->lane >= 0)
            continue;
        double top = row < 0 ? 0 : tl_scene_row_top(scene, (guint)row);
        tl_fill(cr, scene->palette->loss, 0.13, left, top, width,
                row < 0 ? scene->height : tl_row_height(rows));
        tl_fill(cr, scene->palette->loss, 0.9, left, top, width, 2);
    }
}
