#include "reader/ctf/packet.h"

#include "base/io.h"
#include "base/limits.h"

#include <errno.h>
#include <glib/gi18n.h>

#define MAGIC 0xc1fc1fc1U
enum { HEAD_BYTES = 4096, SCAN_BYTES = 64 << 10, UUID_AT = 4, UUID_BYTES = 16 };

const char *tl_ctf_no_packet_fault(void)
{
    return _("no packet begins there");
}

static const TlCtfStreamPlan *stream_of(const TlCtfPlan *plan, const TlCtfDecoder *decoder)
{
    TL_FOREACH (TlCtfStreamPlan, stream, plan->streams)
        if (!decoder->role_bits[TL_CTF_STREAM_CLASS] ||
            stream->id == decoder->roles[TL_CTF_STREAM_CLASS])
            return stream;
    return NULL;
}

static gboolean is_of_another_trace(const TlCtfLayout *layout, const guint8 *head)
{
    const GArray *members = layout->packet_header ? layout->packet_header->members : NULL;
    if (!layout->uuid || !members || members->len < 2)
        return FALSE;
    const TlCtfMember *magic = TL_AT(members, TlCtfMember, 0), *uuid = magic + 1;
    if (magic->type->bits != 32 || !g_str_equal(uuid->name, "uuid") ||
        uuid->type->length != UUID_BYTES || uuid->type->align > 32)
        return FALSE;
    const char *digit = layout->uuid;
    for (int i = 0; i < UUID_BYTES * 2; i++, digit++) {
        digit += *digit == '-';
        if (g_ascii_xdigit_value(*digit) != (head[UUID_AT + i / 2] >> (i % 2 ? 0 : 4) & 15))
            return TRUE;
    }
    return FALSE;
}

static const char *decode_head(const TlCtfPlan *plan, TlCtfDecoder *decoder, TlCtfPacket *packet)
{
    TlDecodeResult result = tl_ctf_decode(decoder, plan->packet_header);
    if (decoder->role_bits[TL_CTF_MAGIC] && (guint32)decoder->roles[TL_CTF_MAGIC] != MAGIC)
        return tl_ctf_no_packet_fault();
    if (result == TL_DECODED) {
        if (is_of_another_trace(plan->layout, decoder->window))
            return _("the packet belongs to another trace");
        packet->stream = stream_of(plan, decoder);
        if (!packet->stream)
            return _("the metadata does not describe the packet's stream");
        result = tl_ctf_decode(decoder, packet->stream->packet_context);
    }
    return result == TL_DECODED ? NULL : _("the packet's header is cut off");
}

const char *tl_ctf_packet_read(const TlCtfFile *file, guint64 offset, TlCtfDecoder *decoder,
                               TlCtfPacket *packet)
{
    guint8 head[HEAD_BYTES + TL_BATCH_SLACK] = {0};
    gssize got = tl_read_path_at(file->path, head, HEAD_BYTES, offset);
    if (got < 0)
        return g_strerror(errno);
    TlCtfDecoder local = {.window = head,
                          .end = (guint64)got * 8,
                          .clock = decoder->clock,
                          .registers = decoder->registers,
                          .elements_left = TL_MAX_EVENT_BYTES};
    const char *fault = decode_head(file->plan, &local, packet);
    if (fault)
        return fault;

    const guint64 *roles = local.roles;
    const guint8 *has = local.role_bits;
    guint64 bits = has[TL_CTF_PACKET_BITS]    ? roles[TL_CTF_PACKET_BITS]
                   : has[TL_CTF_CONTENT_BITS] ? (roles[TL_CTF_CONTENT_BITS] + 7) / 8 * 8
                                              : (file->size - offset) * 8;
    packet->content_bits = has[TL_CTF_CONTENT_BITS] ? roles[TL_CTF_CONTENT_BITS] : bits;
    if (bits == 0 || bits % 8 || bits > G_MAXINT64 || packet->content_bits > bits ||
        packet->content_bits < local.position)
        return _("the packet's sizes are impossible");
    if (has[TL_CTF_CPU] && roles[TL_CTF_CPU] > TL_MAX_CPU && (gint32)roles[TL_CTF_CPU] != -1)
        return _("the packet's CPU is past the limit of 8191");
    packet->offset = offset;
    packet->size = bits / 8;
    packet->cpu = has[TL_CTF_CPU] ? (gint32)roles[TL_CTF_CPU] : -1;
    packet->begin = local.clock;
    packet->end = has[TL_CTF_END_TIMESTAMP]
                      ? tl_ctf_advance_clock(local.clock, roles[TL_CTF_END_TIMESTAMP],
                                             has[TL_CTF_END_TIMESTAMP])
                      : 0;
    memcpy(packet->roles, roles, sizeof packet->roles);
    memcpy(packet->role_bits, has, sizeof packet->role_bits);
    decoder->position = local.position;
    decoder->clock = local.clock;
    return NULL;
}

gboolean tl_ctf_packet_find(const TlCtfFile *file, guint64 offset, TlCtfDecoder *decoder,
                            TlCtfPacket *packet)
{
    g_autofree guint8 *bytes = g_malloc(SCAN_BYTES);
    static const guint32 magics[] = {MAGIC, GUINT32_SWAP_LE_BE_CONSTANT(MAGIC)};
    gssize got;
    for (; (got = tl_read_path_at(file->path, bytes, SCAN_BYTES, offset)) >= 4; offset += got - 3)
        for (gssize at = 0; at + 4 <= got; at++)
            if (bytes[at] == 0xc1 &&
                (!memcmp(bytes + at, &magics[0], 4) || !memcmp(bytes + at, &magics[1], 4)) &&
                !tl_ctf_packet_read(file, offset + at, decoder, packet) &&
                packet->role_bits[TL_CTF_MAGIC])
                return TRUE;
    return FALSE;
}
