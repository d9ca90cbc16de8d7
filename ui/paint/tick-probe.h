/* Finds the event whose tick is under the pointer, and says what it is. */
#pragma once

#include "paint/row-class.h"
#include "query/columns.h"

#include <gio/gio.h>

typedef struct {
    guint32 thread; /* if @lane is -1 */
    gint32 lane;
    gint64 time, reach_ns;
    TlAxis axis;
    guint kinds; /* TlTickKind: those that are drawn at the pointer's height; may be none */
} TlTickProbe;

/* @depth is the pointer's place in the row, from 0 at the top to 1. Reads nothing. */
TlTickProbe tl_tick_probe_at(const TlRowPoint *point, TlAxis axis, double depth);
gboolean tl_tick_probes_are_equal(const TlTickProbe *a, const TlTickProbe *b);

/* These read the store. The first gives a position, or TL_NO_EVENT; @hits may be NULL. */
guint64 tl_tick_probe_find(const TlTickProbe *probe, const TlTrace *trace, const TlHits *hits,
                           GCancellable *cancellable);
/* An event's name, time and first fields. */
void tl_facts_add_tick(TlFacts *facts, guint64 position);
