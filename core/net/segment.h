/* TCP segments as LTTng records them: in the headers of net_dev_queue and net_if_receive_skb, or in
 * the fields of the older inet_sock_local_out and inet_sock_local_in. */
#pragma once

#include "base/class.h"

typedef enum { TL_SEGMENT_NONE, TL_SEGMENT_SENT, TL_SEGMENT_RECEIVED } TlSegmentDirection;

TlSegmentDirection tl_segment_direction(const TlClass *class);

/* Sets @key to a hash of what a segment has in common at both ends of its way. Addresses and ports
 * are left out, since NAT changes them; so is the length, since offloading splits and joins
 * segments. FALSE if the event is of no TCP segment. */
gboolean tl_segment_key(const TlClass *class, TlPayload payload, guint64 *key);
