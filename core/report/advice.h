/* What to tell a user whose trace lacks the events that a view needs. */
#pragma once

#include "store/trace.h"

/* For @wanted, a set of TL_ROLE_BIT(): names the events of which the trace has none, and the
 * command that records them. NULL if nothing is missing. */
char *tl_advice_for_missing(const TlTrace *trace, guint64 wanted);
/* The same for each kind of event that the timeline uses. */
GPtrArray *tl_advice_list(const TlTrace *trace);
/* NULL unless two hosts were recorded at different times, by their clocks. */
char *tl_advice_on_clocks(const TlTrace *trace);
