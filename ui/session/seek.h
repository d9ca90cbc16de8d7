/* The moves that may read far, and so run on a worker. The session must have a trace; a direction
 * is 1 or -1. */
#pragma once

#include "session/session.h"

void tl_seek_event(TlSession *session, guint64 position);
/* To the search's next or previous hit; the ends wrap around. */
void tl_seek_hit(TlSession *session, int direction);
/* To the selected thread's waker (-1), or to the next thread that it wakes (1). */
void tl_seek_wake_up(TlSession *session, int direction);
