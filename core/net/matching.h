/* Pairs the segments that one host sent with those that another received. It does not compare the
 * hosts' times, so it works however far their clocks are apart. */
#pragma once

#include "store/log-scan.h"

/* One end of a packet's way. */
typedef struct {
    gint64 time; /* as it is shown */
    guint32 actor;
    gint32 woken_tid; /* by its arrival; 0 if none was, or that was not asked for */
    guint16 lane;
} TlPacketEnd;

typedef struct {
    TlPacketEnd sent, received;
} TlPacket;

/* Whether there are several hosts, and events of TCP segments. Reads nothing from the disk. */
gboolean tl_trace_may_have_packets(const TlTrace *trace);

/* An array of TlPacket, in no order. A segment that cannot be told from its retransmission is left
 * out. Past TL_MAX_SEGMENTS, one in @sampling is matched; otherwise that is set to 1. */
GArray *tl_packets_match(const TlTrace *trace, gboolean with_wake_ups, guint *sampling,
                         GCancellable *cancellable);

static inline guint32 tl_packet_host(const TlTrace *trace, const TlPacketEnd *end)
{
    return trace->catalog->lanes[end->lane].host;
}
