#include "paint/counter-rows.h"

#include "paint/counter-graph.h"

#include <glib/gi18n.h>
#include <math.h>

enum { GRAPH_HEIGHT = 36, IDLE_STATE_HEIGHT = 14 };

static const TlRowClass graph_row_class, idle_row_class;

static const TlRowClass *class_of(const TlCounterInfo *counter)
{
    return counter->subject.kind == TL_COUNTER_IDLE_STATE ? &idle_row_class : &graph_row_class;
}

void tl_add_counter_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    TlCounterPlace place = {.lane = owner ? owner->lane : -1};
    if (owner && owner->lane < 0)
        place.process = tl_trace_thread(trace, owner->thread)->process;
    g_autoptr(GPtrArray) counters = tl_overlays_list_counters(rows->overlays, place);
    for (guint i = 0; i < counters->len; i++) {
        const TlCounterInfo *counter = counters->pdata[i];
        if (owner)
            tl_rows_attach(rows, owner, class_of(counter), counter->id);
        else
            tl_rows_add_standalone(rows, class_of(counter), counter->id);
    }
}

TlFocus tl_focus_on_counter(const TlTrace *trace, const TlCounterInfo *counter, gint64 time)
{
    TlCounterPlace place = tl_counter_place(counter);
    TlFocus focus = tl_focus_on_thread(tl_trace_process(trace, place.process)->leader, time);
    focus.lane = place.lane;
    focus.row_class = class_of(counter);
    focus.row_item = counter->id;
    return focus;
}

gboolean tl_focus_is_on_counter(TlFocus focus)
{
    return focus.row_class == &graph_row_class || focus.row_class == &idle_row_class;
}

/* Whose counter it is; NULL if it is the only host's. */
static char *subject_text(const TlTrace *trace, TlCounterSubject subject)
{
    if (subject.cpu >= 0)
        return g_strdup_printf(_("CPU %d"), subject.cpu);
    if (subject.process)
        return g_strdup_printf(
            "%s %d", tl_thread_label(trace, tl_trace_process(trace, subject.process)->leader),
            subject.pid);
    if (subject.pid >= 0)
        return g_strdup_printf(_("process %d"), subject.pid);
    GArray *hosts = trace->catalog->hosts;
    return hosts->len > 1 ? g_strdup(TL_AT(hosts, TlHost, subject.host)->name) : NULL;
}

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    const TlCounterInfo *counter = tl_overlays_find_counter(scene->overlays, row->item);
    return (TlRowLabel){.name = g_strdup(tl_counter_title(counter)),
                        .remark = row->rank == TL_RANK_STANDALONE
                                      ? subject_text(scene->trace, counter->subject)
                                      : NULL};
}

static void prefetch(const TlScene *scene, const TlTimelineRow *row, TlAxis axis)
{
    const TlCounterInfo *counter = tl_overlays_find_counter(scene->overlays, row->item);
    tl_counters_sketch_prefetch(counter->values, counter->owner, axis.range,
                                tl_scene_axis(scene).count);
}

static void paint(TlBarPainter *painter)
{
    tl_paint_counter(painter,
                     tl_overlays_find_counter(painter->scene->overlays, painter->row->item));
}

/* From the sample that holds at @time to the next. FALSE before the first. */
static gboolean find_sample(const TlTrace *trace, const TlCounterInfo *counter, gint64 time,
                            TlRange *when)
{
    TlCounterPoint last, next;
    if (!counter || time == TL_UNKNOWN ||
        !tl_counters_step(counter->values, counter->owner, time + 1, -1, &last))
        return FALSE;
    gboolean has_next = tl_counters_step(counter->values, counter->owner, time, 1, &next);
    *when = (TlRange){.begin = last.time, .end = has_next ? next.time : trace->end};
    return TRUE;
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    find_sample(point->trace, tl_overlays_find_counter(point->overlays, point->row->item),
                point->time, &hit->when);
}

static void add_value(TlFacts *facts, const char *title, const TlCounterInfo *counter, double value)
{
    g_autofree char *text = tl_counter_value_text(counter, value);
    tl_facts_add(facts, title, "%s", text);
}

/* A pixel can hold many samples, of which the one at its instant may be the least telling. */
static void add_nearby_bounds(TlFacts *facts, const TlCounterInfo *counter, const TlRowPoint *point)
{
    TlCounterBounds near;
    tl_counters_columns(counter->values, counter->owner,
                        (TlRange){point->time - point->reach_ns, point->time + point->reach_ns + 1},
                        1, &near);
    if (near.min < near.max) {
        add_value(facts, _("Least nearby"), counter, near.min);
        add_value(facts, _("Most nearby"), counter, near.max);
    }
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    const TlCounterInfo *counter = tl_overlays_find_counter(point->overlays, point->row->item);
    if (!counter)
        return;
    tl_facts_add(facts, NULL, "%s", tl_counter_title(counter));
    g_autofree char *subject = subject_text(point->trace, counter->subject);
    if (subject)
        tl_facts_add(facts, _("Of"), "%s", subject);
    if (point->time == TL_UNKNOWN)
        return;
    add_value(facts, _("Value"), counter,
              tl_counters_value_at(counter->values, counter->owner, point->time));
    TlRange when;
    if (find_sample(point->trace, counter, point->time, &when)) {
        tl_facts_add_instant(facts, _("Since"), when.begin);
        tl_facts_add(facts, _("Lasts"), "%s", tl_duration_text(tl_range_length(when)).text);
    }
    if (point->reach_ns > 0)
        add_nearby_bounds(facts, counter, point);
}

static gboolean step(const TlRowPoint *point, int direction, TlFocus *focus)
{
    const TlCounterInfo *counter = tl_overlays_find_counter(point->overlays, point->row->item);
    TlCounterPoint next;
    if (!tl_counters_step(counter->values, counter->owner, point->time, direction, &next))
        return FALSE;
    TlRowPoint there = *point;
    there.time = next.time;
    *focus = tl_row_hit(&there).focus;
    return TRUE;
}

static gboolean stands_alone(const TlOverlays *overlays, guint32 item)
{
    return tl_overlays_find_counter(overlays, item) != NULL;
}

#define COUNTER_ROW_CLASS(row_height)                                                              \
    {                                                                                              \
        .height = (row_height), .takes_cursor = TRUE, .label = label, .prefetch = prefetch,        \
        .paint_pixels = paint, .hit = hit, .describe = describe, .step = step,                     \
        .stands_alone = stands_alone,                                                              \
    }

static const TlRowClass graph_row_class = COUNTER_ROW_CLASS(GRAPH_HEIGHT),
                        idle_row_class = COUNTER_ROW_CLASS(IDLE_STATE_HEIGHT);
