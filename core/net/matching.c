#include "net/matching.h"

#include "net/segment.h"

/* A host sees a segment once for each device that it passes, such as a bridge and then a network
 * card. If it sees it again after this long, it was sent again. */
enum { MAX_PASSAGE_NS = 2000000 };
/* A wake-up that comes later than this after a segment is not put down to it. */
enum { MAX_DELIVERY_NS = 10000000 };

typedef struct {
    guint64 key;
    TlPacketEnd end;
    guint32 host;
    guint8 direction;
} Sighting;

typedef struct {
    const TlTrace *trace;
    const guint8 *directions; /* by class */
    GArray *sightings;
    guint32 *arriving; /* by lane: one more than the index of the segment being delivered, or 0 */
    guint sampling;
} Collector;

gboolean tl_trace_may_have_packets(const TlTrace *trace)
{
    for (guint id = 0; trace->catalog->hosts->len > 1 && id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) && tl_segment_direction(tl_trace_class(trace, id)))
            return TRUE;
    return FALSE;
}

/* It goes by the key, so both hosts keep the same segments. */
static void halve_sample(Collector *collector)
{
    GArray *sightings = collector->sightings;
    collector->sampling *= 2;
    guint kept = 0;
    TL_FOREACH (Sighting, sighting, sightings)
        if (sighting->key % collector->sampling == 0)
            *TL_AT(sightings, Sighting, kept++) = *sighting;
    g_array_set_size(sightings, kept);
    memset(collector->arriving, 0, collector->trace->tracks->len * sizeof(guint32));
}

static void add_sighting(Collector *collector, const TlEvent *event, TlPayload payload)
{
    enum { MAX_SAMPLING = 1 << 20 };
    const TlTrace *trace = collector->trace;
    Sighting sighting = {.end = {.time = event->time, .actor = event->actor, .lane = event->lane},
                         .host = trace->catalog->lanes[event->lane].host,
                         .direction = collector->directions[event->class_id]};
    if (collector->sightings->len == TL_MAX_SEGMENTS && collector->sampling < MAX_SAMPLING)
        halve_sample(collector);
    gboolean kept =
        tl_segment_key(tl_trace_class(trace, event->class_id), payload, &sighting.key) &&
        sighting.key % collector->sampling == 0 && collector->sightings->len < TL_MAX_SEGMENTS;
    if (kept)
        g_array_append_val(collector->sightings, sighting);
    if (sighting.direction == TL_SEGMENT_RECEIVED)
        collector->arriving[event->lane] = kept ? collector->sightings->len : 0;
}

static gboolean collect(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Collector *collector = data;
    const TlClass *class = tl_trace_class(collector->trace, event->class_id);
    guint32 *arriving = &collector->arriving[event->lane];
    if (collector->directions[event->class_id]) {
        add_sighting(collector, event, payload);
        return TRUE;
    }
    if (*arriving && TL_ROLE_BIT(class->role) & TL_WAKE_ROLES) {
        TlPacketEnd *end = &TL_AT(collector->sightings, Sighting, *arriving - 1)->end;
        if (event->time - end->time <= MAX_DELIVERY_NS)
            end->woken_tid = (gint32)tl_slot_integer(class, TL_SLOT_TID, payload, 0);
    }
    *arriving = 0;
    return TRUE;
}

static int compare_sightings(gconstpointer first, gconstpointer second)
{
    const Sighting *a = first, *b = second;
    return TL_COMPARE(a->key, b->key) ?: TL_COMPARE(a->host, b->host);
}

/* The end of the sightings from @first on that are of its host. */
static const Sighting *end_of_host(const Sighting *first, const Sighting *end)
{
    const Sighting *next = first;
    while (next < end && next->host == first->host)
        next++;
    return next;
}

/* The one host that both began and ended by sending it; NULL if there is none, or any doubt. */
static const Sighting *find_origin(const Sighting *first, const Sighting *end)
{
    const Sighting *origin = NULL;
    for (const Sighting *next; first < end; first = next) {
        next = end_of_host(first, end);
        gboolean sends =
            first->direction == TL_SEGMENT_SENT && next[-1].direction == TL_SEGMENT_SENT;
        if (next[-1].end.time - first->end.time > MAX_PASSAGE_NS || (sends && origin))
            return NULL;
        origin = sends ? first : origin;
    }
    return origin;
}

/* These are all the sightings of one key, by host and then by time. */
static void match(const Sighting *first, const Sighting *end, GArray *packets)
{
    const Sighting *origin = find_origin(first, end);
    for (const Sighting *next; origin && first < end; first = next) {
        next = end_of_host(first, end);
        if (first->direction != TL_SEGMENT_RECEIVED)
            continue;
        TlPacket packet = {.sent = origin->end, .received = first->end};
        packet.received.woken_tid = next[-1].end.woken_tid;
        g_array_append_val(packets, packet);
    }
}

GArray *tl_packets_match(const TlTrace *trace, gboolean with_wake_ups, guint *sampling,
                         GCancellable *cancellable)
{
    /* A delivery ends with its wake-up, its softirq or its thread's time on the CPU. */
    const guint64 deliveries = TL_WAKE_ROLES | TL_ROLE_BIT(TL_ROLE_SOFTIRQ_EXIT) | TL_SWITCH_ROLES;
    g_autofree guint8 *wanted = tl_classes_of_roles(trace, with_wake_ups ? deliveries : 0);
    g_autofree guint8 *directions = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++) {
        directions[id] = tl_segment_direction(tl_trace_class(trace, id));
        wanted[id] |= directions[id];
    }
    g_autoptr(GArray) sightings = TL_ARRAY_NEW(Sighting);
    g_autofree guint32 *arriving = g_new0(guint32, trace->tracks->len + 1);
    Collector collector = {.trace = trace,
                           .directions = directions,
                           .sightings = sightings,
                           .arriving = arriving,
                           .sampling = 1};
    tl_scan(trace, TL_MAX_TIME, wanted, collect, &collector, cancellable);
    *sampling = collector.sampling;

    /* The sort is stable, so those of one host stay in order of time. */
    g_array_sort(sightings, compare_sightings);
    GArray *packets = TL_ARRAY_NEW(TlPacket);
    for (guint first = 0, end = 0; first < sightings->len; first = end) {
        const Sighting *all = TL_AT(sightings, Sighting, 0);
        while (end < sightings->len && all[end].key == all[first].key)
            end++;
        match(all + first, all + end, packets);
    }
    return packets;
}
