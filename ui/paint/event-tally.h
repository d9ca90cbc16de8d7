/* How many events of each type every thread and lane has, in slices of a large trace. It is in
 * memory, so that a frame can show their density and mix without reading the log. */
#pragma once

#include "paint/event-types.h"

#include <gio/gio.h>

typedef struct {
    guint32 thread; /* if @lane is -1 */
    gint32 lane;
    guint32 events[TL_EVENT_TYPES];
} TlTallyEntry;

/* One block of the log, or a few. */
typedef struct {
    TlRange when;    /* from its first event to its last */
    GArray *entries; /* TlTallyEntry */
} TlTallySlice;

typedef struct {
    TlEventTypes types;
    TlTallySlice *slices;
    guint n_slices, blocks_per_slice;
} TlEventTally;

/* Reads the whole log. NULL with an error. */
TlEventTally *tl_event_tally_new(const TlTrace *trace, GCancellable *cancellable, GError **error);
void tl_event_tally_free(TlEventTally *tally);
