/* All the events that match a filter: one bit each, with counts by block. Any thread may
 * ask about them. */
#pragma once

#include "query/filter.h"
#include "store/log.h"

#include <gio/gio.h>

typedef struct TlHits TlHits;

/* Scans the log on all cores. @progress, if given, gets the count so far, on any of the scanning
 * threads. NULL if cancelled. Holds a reference to @trace. */
TlHits *tl_search(const TlTrace *trace, const TlFilter *filter,
                  void (*progress)(guint64 hits, gpointer data), gpointer data,
                  GCancellable *cancellable);
TlHits *tl_hits_ref(TlHits *hits);
void tl_hits_unref(TlHits *hits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlHits, tl_hits_unref)

guint64 tl_hits_count(const TlHits *hits);
gboolean tl_hits_contains(const TlHits *hits, guint64 position);
/* A bit for each event of a block of the log, or NULL if it has no hit. */
const guint64 *tl_hits_of_block(const TlHits *hits, guint32 block);

static inline gboolean tl_block_hits_contain(const guint64 *block_hits, guint64 index)
{
    return block_hits && block_hits[index / 64] >> index % 64 & 1;
}

/* When and where a hit happened. */
typedef struct {
    gint64 time;
    guint32 thread, lane;
} TlHitPlace;

/* A reference to the TlHitPlace of each hit in a block that has some. Those of the last few dozen
 * blocks are kept, since each pane of each frame asks for them. */
GArray *tl_hits_places(TlHits *hits, TlLogReader *reader, guint32 block);

/* How many hits lie before a position in the log. */
guint64 tl_hits_rank(const TlHits *hits, guint64 position);
/* The position of the hit with that rank, which must be below the count. */
guint64 tl_hits_select(const TlHits *hits, guint64 rank);
