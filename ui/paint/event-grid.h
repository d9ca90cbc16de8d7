/* Which pixels of the rows in view have events or the filter's hits. Over states, events count only
 * when they are few. Without states they always do, by type; the types and numbers in a block of
 * the log that is narrow are then its average. */
#pragma once

#include "paint/event-types.h"
#include "paint/scene.h"
#include "store/log.h"

typedef enum { TL_TICK_EVENT = 1, TL_TICK_HIT = 2 } TlTickKind;

typedef struct {
    guint16 events[TL_EVENT_TYPES]; /* they stop short of overflowing */
    guint16 class_id;               /* of one of them; 0 in an average */
} TlEventCell;

typedef struct {
    const TlScene *scene;
    TlAxis axis;
    guint first_row, n_rows; /* no rows if there is nothing to show */
    guint8 *ticks;           /* TlTickKind, by row in view and then by column */
    TlEventCell *cells;      /* in the same order; NULL if the trace has states */
} TlEventGrid;

TlEventGrid tl_event_grid_new(const TlScene *scene, TlLogReader *log);
void tl_event_grid_clear(TlEventGrid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlEventGrid, tl_event_grid_clear)

/* Exact up to @limit. Above it, the result may be any larger number, which saves reading. */
guint64 tl_count_events_in_view(TlLogReader *log, TlRange range, guint64 limit);
/* Whether every event on @axis is shown. */
gboolean tl_shows_all_events(TlLogReader *log, TlAxis axis);
