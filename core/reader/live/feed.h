/* Decodes what a follower has fetched. Each round's packets are put in a scratch folder, and read
 * as one more chunk of a rotated trace, so new streams and event types need no code of their own.
 */
#pragma once

#include "reader/live/follower.h"
#include "reader/source.h"

typedef struct TlFeed TlFeed;

/* Describes the session in @input's catalog, with @address as its path. */
TlFeed *tl_feed_new(TlInput *input, const char *address, GError **error);
void tl_feed_free(TlFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFeed, tl_feed_free)

/* Takes the follower's packets. Nothing else may use the catalog meanwhile. */
gboolean tl_feed_take(TlFeed *feed, TlFollower *follower, GError **error);
/* The instant of a horizon. */
gint64 tl_feed_time(const TlFeed *feed, guint64 cycles);
/* The sources that have events before @horizon, and end there. */
GPtrArray *tl_feed_release(TlFeed *feed, gint64 horizon);
