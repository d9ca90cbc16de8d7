/* Moves the focus in the ways that may read far, and so run on a worker. Any other change of the
 * focus cancels the move. The document must have a trace; a direction is 1 or -1. */
#pragma once

#include "paint/tick-probe.h"
#include "session/search.h"
#include "session/selection.h"

#define TL_TYPE_SEEKER (tl_seeker_get_type())
G_DECLARE_FINAL_TYPE(TlSeeker, tl_seeker, TL, SEEKER, GObject)

TlSeeker *tl_seeker_new(TlDocument *document, TlSelection *selection, TlSearch *search);

void tl_seeker_go_to_event(TlSeeker *self, guint64 position);
/* To the event whose tick is there, if there is one. The selected row stays. */
void tl_seeker_go_to_tick(TlSeeker *self, TlTickProbe tick);
/* To the search's next or previous hit, once it has hits; the ends wrap around. */
void tl_seeker_go_to_hit(TlSeeker *self, int direction);
/* To the selected thread's waker (-1), or to the next thread that it wakes (1). */
void tl_seeker_go_to_wake_up(TlSeeker *self, int direction);
