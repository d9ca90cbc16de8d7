#include "paint/lock-rows.h"

#include "paint/pane.h"
#include "paint/stretches.h"
#include "paint/text.h"

#include <glib/gi18n.h>

enum { MARGIN = 2, BAR_HEIGHT = TL_THREAD_ROW_HEIGHT - 2 * MARGIN };

typedef struct {
    TlRange when;
    guint waiters;
} QueueStep;

typedef struct {
    gint64 time;
    int change;
} Edge;

static int compare_edges(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Edge *)a)->time, ((const Edge *)b)->time);
}

static void count_waiters(TlLockLane *lane)
{
    g_autoptr(GArray) edges = TL_ARRAY_NEW(Edge);
    TL_FOREACH (TlLockSpan, wait, lane->waits) {
        TL_APPEND(edges, Edge, wait->when.begin, 1);
        TL_APPEND(edges, Edge, wait->when.end, -1);
    }
    g_array_sort(edges, compare_edges);
    int waiters = 0;
    for (guint i = 0; i + 1 < edges->len; i++) {
        const Edge *edge = TL_AT(edges, Edge, i);
        waiters += edge->change;
        if (waiters <= 0 || edge[1].time == edge->time)
            continue;
        TL_APPEND(lane->queue, QueueStep, {edge->time, edge[1].time}, (guint)waiters);
        lane->longest_queue = MAX(lane->longest_queue, (guint)waiters);
    }
}

static GArray *copy_spans(const GArray *spans, guint32 lock)
{
    guint count = 0;
    const TlLockSpan *first = tl_lock_spans(spans, lock, &count);
    return g_array_append_vals(TL_ARRAY_NEW(TlLockSpan), first, count);
}

TlLockLane *tl_lock_lane_new(const TlLocks *locks, guint32 lock, TlSymbols *symbols)
{
    TlLockLane *lane = g_new(TlLockLane, 1);
    *lane = (TlLockLane){
        tl_lock_name(tl_lock(locks, lock), symbols),
        copy_spans(locks->holds, lock),
        copy_spans(locks->waits, lock),
        !tl_lock(locks, lock)->has_holds,
        TL_ARRAY_NEW(QueueStep),
    };
    count_waiters(lane);
    return lane;
}

void tl_lock_lane_free(TlLockLane *lane)
{
    g_array_unref(lane->holds);
    g_array_unref(lane->waits);
    g_array_unref(lane->queue);
    g_free(lane);
}

const TlLockSpan *tl_lock_lane_hold_at(const TlLockLane *lane, gint64 time)
{
    return tl_stretch_at(tl_stretches_of(lane->holds), time);
}

static void draw_hold(cairo_t *cr, const TlScene *scene, const TlBox *box, int top)
{
    const TlLockSpan *hold = box->first;
    TlColor color = box->count > 1 ? scene->palette->busy : tl_series_color(hold->thread);
    if (hold->inferred)
        color = tl_color_mix(color, scene->palette->background, 0.45);
    tl_fill(cr, color, 1, box->left, top + MARGIN, box->right - box->left, BAR_HEIGHT);
    tl_box_label_thread(cr, box, tl_color_contrast(color), scene->trace, hold->thread,
                        hold->inferred ? _("(inferred)") : NULL, top + TL_THREAD_ROW_HEIGHT / 2.0);
}

void tl_draw_holder_row(cairo_t *cr, const TlScene *scene, guint index)
{
    const TlLockLane *lane = scene->rows->lock->value;
    int top = tl_scene_row_top(scene, index);
    tl_pane_label(cr, scene, index, lane->name,
                  !lane->holds->len ? _("holder unknown")
                  : lane->inferred  ? _("inferred holder")
                                    : _("holder"));
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(lane->holds), scene);
    TL_FOREACH (TlBox, box, boxes)
        draw_hold(cr, scene, box, top);
}

static void draw_waiters(cairo_t *cr, const TlScene *scene, const TlLockLane *lane, guint waiters,
                         TlBox box, int top)
{
    int height = MAX((int)(BAR_HEIGHT * waiters / lane->longest_queue), 2);
    tl_fill(cr, scene->palette->states[TL_THREAD_PREEMPTED], 0.75, box.left,
            top + MARGIN + BAR_HEIGHT - height, box.right - box.left, height);
    char count[16];
    g_snprintf(count, sizeof count, "%u", waiters);
    tl_box_label(cr, &box, scene->palette->text, count, top + TL_THREAD_ROW_HEIGHT / 2.0);
}

void tl_draw_queue_row(cairo_t *cr, const TlScene *scene, guint index)
{
    const TlLockLane *lane = scene->rows->lock->value;
    int top = tl_scene_row_top(scene, index);
    g_autofree char *most = g_strdup_printf(_("queue, up to %u"), lane->longest_queue);
    tl_pane_label(cr, scene, index, lane->name, most);
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(lane->queue), scene);
    TL_FOREACH (TlBox, box, boxes) {
        /* Each pixel of a run shows the longest queue that begins in it. */
        const QueueStep *step = box->first, *end = step + box->count;
        for (int x = (int)box->left; box->count > 1 && x < box->right; x++) {
            guint waiters = MIN(step, end - 1)->waiters;
            for (; step < end && tl_scene_x(scene, step->when.begin) < x + 1; step++)
                waiters = MAX(waiters, step->waiters);
            draw_waiters(cr, scene, lane, waiters, (TlBox){NULL, 0, x, x + 1}, top);
        }
        if (box->count == 1)
            draw_waiters(cr, scene, lane, step->waiters, *box, top);
    }
}
