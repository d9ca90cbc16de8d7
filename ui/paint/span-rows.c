#include "paint/span-rows.h"

#include "paint/span-bars.h"
#include "spans/states.h"

#include <glib/gi18n.h>
#include <inttypes.h>

enum { MAX_ROWS = 32, MAX_OUTER_ROWS = 2, MAX_ENCLOSING = 6, MAX_NAME_LETTERS = 160 };
/* A row's item is its level, and above these bits the index of its set. */
enum { LEVEL_BITS = 16 };

static const TlRowClass nested_row_class, async_row_class;

/* What a row shows. */
typedef struct {
    const TlShownSpans *shown; /* NULL if the set is gone */
    guint set;
    TlSeriesTrack track;
} Place;

static guint32 owner_of(const TlTrace *trace, const TlRowClass *class, const TlTimelineRow *row)
{
    if (row->lane >= 0)
        return tl_span_owner_of_lane(trace, (guint32)row->lane);
    return class == &async_row_class
               ? tl_span_owner_of_process(trace, tl_trace_thread(trace, row->thread)->process)
               : row->thread;
}

static Place place_of(const TlTrace *trace, const TlOverlays *overlays, const TlTimelineRow *row)
{
    const GArray *sets = tl_overlays_get_spans(overlays);
    guint set = row->item >> LEVEL_BITS;
    return (Place){.shown = sets && set < sets->len ? TL_AT(sets, TlShownSpans, set) : NULL,
                   .set = set,
                   .track = {.owner = owner_of(trace, row->class, row),
                             .level = row->item & ((1 << LEVEL_BITS) - 1)}};
}

static void add_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner,
                     const TlRowClass *class, guint32 most_levels)
{
    const GArray *sets = tl_overlays_get_spans(rows->overlays);
    for (guint set = 0; sets && set < sets->len; set++) {
        const TlSpans *spans = TL_AT(sets, TlShownSpans, set)->set->found->by_owner;
        guint32 levels = tl_spans_count_levels(spans, owner_of(trace, class, owner));
        for (guint32 level = 0; level < MIN(levels, most_levels); level++)
            tl_rows_attach(rows, owner, class, set << LEVEL_BITS | level);
    }
}

void tl_add_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    add_rows(rows, trace, owner, &nested_row_class, MAX_ROWS);
}

void tl_add_outer_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    add_rows(rows, trace, owner, &nested_row_class, MAX_OUTER_ROWS);
}

void tl_add_async_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    add_rows(rows, trace, owner, &async_row_class, MAX_ROWS);
}

TlFocus tl_focus_on_span(const TlTrace *trace, guint set, TlSeriesTrack track, gint64 time)
{
    guint32 first_lane = tl_span_owner_of_lane(trace, 0);
    guint32 first_process = tl_span_owner_of_process(trace, 0);
    TlFocus focus = tl_focus_on_thread(track.owner, time);
    focus.row_class = track.owner >= first_process ? &async_row_class : &nested_row_class;
    focus.row_item = set << LEVEL_BITS | track.level;
    if (track.owner >= first_process) {
        focus.thread = tl_trace_process(trace, track.owner - first_process)->leader;
    } else if (track.owner >= first_lane) {
        focus.thread = TL_NOBODY;
        focus.lane = (gint32)(track.owner - first_lane);
    }
    return focus;
}

gboolean tl_focus_is_on_span_row(TlFocus focus)
{
    return focus.row_class == &nested_row_class || focus.row_class == &async_row_class;
}

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    Place place = place_of(scene->trace, scene->overlays, row);
    if (!place.shown)
        return (TlRowLabel){0};
    const char *usual = row->class == &async_row_class ? _("Asynchronous") : _("Spans");
    guint hidden = tl_spans_count_levels(place.shown->set->found->by_owner, place.track.owner) -
                   place.track.level - 1;
    if (place.track.level == 0)
        return (TlRowLabel){.name = g_strdup(place.shown->title ? place.shown->title : usual)};
    if (place.track.level + 1 < MAX_ROWS || hidden == 0)
        return (TlRowLabel){0};
    return (TlRowLabel){
        .name = g_strdup_printf(ngettext("%u deeper level", "%u deeper levels", hidden), hidden)};
}

static void prefetch(const TlScene *scene, const TlTimelineRow *row, TlAxis axis)
{
    Place place = place_of(scene->trace, scene->overlays, row);
    if (place.shown)
        tl_spans_sketch_prefetch(place.shown->set->found->by_owner, place.track, axis.range,
                                 tl_scene_axis(scene).count);
}

static void paint(TlBarPainter *painter)
{
    Place place = place_of(painter->scene->trace, painter->scene->overlays, painter->row);
    if (place.shown)
        tl_paint_span_bars(painter, place.shown->set, place.track);
}

/* A span that is narrower than a pixel is found from beside it. Returns its set, or NULL. */
static const TlSpanSet *find_span(const TlRowPoint *point, TlSpanInstance *span)
{
    Place place = place_of(point->trace, point->overlays, point->row);
    if (!place.shown || point->time == TL_UNKNOWN)
        return NULL;
    return tl_span_set_find_near(place.shown->set, place.track, point->time, point->reach_ns, span)
               ? place.shown->set
               : NULL;
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    TlSpanInstance span;
    if (!find_span(point, &span))
        return;
    hit->when = span.when;
    if (!tl_range_contains(span.when, point->time))
        hit->focus.time = span.when.begin;
}

