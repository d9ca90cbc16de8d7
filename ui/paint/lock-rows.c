#include "paint/lock-rows.h"

#include "paint/stretches.h"

#include <glib/gi18n.h>
#include <math.h>

enum { MARGIN = 2, MAX_NAMED_WAITERS = 8 };

static void clear_overlay(TlOverlay *overlay)
{
    tl_analysis_unref(((TlLockOverlay *)overlay)->locks);
}

const TlOverlayClass tl_lock_overlay_class = {.size = sizeof(TlLockOverlay),
                                              .clear = clear_overlay};

TlOverlay *tl_lock_overlay_new(const TlLocks *locks, const TlLockChoice *choice, TlSymbols *symbols)
{
    for (guint i = 0; i < choice->count; i++)
        if (choice->indexes[i] >= locks->locks->len)
            return NULL;
    TlLockOverlay *self = tl_overlay_new(&tl_lock_overlay_class);
    self->locks = tl_analysis_ref(locks);
    self->n_shown = choice->count;
    for (guint i = 0; i < choice->count; i++)
        self->shown[i] =
            (TlShownLock){.name = tl_lock_name(tl_lock(locks, choice->indexes[i]), symbols),
                          .locks = self->locks,
                          .index = choice->indexes[i]};
    return &self->overlay;
}

static const TlShownLock *lock_of(const TlOverlays *overlays, const TlTimelineRow *row)
{
    return &tl_overlays_get_lock(overlays)->shown[row->item];
}

static gboolean find_hold(const TlRowPoint *point, TlSpan *hold)
{
    const TlShownLock *lock = lock_of(point->overlays, point->row);
    const TlSpans *holds = tl_locks_holds(lock->locks, lock->index);
    return holds && tl_spans_find(holds, (TlSeriesTrack){.owner = lock->index}, point->time, hold);
}

/* Both rows tell who holds the lock and who waits for it. */
static void describe(const TlRowPoint *point, TlFacts *facts)
{
    const TlShownLock *lock = lock_of(point->overlays, point->row);
    tl_facts_add(facts, NULL, "%s", lock->name);
    TlSpan hold;
    if (find_hold(point, &hold)) {
        tl_facts_add_actor(facts,
                           hold.flags & TL_LOCK_INFERRED ? _("Holder (inferred from a futex wake)")
                                                         : _("Holder"),
                           hold.thread, point->time);
        tl_facts_add(facts, _("Held for"), "%s", tl_duration_text(tl_range_length(hold.when)).text);
    }
    guint waiters = 0;
    g_autoptr(GArray) waits =
        tl_spans_collect(lock->locks->waits.by_lock, lock->index,
                         (TlRange){.begin = point->time, .end = point->time + 1});
    TL_FOREACH (TlSpan, wait, waits)
        if (tl_range_contains(wait->when, point->time) && waiters++ < MAX_NAMED_WAITERS)
            tl_facts_add_actor(facts, _("Waiting"), wait->thread, point->time);
    if (waiters > MAX_NAMED_WAITERS)
        tl_facts_add(facts, _("Waiting"), _("%u more"), waiters - MAX_NAMED_WAITERS);
}

static TlRowLabel label_holders(const TlScene *scene, const TlTimelineRow *row)
{
    const TlShownLock *lock = lock_of(scene->overlays, row);
    const TlSpans *holds = tl_locks_holds(lock->locks, lock->index);
    const char *remark = _("holder unknown");
    if (holds && tl_spans_count_levels(holds, lock->index) > 0)
        remark = tl_lock(lock->locks, lock->index)->has_holds ? _("holder") : _("inferred holder");
    return (TlRowLabel){.name = g_strdup(lock->name), .remark = g_strdup(remark)};
}

static void draw_hold(cairo_t *cr, const TlScene *scene, const TlBox *box, gboolean inferred,
                      TlRowArea area)
{
    const TlSpan *hold = &((const TlSpanSummary *)box->first)->span;
    TlColor color = box->count > 1 ? scene->palette->busy : tl_series_color(hold->thread);
    if (inferred)
        color = tl_color_mix(color, scene->palette->background, 0.3);
    tl_fill(cr, color, 1, box->left, area.top + MARGIN, box->right - box->left,
            area.height - 2 * MARGIN);
    tl_box_label_thread(cr, scene, box, tl_color_contrast(color), hold->thread,
                        inferred ? _("(inferred)") : NULL, tl_row_middle(area));
}

