/* Turns the packets of one stream into notices of where it begins, ends and has gaps. Both CTF
 * readers use it, so that they agree. */
#pragma once

#include "base/notice.h"
#include "base/time.h"

typedef struct {
    guint channel, lane;
    gboolean begun;
    gint64 packet_begin, known_until;
    const char *damage; /* not yet reported */
} TlCtfContinuity;

typedef struct {
    gint64 begin, end;
    gint64 lost_packets; /* just before it */
    gint64 lost_events;  /* since the end of the packet before; TL_UNKNOWN is some */
} TlCtfPacketGaps;

void tl_ctf_packet_begins(TlCtfContinuity *stream, TlBatch *batch, const TlCtfPacketGaps *packet);
void tl_ctf_packet_ends(TlCtfContinuity *stream, TlBatch *batch, const TlCtfPacketGaps *packet);
/* Events are missing from the batch's last up to the next packet. @message is interned. */
void tl_ctf_stream_damaged(TlCtfContinuity *stream, const TlBatch *batch, const char *message);
void tl_ctf_stream_ends(TlCtfContinuity *stream, TlBatch *batch);
