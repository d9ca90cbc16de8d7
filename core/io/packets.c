#include "io/packets.h"

#include "net/clocks.h"
#include "net/matching.h"
#include "query/follow.h"

#include <glib/gi18n.h>

/* The lives of each id, so that a wake-up's id leads to its thread. */
typedef struct {
    const TlTrace *trace;
    GHashTable **latest; /* for each host, by id */
    guint32 *earlier;    /* by thread */
} Lives;

static Lives list_lives(const TlTrace *trace)
{
    Lives lives = {.trace = trace,
                   .latest = g_new(GHashTable *, trace->catalog->hosts->len),
                   .earlier = g_new0(guint32, trace->threads->len)};
    for (guint host = 0; host < trace->catalog->hosts->len; host++)
        lives.latest[host] = g_hash_table_new(NULL, NULL);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        gpointer id = GINT_TO_POINTER(thread->tid);
        lives.earlier[i] = GPOINTER_TO_UINT(g_hash_table_lookup(lives.latest[thread->host], id));
        g_hash_table_insert(lives.latest[thread->host], id, GUINT_TO_POINTER(i));
    }
    return lives;
}

static void clear_lives(Lives *lives)
{
    for (guint host = 0; host < lives->trace->catalog->hosts->len; host++)
        g_hash_table_unref(lives->latest[host]);
    g_free(lives->latest);
    g_free(lives->earlier);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lives, clear_lives)

static guint32 woken_by(const Lives *lives, const TlPacketEnd *arrival)
{
    guint32 thread = GPOINTER_TO_UINT(g_hash_table_lookup(
        lives->latest[tl_packet_host(lives->trace, arrival)], GINT_TO_POINTER(arrival->woken_tid)));
    while (thread && tl_trace_thread(lives->trace, thread)->earliest > arrival->time)
        thread = lives->earlier[thread];
    return thread;
}

/* An interrupt sends acknowledgements and retransmissions, whichever thread it finds running. */
static guint32 sender_of(const TlTrace *trace, const TlPacketEnd *departure)
{
    guint32 thread = tl_trace_actor(trace, departure->actor)->thread;
    TlStateSpan state;
    return thread >= TL_FIRST_TASK && tl_follow_thread_at(trace, thread, departure->time, &state) &&
                   state.change.state != TL_THREAD_INTERRUPTED
               ? thread
               : TL_NOBODY;
}

static int compare_departures(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlPacket *)a)->sent.time, ((const TlPacket *)b)->sent.time);
}

static gboolean build_packets(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    guint sampling;
    g_autoptr(GArray) packets = tl_packets_match(trace, TRUE, &sampling, build->cancellable);
    g_array_sort(packets, compare_departures);
    g_auto(Lives) lives = list_lives(trace);
    TlSpanWriter *writer = tl_results_add_spans(build->results, "ways");
    TL_FOREACH (TlPacket, packet, packets) {
        if (packet->received.time < packet->sent.time ||
            !tl_clocks_agree(trace, tl_packet_host(trace, &packet->sent),
                             tl_packet_host(trace, &packet->received)))
            continue;
        TlSpan span = {.when = {packet->sent.time, packet->received.time},
                       .thread = sender_of(trace, &packet->sent),
                       .detail = woken_by(&lives, &packet->received),
                       .subject = packet->sent.lane,
                       .extra = packet->received.lane};
        tl_span_writer_add_overlapping(writer, TL_NOBODY, &span);
        if (span.thread)
            tl_span_writer_add_overlapping(writer, span.thread, &span);
        if (span.detail)
            tl_span_writer_add_overlapping(writer, span.detail, &span);
    }
    return TRUE;
}

static gboolean open_packets(TlAnalysis *analysis, const TlTrace *trace)
{
    ((TlPackets *)analysis)->ways = tl_results_spans_within(analysis->results, "ways",
                                                            (TlSpanLimits){
                                                                .subject = trace->tracks->len,
                                                                .thread = trace->threads->len,
                                                                .detail = trace->threads->len,
                                                            });
    return TRUE;
}

gboolean tl_trace_has_packets(const TlTrace *trace)
{
    TL_FOREACH (TlHostClock, clock, trace->clocks)
        if (clock->matched)
            return TRUE;
    return FALSE;
}

TlPackets *tl_packets_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "packets",
        .title = N_("Matching the packets"),
        .size = sizeof(TlPackets),
        .build = build_packets,
        .open = open_packets,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}

typedef struct {
    guint32 thread;
    TlRange sleep;
    gboolean found;
    TlSpan last;
} Search;

static gboolean keep_last(const TlSpan *packet, gpointer data)
{
    Search *search = data;
    gint64 arrival = packet->when.end;
    if (packet->detail == search->thread && arrival >= search->sleep.begin &&
        arrival <= search->sleep.end && (!search->found || arrival > search->last.when.end)) {
        search->last = *packet;
        search->found = TRUE;
    }
    return TRUE;
}

gboolean tl_packets_find_waker(const TlPackets *packets, guint32 thread, TlRange sleep,
                               TlSpan *packet)
{
    Search search = {.thread = thread, .sleep = sleep};
    tl_spans_visit_owner(packets->ways, thread, (TlRange){sleep.begin - 1, sleep.end + 1},
                         keep_last, &search);
    *packet = search.last;
    return search.found;
}
