#include "paint/wake-ups.h"

#include "base/parallel.h"
#include "paint/arrow.h"
#include "paint/event-grid.h"

#include <math.h>

/* With more events than this in view, arrows for every thread would hide the bars. */
enum { ALL_ARROWS_EVENTS = 1500, MAX_ARROW_CHANGES = 1500 };

static double row_middle(const TlScene *scene, guint row)
{
    return tl_row_middle(tl_scene_row_area(scene, row));
}

static void set_style(cairo_t *cr, const TlScene *scene, const TlWakeUp *wake_up)
{
    static const double dash = 3;
    gboolean selected = scene->thread && (tl_change_waker(&wake_up->change) == scene->thread ||
                                          wake_up->wakee == scene->thread);
    gboolean by_thread = tl_change_wake_source(&wake_up->change) == TL_WAKE_THREAD;
    cairo_set_dash(cr, &dash, wake_up->change.flags & TL_CHANGE_INFERRED ? 1 : 0, 0);
    tl_set_color(cr, by_thread ? scene->palette->text : scene->palette->irq,
                 selected || !by_thread ? 0.9 : 0.5);
}

static void draw_between_cpus(cairo_t *cr, const TlScene *scene, const TlWakeUp *wake_up, double x)
{
    int from = tl_rows_find_lane(scene->rows, wake_up->change.lane);
    int to = tl_rows_find_lane(scene->rows, wake_up->run_lane);
    if (from >= 0 && to >= 0)
        tl_draw_arrow(cr, x, row_middle(scene, (guint)from), tl_scene_x(scene, wake_up->run_time),
                      row_middle(scene, (guint)to));
}

static void draw_between_threads(cairo_t *cr, const TlScene *scene, const TlWakeUp *wake_up,
                                 double x)
{
    int from = tl_rows_find_thread(scene->rows, tl_change_waker(&wake_up->change));
    int to = tl_rows_find_thread(scene->rows, wake_up->wakee);
    if (to < 0)
        return;
    double y = row_middle(scene, (guint)to);
    if (from < 0) /* An interrupt has no row here: the CPU pane shows where it came from. */
        tl_draw_arrow(cr, x - 8, y - 12, x, y - 2);
    else
        tl_draw_arrow(cr, x, CLAMP(row_middle(scene, (guint)from), -20, scene->height + 20), x,
                      CLAMP(y + (from < to ? -2 : 2), -20, scene->height + 20));
}

static void draw_wake_up(cairo_t *cr, const TlScene *scene, const TlWakeUp *wake_up)
{
    if (tl_change_wake_source(&wake_up->change) == TL_WAKE_UNKNOWN)
        return;
    double x = floor(tl_scene_x(scene, wake_up->change.time)) + 0.5;
    set_style(cr, scene, wake_up);
    draw_between_cpus(cr, scene, wake_up, x);
    draw_between_threads(cr, scene, wake_up, x);
}

static void collect_all(const TlScene *scene, GArray *wake_ups)
{
    for (guint32 thread = TL_FIRST_TASK; thread < scene->trace->threads->len; thread++)
        tl_follow_wake_ups(scene->trace, thread, scene->range, MAX_ARROW_CHANGES, wake_ups);
}

typedef struct {
    const TlScene *scene;
    guint first_row, n_rows, next;
    GArray **by_row; /* so that their order does not depend on the cores */
} Collection;

static void collect_rows(gpointer data)
{
    Collection *collection = data;
    const TlScene *scene = collection->scene;
    for (guint i; (i = tl_take_next(&collection->next)) < collection->n_rows;) {
        const TlTimelineRow *row = tl_rows_get(scene->rows, collection->first_row + i);
        collection->by_row[i] = TL_ARRAY_NEW(TlWakeUp);
        if (row->thread != scene->thread && tl_row_is_thread(row))
            tl_follow_wake_ups(scene->trace, row->thread, scene->range, MAX_ARROW_CHANGES,
                               collection->by_row[i]);
    }
}

static void collect_in_view(const TlScene *scene, GArray *wake_ups)
{
    enum { ROWS_PER_CORE = 8 };
    guint first = tl_scene_first_row(scene), count = MAX(tl_scene_end_row(scene), first) - first;
    g_autofree GArray **by_row = g_new(GArray *, count);
    tl_run_on_cores(
        count / ROWS_PER_CORE, collect_rows,
        &(Collection){.scene = scene, .first_row = first, .n_rows = count, .by_row = by_row});
    for (guint i = 0; i < count; i++) {
        g_array_append_vals(wake_ups, by_row[i]->data, by_row[i]->len);
        g_array_unref(by_row[i]);
    }
}

void tl_draw_wake_ups(cairo_t *cr, const TlScene *scene, TlLogReader *log)
{
    enum { FEW_THREADS = 500, MIN_ARROW_SPACING = 8 };
    gboolean all =
        tl_rows_have_threads(scene->rows) &&
        tl_count_events_in_view(log, scene->range, ALL_ARROWS_EVENTS) <= ALL_ARROWS_EVENTS;
    if (!all && !scene->thread)
        return;
    g_autoptr(GArray) wake_ups = TL_ARRAY_NEW(TlWakeUp);
    if (all && scene->trace->threads->len <= FEW_THREADS) {
        collect_all(scene, wake_ups);
    } else {
        if (scene->thread)
            tl_follow_wake_ups(scene->trace, scene->thread, scene->range, MAX_ARROW_CHANGES,
                               wake_ups);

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
