#include "net/segment.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FLAG_SYN = 0x2, FLAG_RST = 0x4, BYTES_IN_HEADER_WORD = 4 };

typedef struct {
    gint64 sequence, acknowledgement;
    gint64 ip_id; /* tells a retransmission from the original; IPv6 has none */
    gint64
        kind; /* tells data from the bare acknowledgement before it, which has the same numbers */
} Identity;

static int field_of_kind(const TlClass *class, const char *name, TlFieldKind kind)
{
    int index = tl_class_find_field(class, name);
    return index >= 0 && class->fields[index].kind == kind ? index : -1;
}

TlSegmentDirection tl_segment_direction(const TlClass *class)
{
    static const struct {
        const char *name;
        TlSegmentDirection direction;
    } events[] = {
        {"net_dev_queue", TL_SEGMENT_SENT},          {"net_if_receive_skb", TL_SEGMENT_RECEIVED},
        {"netif_receive_skb", TL_SEGMENT_RECEIVED},  {"inet_sock_local_out", TL_SEGMENT_SENT},
        {"inet_sock_local_in", TL_SEGMENT_RECEIVED},
    };
    for (guint i = 0; i < G_N_ELEMENTS(events); i++)
        if (g_str_equal(class->name, events[i].name) &&
            (tl_class_find_field(class, "network_header") >= 0 ||
             tl_class_find_field(class, "ack_seq") >= 0))
            return events[i].direction;
    return TL_SEGMENT_NONE;
}

/* A variant is stored as text. @prefix is such as " seq="; -1 if there is no such member. */
static gint64 member(const char *headers, const char *prefix)
{
    const char *at = strstr(headers, prefix);
    return at ? g_ascii_strtoll(at + strlen(prefix), NULL, 0) & G_MAXUINT32 : -1;
}

static Identity identity_of_headers(TlPayload text)
{
    g_autofree char *headers = g_strndup((const char *)text.data, text.size);
    gint64 ip_length = member(headers, " tot_len=");
    gint64 ip_payload = ip_length >= 0 ? ip_length - BYTES_IN_HEADER_WORD * member(headers, " ihl=")
                                       : member(headers, " payload_len=");
    /* A segment of more than 64 KiB has the length 0. */
    gboolean has_data = ip_payload != BYTES_IN_HEADER_WORD * member(headers, " data_offset=");
    return (Identity){.sequence = member(headers, " seq="),
                      .acknowledgement = member(headers, " ack_seq="),
                      .ip_id = member(headers, " id="),
                      .kind = (member(headers, " flags=") & (FLAG_SYN | FLAG_RST)) | has_data};
}

static gint64 integer_field(const TlClass *class, TlPayload payload, const char *name)
{
    int index = field_of_kind(class, name, TL_FIELD_INTEGER);
    if (index < 0)
        return -1;
    TlPayload value = tl_class_field(class, index, payload);
    guint width = class->fields[index].width;
    return value.size >= width ? tl_load_integer(value.data, width, FALSE) : -1;
}

gboolean tl_segment_key(const TlClass *class, TlPayload payload, guint64 *key)
{
    int headers = tl_class_find_field(class, "network_header");
    Identity identity =
        headers >= 0 ? identity_of_headers(tl_class_field(class, headers, payload))
                     : (Identity){.sequence = integer_field(class, payload, "seq"),
                                  .acknowledgement = integer_field(class, payload, "ack_seq"),
                                  .kind = integer_field(class, payload, "flags")};
    *key = XXH3_64bits(&identity, sizeof identity);
    return identity.sequence >= 0 && identity.acknowledgement >= 0;
}
