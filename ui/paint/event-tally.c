#include "paint/event-tally.h"

#include "base/parallel.h"
#include "spans/record.h"
#include "store/log.h"

/* With many threads there are fewer slices, which bounds the memory and the time of a frame. */
enum { MOST_SLICES = 2048, FEWEST_SLICES = 128, MOST_ENTRIES = 1 << 19 };

typedef struct {
    const TlTrace *trace;
    GCancellable *cancellable;
    TlEventTally *tally;
    const guint8 *types; /* by class */
    guint n_owners, next_slice;
} Counting;

/* @place holds the index of the owner's entry plus 1, or 0. */
static void count_event(GArray *entries, guint32 *place, guint32 thread, gint32 lane, guint type)
{
    if (!*place) {
        TL_APPEND(entries, TlTallyEntry, .thread = thread, .lane = lane);
        *place = entries->len;
    }
    TL_AT(entries, TlTallyEntry, *place - 1)->events[type]++;
}

static void count_slice(const Counting *counting, TlLogReader *reader, guint index)
{
    const TlTrace *trace = counting->trace;
    guint32 first = index * counting->tally->blocks_per_slice;
    guint32 end = MIN(first + counting->tally->blocks_per_slice, trace->blocks->len);
    g_autofree guint32 *places = g_new0(guint32, counting->n_owners);
    GArray *entries = TL_ARRAY_NEW(TlTallyEntry);
    counting->tally->slices[index] = (TlTallySlice){
        .when = {tl_log_block(trace, first)->first_time, tl_log_block(trace, end - 1)->last_time},
        .entries = entries};
    for (guint32 block = first; block < end; block++) {
        const TlBatch *batch = tl_log_read_block(reader, block);
        for (const TlEvent *event = batch->events; event < batch->events + batch->n_events;
             event++) {
            guint type = event->class_id < trace->n_classes ? counting->types[event->class_id]
                                                            : TL_OTHER_TYPES;
            guint32 thread = tl_trace_actor(trace, event->actor)->thread;
            count_event(entries, &places[thread], thread, -1, type);
            if (event->lane < trace->tracks->len)
                count_event(entries, &places[tl_span_owner_of_lane(trace, event->lane)], TL_NOBODY,
                            event->lane, type);
        }
    }
}

static void count_slices(gpointer data)
{
    Counting *counting = data;
    g_auto(TlLogReader) reader = {.trace = counting->trace, .omits_payloads = TRUE};
    for (guint next; (next = tl_take_next(&counting->next_slice)) < counting->tally->n_slices &&
                     !g_cancellable_is_cancelled(counting->cancellable);)
        count_slice(counting, &reader, next);
}

TlEventTally *tl_event_tally_new(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    guint n_owners = tl_span_owner_of_lane(trace, trace->tracks->len);
    guint most_slices = CLAMP(MOST_ENTRIES / n_owners, FEWEST_SLICES, MOST_SLICES);
    guint blocks_per_slice = trace->blocks->len / most_slices + 1;
    TlEventTally *tally = g_new(TlEventTally, 1);
    tally->types = tl_event_types_of(trace);
    tally->blocks_per_slice = blocks_per_slice;
    tally->n_slices = (trace->blocks->len + blocks_per_slice - 1) / blocks_per_slice;
    tally->slices = g_new0(TlTallySlice, tally->n_slices);
    g_autofree guint8 *types = tl_event_types_by_class(&tally->types, trace);
    tl_run_on_cores(tally->n_slices, count_slices,
                    &(Counting){.trace = trace,
                                .cancellable = cancellable,
                                .tally = tally,
                                .types = types,
                                .n_owners = n_owners});
    if (g_cancellable_set_error_if_cancelled(cancellable, error) || !tl_trace_check(trace, error))
        g_clear_pointer(&tally, tl_event_tally_free);
    return tally;
}

void tl_event_tally_free(TlEventTally *tally)
{
    for (guint i = 0; i < tally->n_slices; i++)
        g_clear_pointer(&tally->slices[i].entries, g_array_unref);
    g_free(tally->slices);
    g_free(tally);
}
