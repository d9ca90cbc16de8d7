/* The reader interface. A reader describes its input in the catalog, and adds one source for each
 * stream of events that is in time order. A CPU that has no lane by then counts as not recorded. */
#pragma once

#include "base/catalog.h"
#include "base/finding.h"
#include "base/notice.h"

#include <gio/gio.h>

typedef struct TlSource TlSource;
struct TlSource {
    /* Appends events worth roughly @budget bytes of input, and sets @ended after the last. Damage
     * is a notice, not an error. Called from any thread, but from one at a time. */
    gboolean (*fill)(TlSource *source, TlBatch *batch, gsize budget, GError **error);
    void (*free)(TlSource *source);
    guint channel;
    guint64 bytes_total, bytes_done;
    gboolean ended;
    gboolean spares_page_cache; /* a wish that it leave nothing there that it has read */
};

static inline void tl_source_free(gpointer source)
{
    ((TlSource *)source)->free(source);
}

/* A source may put a notice in front of this many of its last events: they are still in the batch
 * that it is given. */
enum { TL_SOURCE_LOOKBACK = 8 };

/* Moves the traces of a host, or those under a path, in time. */
typedef struct {
    char *name;
    gint64 ns;
} TlOffset;

typedef struct {
    gboolean force_babeltrace;
    guint32 architecture; /* of recordings that do not name theirs, or 0 */
    GArray *offsets;      /* of TlOffset, or NULL */
    const GArray *clocks; /* of TlHostClock, by which to synchronize the hosts; or NULL */
} TlReadOptions;

typedef struct {
    TlCatalog *catalog;
    GPtrArray *sources;
    GArray *findings;
    GPtrArray *scratch_folders;
    const TlReadOptions *options;
    GCancellable *cancellable;
    const char *identity; /* of all the files together; see reader/identity.h */
} TlInput;
