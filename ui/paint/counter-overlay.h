/* The counters that a timeline shows. */
#pragma once

#include "counters/counter.h"
#include "paint/standing-class.h"

/* Those that the events state, and the user's plots. */
extern const TlStandingOverlay tl_standing_counters;
/* These take the pinned rows' room in most traces, so they wait to be asked for. */
extern const TlStandingOverlay tl_standing_runnable, tl_standing_disks;
/* The one of these three that has counters of @kind. */
const TlStandingOverlay *tl_standing_for_counters(TlCounterKind kind);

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
