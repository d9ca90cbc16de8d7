/* Turns the timestamps of a trace.dat into nanoseconds, as trace-cmd does: a guest's are moved to
 * its host's clock, ticks are scaled, and then an offset is added. */
#pragma once

#include "reader/bytes.h"

typedef struct {
    GPtrArray *corrections; /* a guest's, an array for each CPU; or NULL */
    gboolean interpolate;
    guint32 multiplier, shift; /* from ticks; 0 if the file does not say */
    guint64 offset;
} TlDatClock;

void tl_dat_clock_clear(TlDatClock *clock);
/* Takes the TIME_SHIFT option off the front of @option. */
void tl_dat_clock_take_corrections(TlDatClock *clock, TlBytes *option);
/* All but the offset. */
guint64 tl_dat_clock_correct(const TlDatClock *clock, guint cpu, guint64 timestamp);

static inline guint64 tl_dat_clock_convert(const TlDatClock *clock, guint cpu, guint64 timestamp)
{
    if (clock->corrections || clock->multiplier)
        timestamp = tl_dat_clock_correct(clock, cpu, timestamp);
    return timestamp + clock->offset;
}

/* The clock in use, interned, from its name or from tracefs's list: "local [global] counter". */
const char *tl_trace_clock_name(const char *text);
gboolean tl_trace_clock_counts_ticks(const char *name);
