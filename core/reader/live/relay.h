/* A viewer's connection to lttng-relayd, in version 2.4 of its live protocol.
 *
 * Not libbabeltrace2's lttng-live source: that cannot be interrupted while it waits for a relay,
 * and it ends the whole session at the first stream that is late. */
#pragma once

#include <gio/gio.h>

typedef struct TlRelay TlRelay;

/* The relay keeps one of these for each domain of a session. */
typedef struct {
    guint64 id;
    const char *host, *name; /* interned */
    guint32 timer_us;
    gboolean has_viewer;
} TlRelaySession;

typedef struct {
    guint64 id, trace_id;
    const char *folder, *name; /* interned */
    gboolean is_metadata;
} TlRelayStream;

typedef enum { TL_NEXT_PACKET, TL_NEXT_NOT_YET, TL_NEXT_IDLE, TL_NEXT_ENDED } TlNextStatus;

typedef struct {
    TlNextStatus status;
    guint64 offset, size;
    guint64 until; /* in cycles: the packet's end, or the time up to which the stream was idle */
} TlNextPacket;

/* @address is HOST[:PORT]. @cancellable interrupts this and every later request. After any error
 * the connection is of no more use. */
TlRelay *tl_relay_connect(const char *address, GCancellable *cancellable, GError **error);
void tl_relay_free(TlRelay *relay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRelay, tl_relay_free)

/* The live sessions, as TlRelaySession. */
GArray *tl_relay_list(TlRelay *relay, GError **error);
/* These two append TlRelayStream, and set @ended if the session is over. */
gboolean tl_relay_attach(TlRelay *relay, guint64 session, GArray *streams, gboolean *ended,
                         GError **error);
gboolean tl_relay_new_streams(TlRelay *relay, guint64 session, GArray *streams, gboolean *ended,
                              GError **error);
gboolean tl_relay_next(TlRelay *relay, guint64 stream, TlNextPacket *next, GError **error);
/* These two append to @bytes. The second adds nothing if there is no new metadata. */
gboolean tl_relay_get_packet(TlRelay *relay, guint64 stream, const TlNextPacket *packet,
                             GByteArray *bytes, GError **error);
gboolean tl_relay_get_metadata(TlRelay *relay, guint64 stream, GByteArray *bytes, GError **error);
