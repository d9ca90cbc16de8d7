/* The menu of what can be made from the selected event: spans, or a plot of one of its numbers. */
#pragma once

#include "session/session.h"

/* It follows the selection, and is empty while no event is selected. */
GMenu *tl_event_menu_new(TlSession *session);
