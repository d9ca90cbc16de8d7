#include "paint/tick-probe.h"

#include "paint/event-grid.h"

#include <glib/gi18n.h>

/* Over states, the middle of a row is left for choosing the state. */
#define TICK_DEPTH 0.3

TlTickProbe tl_tick_probe_at(const TlRowPoint *point, TlAxis axis, double depth)
{
    if (point->row->rank != TL_RANK_MAIN || point->time == TL_UNKNOWN)
        return (TlTickProbe){0};
    gboolean has_states = tl_trace_has_states(point->trace);
    return (TlTickProbe){.thread = point->row->thread,
                         .lane = point->row->lane,
                         .time = point->time,
                         .reach_ns = point->reach_ns,
                         .axis = axis,
                         .kinds = (!has_states || depth < TICK_DEPTH ? TL_TICK_HIT : 0) |
                                  (!has_states || depth >= 1 - TICK_DEPTH ? TL_TICK_EVENT : 0)};
}

gboolean tl_tick_probes_are_equal(const TlTickProbe *a, const TlTickProbe *b)
{
    return a->kinds == b->kinds && a->thread == b->thread && a->lane == b->lane &&
           a->time == b->time && a->reach_ns == b->reach_ns;
}

static gboolean is_on_row(const TlTickProbe *probe, const TlTrace *trace, const TlEvent *event)
{
    return probe->lane >= 0 ? event->lane == probe->lane
                            : tl_trace_actor(trace, event->actor)->thread == probe->thread;
}

/* Of all events, or only of @hits. */
static guint64 find_nearest(const TlTickProbe *probe, TlLogReader *log, const TlHits *hits,
                            GCancellable *cancellable)
{
    const TlTrace *trace = log->trace;
    guint64 nearest = TL_NO_EVENT;
    gint64 distance = probe->reach_ns + 1;
    for (guint32 index = tl_log_block_at_time(trace, probe->time - probe->reach_ns);
         index < trace->blocks->len && !g_cancellable_is_cancelled(cancellable); index++) {
        const TlLogBlock *block = tl_log_block(trace, index);
        if (block->first_time >= probe->time + distance)
            break;
        const guint64 *block_hits = hits ? tl_hits_of_block(hits, index) : NULL;
        if (hits && !block_hits)
            continue;
        const TlBatch *batch = tl_log_read_block(log, index);
        for (guint32 i = tl_batch_find(batch, probe->time - distance + 1);
             i < batch->n_events && batch->events[i].time < probe->time + distance; i++) {
            const TlEvent *event = &batch->events[i];
            if (ABS(event->time - probe->time) < distance && is_on_row(probe, trace, event) &&
                (!hits || tl_block_hits_contain(block_hits, i))) {
                distance = ABS(event->time - probe->time);
                nearest = block->first_event + i;
            }
        }
    }
    return nearest;
}

guint64 tl_tick_probe_find(const TlTickProbe *probe, const TlTrace *trace, const TlHits *hits,
                           GCancellable *cancellable)
{
    g_auto(TlLogReader) log = {.trace = trace, .omits_payloads = TRUE};
    guint64 found = TL_NO_EVENT;
    if (hits && probe->kinds & TL_TICK_HIT)
        found = find_nearest(probe, &log, hits, cancellable);
    if (found == TL_NO_EVENT && probe->kinds & TL_TICK_EVENT &&
        tl_shows_all_events(&log, probe->axis))
        found = find_nearest(probe, &log, NULL, cancellable);
    return found;
}

void tl_facts_add_tick(TlFacts *facts, guint64 position)
{
    enum { MAX_FIELDS = 6, MAX_CHARACTERS = 48 };
    g_auto(TlLogReader) log = {.trace = facts->trace};
    const TlEvent *event = tl_log_event(&log, position);
    if (!event)
        return;
    const TlClass *class = tl_trace_class(facts->trace, event->class_id);
    tl_facts_add(facts, NULL, "%s", class->name);
    tl_facts_add_instant(facts, _("Time"), event->time);
    guint32 thread = tl_trace_actor(facts->trace, event->actor)->thread;
    if (thread >= TL_FIRST_TASK)
        tl_facts_add_actor(facts, _("Thread"), thread, event->time);
    TlPayload rest = tl_batch_payload(&log.batch, event);
    for (guint i = 0, shown = 0; i < class->n_fields && shown < MAX_FIELDS; i++) {
        const TlField *field = &class->fields[i];
        TlPayload bytes = tl_field_take(field, &rest);
        if (field->context)
            continue;
        g_autoptr(GString) value = g_string_new(NULL);
        tl_append_field_value(value, field, bytes);
        gboolean is_long = g_utf8_strlen(value->str, -1) > MAX_CHARACTERS;
        if (is_long)
            *g_utf8_offset_to_pointer(value->str, MAX_CHARACTERS) = '\0';
        tl_facts_add(facts, field->name, "%s%s", value->str, is_long ? "…" : "");
        shown++;
    }
}
