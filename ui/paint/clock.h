/* The clocks that the timeline can show times in. */
#pragma once

#include "store/trace.h"

typedef enum { TL_CLOCK_START, TL_CLOCK_TRACER, TL_CLOCK_DAY } TlClock;

/* The instant at which @clock reads zero. */
gint64 tl_clock_origin(const TlTrace *trace, TlClock clock);
TlTimeText tl_clock_text(TlClock clock, gint64 reading);
/* An instant with every digit, in a form that tl_trace_parse_time() reads back. */
TlTimeText tl_instant_text(const TlTrace *trace, TlClock clock, gint64 time);