/* A C++ symbol can fill the screen. */
static void add_name(TlFacts *facts, const char *title, const char *name, const char *remark)
{
    glong letters = g_utf8_strlen(name, -1);
    g_autofree char *start = g_utf8_substring(name, 0, MIN(letters, MAX_NAME_LETTERS));
    tl_facts_add(facts, title, "%s%s%s%s", start, letters > MAX_NAME_LETTERS ? "…" : "",
                 remark ? ", " : "", remark ? remark : "");
}

static void add_share(TlFacts *facts, const char *title, gint64 part, gint64 whole)
{
    if (part > 0)
        tl_facts_add(facts, title, "%s (%.0f %%)", tl_duration_text(part).text,
                     100.0 * (double)part / (double)whole);
}

static void add_states(TlFacts *facts, const TlSpanInstance *span)
{
    g_autoptr(TlStateMeter) meter = tl_state_meter_new(facts->trace);
    TlSpanStates states;
    if (!tl_state_meter_measure(meter, span, &states))
        return;
    gint64 length = tl_range_length(span->when);
    add_share(facts, _("On CPU"), states.on_cpu_ns, length);
    add_share(facts, _("Runnable"), states.runnable_ns, length);
    add_share(facts, _("Blocked"), states.blocked_ns, length);
    add_share(facts, _("Unknown"), states.unknown_ns, length);
    if (states.on_cpu_ns < length / 2)
        tl_facts_add(facts, _("Why?"), _("press Y"));
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    TlSpanInstance span;
    const TlSpanSet *set = find_span(point, &span);
    if (!set)
        return;
    gint64 length = tl_range_length(span.when);
    add_name(facts, NULL, tl_span_set_name(set, span.name), NULL);
    tl_facts_add(facts, _("Number"), _("%" PRIu64 " of %" PRIu64 ", from 0"),
                 tl_span_set_count_before(set, span.name, span.when.begin),
                 tl_span_set_count_before(set, span.name, G_MAXINT64));
    if (span.is_async && span.thread)
        tl_facts_add_actor(facts, _("Begun by"), span.thread, span.when.begin);
    tl_facts_add_instant(facts, _("Begins"), span.when.begin);
    if (span.unfinished)
        tl_facts_add(facts, _("Unfinished"), _("its end is not in the trace; it lasts at least %s"),
                     tl_duration_text(length).text);
    else
        tl_facts_add(facts, _("Lasts"), "%s", tl_duration_text(length).text);
    if (span.children_ns > 0 && !span.unfinished)
        tl_facts_add(facts, _("Self"), "%s",
                     tl_duration_text(MAX(length - span.children_ns, 0)).text);
    add_states(facts, &span);
}

static gboolean step(const TlRowPoint *point, int direction, TlFocus *focus)
{
    Place place = place_of(point->trace, point->overlays, point->row);
    TlSpan span;
    if (!place.shown || !tl_spans_step(place.shown->set->found->by_owner, place.track, point->time,
                                       direction, &span))
        return FALSE;
    *focus = tl_focus_on_span(point->trace, place.set, place.track, span.when.begin);
    return TRUE;
}

gboolean tl_focus_step_to_namesake(const TlTrace *trace, const TlOverlays *overlays, int direction,
                                   TlFocus *focus)
{
    TlTimelineRow row = tl_focus_row(*focus);
    TlRowPoint point = {.trace = trace, .overlays = overlays, .row = &row, .time = focus->time};
    TlSpanInstance span;
    const TlSpanSet *set = tl_focus_is_on_span_row(*focus) ? find_span(&point, &span) : NULL;
    if (!set || !tl_span_set_step(set, span.name, span.when.begin, direction, &span))
        return FALSE;
    *focus = tl_focus_on_span(trace, row.item >> LEVEL_BITS, tl_span_track(trace, &span),
                              span.when.begin);
    return TRUE;
}

void tl_facts_add_enclosing_spans(TlFacts *facts, const TlOverlays *overlays, TlFocus focus)
{
    const GArray *sets = tl_overlays_get_spans(overlays);
    guint count = 0;
    for (guint index = 0; sets && focus.thread && index < sets->len; index++) {
        const TlSpanSet *set = TL_AT(sets, TlShownSpans, index)->set;
        TlSeriesTrack track = {.owner = focus.thread,
                               .level = tl_spans_count_levels(set->found->by_owner, focus.thread)};
        for (TlSpanInstance span; track.level-- > 0 && count < MAX_ENCLOSING;) {
            if (!tl_span_set_find(set, track, focus.time, &span))
                continue;
            if (count == 0)
                tl_facts_add(facts, NULL, _("Spans"));
            add_name(facts, count++ ? _("Within") : _("In"), tl_span_set_name(set, span.name),
                     tl_duration_text(tl_range_length(span.when)).text);
            TL_AT(facts->list, TlFact, facts->list->len - 1)->link =
                tl_focus_on_span(facts->trace, index, track, focus.time);
        }
    }
}

#define SPAN_ROW_CLASS                                                                             \
    {                                                                                              \
        .height = TL_THREAD_ROW_HEIGHT, .takes_cursor = TRUE, .label = label,                      \
        .prefetch = prefetch, .paint_pixels = paint, .hit = hit, .describe = describe,             \
        .step = step,                                                                              \
    }

static const TlRowClass nested_row_class = SPAN_ROW_CLASS, async_row_class = SPAN_ROW_CLASS;
