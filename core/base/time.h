/* Instants, durations and ranges in 64-bit nanoseconds, and their text. */
#pragma once

#include <glib.h>

#define TL_SECOND G_GINT64_CONSTANT(1000000000)
/* An instant or a number that the trace does not give. */
#define TL_UNKNOWN G_MININT64

/* From @begin, included, to @end, excluded. */
typedef struct {
    gint64 begin, end;
} TlRange;

static inline gint64 tl_range_length(TlRange range)
{
    return range.end > range.begin ? range.end - range.begin : 0;
}

static inline TlRange tl_range_clip(TlRange range, TlRange bounds)
{
    return (TlRange){MAX(range.begin, bounds.begin), MIN(range.end, bounds.end)};
}

static inline gboolean tl_range_contains(TlRange range, gint64 time)
{
    return time >= range.begin && time < range.end;
}

/* The sum, kept within the range of instants. */
gint64 tl_instant_add(gint64 instant, gint64 by);

/* Short text returned by value, so that it can be used inside an expression. */
typedef struct {
    char text[48];
} TlTimeText;

/* Four significant digits and a unit: "1.234 ms". TL_UNKNOWN is "?". */
TlTimeText tl_duration_text(gint64 ns);
/* Every digit: "1.234000000". */
TlTimeText tl_seconds_text(gint64 ns);
/* The local time of day of an instant since the epoch, with nine decimals. */
TlTimeText tl_time_of_day_text(gint64 ns);

/* Parses "1.5s", "200 ms" or "-3us" exactly. A bare number is in @default_unit nanoseconds. */
gboolean tl_duration_parse(const char *text, gint64 default_unit, gint64 *ns);

/* Converts clock cycles, saturating at TL_MAX_TIME. */
gint64 tl_cycles_to_ns(guint64 cycles, guint64 frequency);
