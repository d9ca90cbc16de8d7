/* Estimates how far one clock is ahead of another, from packets in both directions.
 *
 * No packet arrives before it leaves. So one that goes out to the other host puts an upper bound on
 * that host's lead at that moment, and one that comes back puts a lower bound on it. The estimate
 * is the straight line that keeps the greatest distance from all bounds. */
#pragma once

#include "base/catalog.h"

typedef struct {
    gint64 time; /* on the first clock */
    gint64 ahead;
} TlClockBound;

/* Both are arrays of TlClockBound, and neither is empty. */
TlClockEstimate tl_clock_fit(const GArray *upper, const GArray *lower);

/* From @near, of B against A, and @far, of C against B: that of C against A. */
TlClockEstimate tl_clock_chain(TlClockEstimate near, TlClockEstimate far);