static void paint_holders(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlShownLock *lock = lock_of(scene->overlays, area.row);
    const TlSpans *holds = tl_locks_holds(lock->locks, lock->index);
    if (!holds)
        return;
    g_autoptr(GArray) summaries = TL_ARRAY_NEW(TlSpanSummary);
    g_autoptr(GArray) boxes =
        tl_spans_in_view(holds, (TlSeriesTrack){.owner = lock->index}, scene, summaries);
    TL_FOREACH (TlBox, box, boxes)
        draw_hold(cr, scene, box, !tl_lock(lock->locks, lock->index)->has_holds, area);
}

static void hit_holder(const TlRowPoint *point, TlRowHit *hit)
{
    TlSpan hold;
    if (find_hold(point, &hold))
        hit->focus.thread = hold.thread;
}

static const TlRowClass holder_row_class = {
    .height = TL_THREAD_ROW_HEIGHT,
    .label = label_holders,
    .paint = paint_holders,
    .hit = hit_holder,
    .describe = describe,
};

/* A counter is NAN before its first value, when nobody has waited yet. */
static guint count_of(double waiters)
{
    return (guint)fmin(fmax(waiters, 0), G_MAXINT);
}

static guint longest_queue(const TlShownLock *lock)
{
    return count_of(tl_counters_bounds(lock->locks->queues, lock->index).max);
}

static TlRowLabel label_queue(const TlScene *scene, const TlTimelineRow *row)
{
    const TlShownLock *lock = lock_of(scene->overlays, row);
    return (TlRowLabel){.name = g_strdup(lock->name),
                        .remark = g_strdup_printf(_("queue, up to %u"), longest_queue(lock))};
}

/* TL_NOBODY unless one thread waits for all of @box, but for its outermost pixels. */
static guint32 lone_waiter(const TlScene *scene, const TlShownLock *lock, TlBox box)
{
    TlAxis axis = tl_scene_axis(scene);
    int gutter = tl_gutter_width(scene->font);
    g_autoptr(GArray) waits =
        tl_spans_collect(lock->locks->waits.by_lock, lock->index,
                         (TlRange){tl_axis_time(axis, box.left - gutter + 1),
                                   tl_axis_time(axis, box.right - gutter - 1)});
    return waits->len == 1 ? TL_AT(waits, TlSpan, 0)->thread : TL_NOBODY;
}

static void draw_waiters(cairo_t *cr, const TlScene *scene, guint waiters, guint longest, TlBox box,
                         TlRowArea area)
{
    guint room = (guint)(area.height - 2 * MARGIN);
    int height = MAX((int)(room * waiters / MAX(longest, waiters)), 2);
    tl_fill(cr, scene->palette->states[TL_THREAD_PREEMPTED], 0.75, box.left,
            area.top + area.height - MARGIN - height, box.right - box.left, height);
    if (box.right - box.left <= 2 * area.height)
        return;
    guint32 waiter =
        waiters == 1 ? lone_waiter(scene, lock_of(scene->overlays, area.row), box) : TL_NOBODY;
    if (waiter) {
        tl_box_label_thread(cr, scene, &box, scene->palette->text, waiter, _("waits"),
                            tl_row_middle(area));
        return;
    }
    char count[64];
    g_snprintf(count, sizeof count, ngettext("%u waiter", "%u waiters", waiters), waiters);
    if (box.right - box.left > tl_text_width(scene->font, count) + 6)
        tl_box_label(cr, scene->font, &box, scene->palette->text, count, tl_row_middle(area));
}

/* Each pixel shows the longest queue in it. A stretch of one length says what that is. */
static void paint_queue(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlShownLock *lock = lock_of(scene->overlays, area.row);
    guint width = tl_scene_axis(scene).count, longest = longest_queue(lock);
    int gutter = tl_gutter_width(scene->font);
    g_autofree TlCounterBounds *pixels = g_new(TlCounterBounds, width);
    tl_counters_columns(lock->locks->queues, lock->index, scene->range, width, pixels);
    for (guint left = 0, right = 0; left < width; left = right) {
        guint waiters = count_of(pixels[left].max);
        right = left + 1;
        while (right < width && count_of(pixels[right].max) == waiters &&
               count_of(pixels[right].min) == waiters)
            right++;
        if (waiters > 0)
            draw_waiters(cr, scene, waiters, longest,
                         (TlBox){.count = 1, .left = gutter + left, .right = gutter + right}, area);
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
    const TlLockOverlay *locks = tl_overlays_get_lock(rows->overlays);
    for (guint i = 0; locks && i < locks->n_shown; i++) {
        tl_rows_add_standalone(rows, &holder_row_class, i);
        tl_rows_add_standalone(rows, &queue_row_class, i);
    }
}
