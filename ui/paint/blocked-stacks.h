/* Says in which stack a thread blocked. The overlay draws nothing: it holds the symbols that name
 * the frames. */
#pragma once

#include "paint/facts.h"
#include "paint/standing-class.h"

extern const TlStandingOverlay tl_standing_blocked_stacks;

/* Each adds nothing unless the state under @focus is blocked and has a stack. The first is a single
 * line, for a tooltip. */
void tl_facts_add_blocked_callers(TlFacts *facts, const TlOverlays *overlays, TlFocus focus);
void tl_facts_add_blocked_stack(TlFacts *facts, const TlOverlays *overlays, TlFocus focus);
