/* Fetches a live session's packets, and tells up to which time all its streams are known. */
#pragma once

#include "reader/live/address.h"
#include "reader/live/relay.h"

typedef struct {
    TlRelayStream described;
    GByteArray *packets; /* fetched; the caller empties it */
    gboolean has_ended;

    /* Private. */
    guint64 until;        /* in cycles */
    guint64 bytes_ahead;  /* fetched since the horizon was last at @until */
    gint64 last_progress; /* on the monotonic clock */
} TlLiveStream;

/* The streams that share metadata: the kernel's, or those of one user or process. */
typedef struct {
    guint64 id;
    const char *folder;
    GPtrArray *streams; /* TlLiveStream */
    GByteArray *metadata;
    gboolean has_new_metadata; /* the caller resets it */

    /* Private. */
    guint64 metadata_stream;
    gboolean has_metadata_stream;
} TlLiveTrace;

#define TL_NO_HORIZON G_MAXUINT64

typedef struct {
    GPtrArray *traces;  /* TlLiveTrace; the caller removes those that it has finished with */
    guint64 horizon;    /* in cycles: no stream will send an earlier event, unless it stalled */
    gboolean is_behind; /* the relay has more already */
    gboolean has_ended;
    /* A process with buffers of its own has ended. The relay may then keep its last packets back.
     */
    gboolean may_lack_tails;
    const char *stalled; /* the name of a stream that the horizon did not wait for, or NULL */

    /* Private. */
    TlRelay *relay;
    const TlLiveAddress *address;
    GArray *sessions;
    guint32 timer_us;
} TlFollower;

/* Connects and attaches. If there is no such session, the error lists those that there are. */
TlFollower *tl_follower_new(const TlLiveAddress *address, GCancellable *cancellable,
                            GError **error);
void tl_follower_free(TlFollower *follower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFollower, tl_follower_free)

/* Fetches what the relay has, without waiting for more. What came before an error stays. */
gboolean tl_follower_poll(TlFollower *follower, GError **error);

/* The address of each session of a relay, once. */
GStrv tl_live_sessions(const char *relay, GCancellable *cancellable, GError **error);
