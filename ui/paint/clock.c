#include "paint/clock.h"

gint64 tl_clock_origin(const TlTrace *trace, TlClock clock)
{
    if (clock == TL_CLOCK_START)
        return trace->start;
    return clock == TL_CLOCK_TRACER ? trace->clock_offset : 0;
}

TlTimeText tl_clock_text(TlClock clock, gint64 reading)
{
    return clock == TL_CLOCK_DAY ? tl_time_of_day_text(reading) : tl_seconds_text(reading);
}

TlTimeText tl_instant_text(const TlTrace *trace, TlClock clock, gint64 time)
{
    TlTimeText out;
    g_snprintf(out.text, sizeof out.text, "%s%.40s%s", clock == TL_CLOCK_TRACER ? "@" : "",
               tl_clock_text(clock, time - tl_clock_origin(trace, clock)).text,
               clock == TL_CLOCK_START ? " s" : "");
    return out;
}
