#include "reader/ctf/continuity.h"

#include "reader/source.h"

static void notify(TlCtfContinuity *stream, TlBatch *batch, TlNoticeKind kind, TlRange when,
                   gint64 count)
{
    const char *message = kind == TL_NOTICE_DAMAGE ? g_steal_pointer(&stream->damage) : NULL;
    tl_batch_add_notice(batch, when.begin, stream->lane,
                        (TlNotice){.end = when.end,
                                   .count = count,
                                   .message = message,
                                   .channel = stream->channel,
                                   .kind = kind});
}

static gint64 last_time(const TlCtfContinuity *stream, const TlBatch *batch)
{
    return batch->n_events ? MAX(batch->events[batch->n_events - 1].time, stream->packet_begin)
                           : stream->packet_begin;
}

void tl_ctf_packet_begins(TlCtfContinuity *stream, TlBatch *batch, const TlCtfPacketGaps *packet)
{
    TlRange gap = {stream->begun ? stream->known_until : packet->begin, packet->begin};
    if (!stream->begun)
        notify(stream, batch, TL_NOTICE_BEGIN, gap, 0);
    if (stream->damage)
        notify(stream, batch, TL_NOTICE_DAMAGE, gap, TL_UNKNOWN);
    else if (packet->lost_packets)
        notify(stream, batch, TL_NOTICE_LOST_PACKETS, gap, packet->lost_packets);
    else if (packet->lost_events && gap.end > gap.begin)
        notify(stream, batch, TL_NOTICE_LOST_EVENTS, gap, 0);
    stream->begun = TRUE;
    stream->packet_begin = stream->known_until = packet->begin;
}

/* A tracer discards when its packet is full and the next is not free, and closes the packet once
 * it can go on. So the loss lies at the packet's end, not all over it. It begins a few events
 * early, since small events still fit after a large one did not. */
void tl_ctf_packet_ends(TlCtfContinuity *stream, TlBatch *batch, const TlCtfPacketGaps *packet)
{
    gint64 last = last_time(stream, batch), end = MAX(packet->end, last);
    stream->known_until = stream->damage ? last : end;
    if (!packet->lost_events)
        return;
    guint32 count = batch->n_events, at = count;
    while (at > 0 && count - at < TL_SOURCE_LOOKBACK &&
           batch->events[at - 1].class_id != TL_CLASS_NOTICE &&
           batch->events[at - 1].time >= stream->packet_begin)
        at--;
    notify(stream, batch, TL_NOTICE_LOST_EVENTS,
           (TlRange){at < count ? batch->events[at].time : stream->packet_begin, end},
           packet->lost_events);
    TlEvent notice = batch->events[count];
    memmove(&batch->events[at + 1], &batch->events[at], (count - at) * sizeof notice);
    batch->events[at] = notice;
}

void tl_ctf_stream_damaged(TlCtfContinuity *stream, const TlBatch *batch, const char *message)
{
    if (!stream->damage)
        stream->damage = message;
    stream->known_until = MAX(stream->known_until, last_time(stream, batch));
}

void tl_ctf_stream_ends(TlCtfContinuity *stream, TlBatch *batch)
{
    TlRange rest = {stream->known_until, TL_MAX_TIME};
    if (stream->damage)
        notify(stream, batch, TL_NOTICE_DAMAGE, rest, TL_UNKNOWN);
    if (stream->begun)
        notify(stream, batch, TL_NOTICE_END, rest, 0);
}
