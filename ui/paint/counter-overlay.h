/* The counters that a timeline shows. */
#pragma once

#include "counters/counter.h"
#include "paint/standing-class.h"

/* The first has those that the events state, and the user's plots. The second has the number of
 * runnable threads, which takes a pass over every state, so it waits to be asked for. */
extern const TlStandingOverlay tl_standing_counters, tl_standing_runnable;

/* Where a counter has its row. */
typedef struct {
    guint32 process; /* or TL_NOBODY */
    gint32 lane;     /* or -1; with neither, it is among the pinned rows */
} TlCounterPlace;

TlCounterPlace tl_counter_place(const TlCounterInfo *counter);
/* Those that get a row there unasked, as TlCounterInfo. Free the array. */
GPtrArray *tl_overlays_list_counters(const TlOverlays *overlays, TlCounterPlace place);
/* NULL if no counter has that id. */
const TlCounterInfo *tl_overlays_find_counter(const TlOverlays *overlays, guint32 id);
