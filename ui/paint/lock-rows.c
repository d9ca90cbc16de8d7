#include "paint/lock-rows.h"

#include "paint/stretches.h"

#include <glib/gi18n.h>

enum { MARGIN = 2, MAX_NAMED_WAITERS = 8 };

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

static void count_waiters(TlLockOverlay *lock)
{
    g_autoptr(GArray) edges = TL_ARRAY_NEW(Edge);
    TL_FOREACH (TlLockSpan, wait, lock->waits) {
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
        TL_APPEND(lock->queue, QueueStep, {edge->time, edge[1].time}, (guint)waiters);
        lock->longest_queue = MAX(lock->longest_queue, (guint)waiters);
    }
}

static GArray *copy_spans(const GArray *spans, guint32 lock)
{
    guint count = 0;
    const TlLockSpan *first = tl_lock_spans(spans, lock, &count);
    return g_array_append_vals(TL_ARRAY_NEW(TlLockSpan), first, count);
}

static void clear_overlay(TlOverlay *overlay)
{
    TlLockOverlay *lock = (TlLockOverlay *)overlay;
    g_array_unref(lock->holds);
    g_array_unref(lock->waits);
    g_array_unref(lock->queue);
}

const TlOverlayClass tl_lock_overlay_class = {.size = sizeof(TlLockOverlay),
                                              .clear = clear_overlay};

TlOverlay *tl_lock_overlay_new(const TlLocks *locks, guint32 index, TlSymbols *symbols)
{
    TlLockOverlay *lock = tl_overlay_new(&tl_lock_overlay_class);
    lock->name = tl_lock_name(tl_lock(locks, index), symbols);
    lock->holds = copy_spans(locks->holds, index);
    lock->waits = copy_spans(locks->waits, index);
    lock->inferred = !tl_lock(locks, index)->has_holds;
    lock->queue = TL_ARRAY_NEW(QueueStep);
    count_waiters(lock);
    return &lock->overlay;
}

static const TlLockSpan *hold_at(const TlRowPoint *point)
{
    return tl_stretch_at(tl_stretches_of(tl_overlays_get_lock(point->overlays)->holds),
                         point->time);
}

/* Both rows tell who holds the lock and who waits for it. */
static void describe(const TlRowPoint *point, TlFacts *facts)
{
    const TlLockOverlay *lock = tl_overlays_get_lock(point->overlays);
    tl_facts_add(facts, NULL, "%s", lock->name);
    const TlLockSpan *hold = hold_at(point);
    if (hold) {
        tl_facts_add_actor(facts,
                           hold->inferred ? _("Holder (inferred from a futex wake)") : _("Holder"),
                           hold->thread, point->time);
        tl_facts_add(facts, _("Held for"), "%s",
                     tl_duration_text(tl_range_length(hold->when)).text);
    }
    guint waiters = 0;
    TL_FOREACH (TlLockSpan, wait, lock->waits)
        if (tl_range_contains(wait->when, point->time) && waiters++ < MAX_NAMED_WAITERS)
            tl_facts_add_actor(facts, _("Waiting"), wait->thread, point->time);
    if (waiters > MAX_NAMED_WAITERS)
        tl_facts_add(facts, _("Waiting"), _("%u more"), waiters - MAX_NAMED_WAITERS);
}

static TlRowLabel label_holders(const TlScene *scene, const TlTimelineRow *row)
{
    const TlLockOverlay *lock = tl_overlays_get_lock(scene->overlays);
    const char *remark = lock->inferred ? _("inferred holder") : _("holder");
    return (TlRowLabel){.name = g_strdup(lock->name),
                        .remark = g_strdup(lock->holds->len ? remark : _("holder unknown"))};
}

static void draw_hold(cairo_t *cr, const TlScene *scene, const TlBox *box, TlRowArea area)
{
    const TlLockSpan *hold = box->first;
    TlColor color = box->count > 1 ? scene->palette->busy : tl_series_color(hold->thread);
    if (hold->inferred)
        color = tl_color_mix(color, scene->palette->background, 0.45);
    tl_fill(cr, color, 1, box->left, area.top + MARGIN, box->right - box->left,
            area.height - 2 * MARGIN);
    tl_box_label_thread(cr, scene, box, tl_color_contrast(color), hold->thread,
                        hold->inferred ? _("(inferred)") : NULL, tl_row_middle(area));
}

static void paint_holders(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlLockOverlay *lock = tl_overlays_get_lock(scene->overlays);
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(lock->holds), scene);
    TL_FOREACH (TlBox, box, boxes)
        draw_hold(cr, scene, box, area);
}

static void hit_holder(const TlRowPoint *point, TlRowHit *hit)
{
    const TlLockSpan *hold = hold_at(point);
    if (hold)
        hit->focus.thread = hold->thread;
}

static const TlRowClass holder_row_class = {
    .height = TL_THREAD_ROW_HEIGHT,
    .label = label_holders,
    .paint = paint_holders,
    .hit = hit_holder,
    .describe = describe,
};

static TlRowLabel label_queue(const TlScene *scene, const TlTimelineRow *row)
{
    const TlLockOverlay *lock = tl_overlays_get_lock(scene->overlays);
    return (TlRowLabel){.name = g_strdup(lock->name),
                        .remark = g_strdup_printf(_("queue, up to %u"), lock->longest_queue)};
}

static void draw_waiters(cairo_t *cr, const TlScene *scene, guint waiters, TlBox box,
                         TlRowArea area)
{
    guint room = (guint)(area.height - 2 * MARGIN);
    int height =
        MAX((int)(room * waiters / tl_overlays_get_lock(scene->overlays)->longest_queue), 2);
    tl_fill(cr, scene->palette->states[TL_THREAD_PREEMPTED], 0.75, box.left,
            area.top + area.height - MARGIN - height, box.right - box.left, height);
    char count[16];
    g_snprintf(count, sizeof count, "%u", waiters);
    tl_box_label(cr, scene->font, &box, scene->palette->text, count, tl_row_middle(area));
}

static void paint_queue(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlLockOverlay *lock = tl_overlays_get_lock(scene->overlays);
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(lock->queue), scene);
    TL_FOREACH (TlBox, box, boxes) {
        /* Each pixel of a run shows the longest queue that begins in it. */
        const QueueStep *step = box->first, *end = step + box->count;
        for (int x = (int)box->left; box->count > 1 && x < box->right; x++) {
            guint waiters = MIN(step, end - 1)->waiters;
            for (; step < end && tl_scene_x(scene, step->when.begin) < x + 1; step++)
                waiters = MAX(waiters, step->waiters);
            draw_waiters(cr, scene, waiters, (TlBox){.left = x, .right = x + 1}, area);
        }
        if (box->count == 1)
            draw_waiters(cr, scene, step->waiters, *box, area);
    }
}

static const TlRowClass queue_row_class = {
    .height = TL_THREAD_ROW_HEIGHT,
    .label = label_queue,
    .paint = paint_queue,
    .describe = describe,
};

void tl_add_lock_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    if (!tl_overlays_get_lock(rows->overlays))
        return;
    tl_rows_add_standalone(rows, &holder_row_class, 0);
    tl_rows_add_standalone(rows, &queue_row_class, 0);
}
