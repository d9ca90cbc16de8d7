#include "net/clocks.h"

#include "base/text.h"
#include "net/clock-fit.h"
#include "net/matching.h"

#include <glib/gi18n.h>
#include <inttypes.h>

/* Two hosts that exchange packets. The bounds are of the later host's lead on the earlier. */
typedef struct {
    guint32 earlier, later;
    GArray *upper, *lower;
    TlClockEstimate estimate;
} Link;

static TlHostClock *clock_of(const TlTrace *trace, guint32 host)
{
    return TL_AT(trace->clocks, TlHostClock, host);
}

static const char *name_of(const TlTrace *trace, guint32 host)
{
    return tl_catalog_host(trace->catalog, host)->name;
}

static void clear_link(gpointer data)
{
    Link *link = data;
    g_array_unref(link->upper);
    g_array_unref(link->lower);
}

static Link *link_between(GArray *links, guint32 earlier, guint32 later)
{
    TL_FOREACH (Link, link, links)
        if (link->earlier == earlier && link->later == later)
            return link;
    TL_APPEND(links, Link, .earlier = earlier, .later = later, .upper = TL_ARRAY_NEW(TlClockBound),
              .lower = TL_ARRAY_NEW(TlClockBound));
    return TL_AT(links, Link, links->len - 1);
}

/* For each host, the recording that has its packets: the first of its kernel. */
static const TlRecording **list_kernel_recordings(const TlCatalog *catalog)
{
    const TlRecording **recordings = g_new0(const TlRecording *, catalog->hosts->len);
    TL_FOREACH (TlRecording, recording, catalog->recordings) {
        const TlRecording **chosen = &recordings[recording->host];
        if (!*chosen || g_str_equal((*chosen)->domain, "ust"))
            *chosen = recording;
    }
    return recordings;
}

static void add_packets(const TlTrace *trace, const GArray *packets, GArray *links)
{
    g_autofree const TlRecording **recordings = list_kernel_recordings(trace->catalog);
    TL_FOREACH (TlPacket, packet, packets) {
        guint32 from = tl_packet_host(trace, &packet->sent);
        guint32 to = tl_packet_host(trace, &packet->received);
        gint64 sent = tl_recording_own_time(recordings[from], packet->sent.time);
        gint64 received = tl_recording_own_time(recordings[to], packet->received.time);
        Link *link = link_between(links, MIN(from, to), MAX(from, to));
        if (from < to)
            TL_APPEND(link->upper, TlClockBound, .time = sent,
                      .ahead = tl_instant_add(received, -sent));
        else
            TL_APPEND(link->lower, TlClockBound, .time = received,
                      .ahead = tl_instant_add(sent, -received));
        for (guint end = 0; end < 2; end++) {
            TlHostClock *clock = clock_of(trace, end ? to : from);
            clock->matched++;
            clock->impossible += packet->received.time < packet->sent.time;
        }
    }
}

/* Ties to the first host the one that this makes least uncertain. FALSE if none is left. */
static gboolean reach_one_more(const TlTrace *trace, const GArray *links)
{
    TlHostClock best = {0};
    guint32 reached = 0;
    TL_FOREACH (Link, link, links) {
        gboolean forward = clock_of(trace, link->earlier)->estimate.is_known;
        if (!link->estimate.is_known || forward == clock_of(trace, link->later)->estimate.is_known)
            continue;
        guint32 via = forward ? link->earlier : link->later;
        TlClockEstimate estimate =
            tl_clock_chain(clock_of(trace, via)->estimate,
                           forward ? link->estimate : tl_clock_invert(link->estimate));
        if (!reached || estimate.error < best.estimate.error) {
            best = (TlHostClock){.estimate = estimate, .via = via};
            reached = forward ? link->later : link->earlier;
        }
    }
    if (reached) {
        clock_of(trace, reached)->estimate = best.estimate;
        clock_of(trace, reached)->via = best.via;
    }
    return reached != 0;
}

static void report_impossible(TlTrace *trace, gboolean is_synchronized)
{
    guint64 impossible = 0, matched = 0;
    TL_FOREACH (TlHostClock, clock, trace->clocks) {
        impossible += clock->impossible;
        matched += clock->matched;
    }
    if (!impossible)
        return;
    /* Each was counted at both ends. */
    tl_findings_add(trace->findings, TL_FINDING_IMPOSSIBLE_PACKETS,
                    is_synchronized
                        ? _("%" PRIu64 " of %" PRIu64 " packets between hosts still arrive before "
                            "they left: a clock was stepped, or does not run evenly.")
                        : _("%" PRIu64 " of %" PRIu64 " packets between hosts arrive before they "
                            "left, so the clocks differ. Synchronize the hosts (--sync)."),
                    impossible / 2, matched / 2);
    TL_AT(trace->findings, TlFinding, trace->findings->len - 1)->count = (gint64)(impossible / 2);
}

void tl_clocks_compare(TlTrace *trace, gboolean is_synchronized, GCancellable *cancellable)
{
    g_array_set_size(trace->clocks, trace->catalog->hosts->len);
    if (trace->clocks->len == 0)
        return;
    g_autoptr(GArray) links = TL_ARRAY_NEW(Link);
    g_array_set_clear_func(links, clear_link);
    guint sampling = 1;
    if (tl_trace_may_have_packets(trace)) {
        g_autoptr(GArray) packets = tl_packets_match(trace, FALSE, &sampling, cancellable);
        add_packets(trace, packets, links);
    }
    TL_FOREACH (Link, link, links)
        if (link->upper->len && link->lower->len)
            link->estimate = tl_clock_fit(link->upper, link->lower);
    clock_of(trace, 0)->estimate.is_known = TRUE;
    while (reach_one_more(trace, links))
        continue;

    report_impossible(trace, is_synchronized);
    for (guint32 host = 0; is_synchronized && host < trace->clocks->len; host++) {
        clock_of(trace, host)->is_synchronized = clock_of(trace, host)->estimate.is_known;
        if (!clock_of(trace, host)->is_synchronized)
            tl_findings_add(trace->findings, TL_FINDING_NOT_SYNCHRONIZED,
                            _("“%s” is not synchronized: it has no packets in common with “%s”, "
                              "in both directions."),
                            name_of(trace, host), name_of(trace, 0));
    }
    if (sampling > 1)
        tl_findings_add(trace->findings, TL_FINDING_SKIPPED,
                        _("There are too many packets to match them all; one in %u was."),
                        sampling);
}

gboolean tl_clocks_agree(const TlTrace *trace, guint32 host, guint32 other)
{
    if (MAX(host, other) >= trace->clocks->len)
        return FALSE;
    const TlHostClock *a = clock_of(trace, host), *b = clock_of(trace, other);
    return (a->is_synchronized && b->is_synchronized) || !a->impossible || !b->impossible;
}
