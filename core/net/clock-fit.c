#include "net/clock-fit.h"

#include <math.h>

/* Crystals differ by some tens of parts in a million; emulated and stepped clocks by far more. */
#define MAX_DRIFT 0.05
enum { BISECTIONS = 52 };

/* The bounds count from @origin, so that a double holds every nanosecond. */
typedef struct {
    const GArray *upper, *lower;
    TlClockBound origin;
} Bounds;

/* Where a line through a bound crosses the origin's time, and how that moves with its slope. */
typedef struct {
    double lead, by_slope;
} Crossing;

static Crossing crossing_of(const Bounds *bounds, const TlClockBound *bound, double slope)
{
    double time = (double)(bound->time - bounds->origin.time);
    /* By halves, since the whole difference may overflow. */
    gint64 half = bound->ahead / 2 - bounds->origin.ahead / 2;
    gint64 rest = bound->ahead % 2 - bounds->origin.ahead % 2;
    double ahead = (double)half * 2 + (double)rest;
    return (Crossing){.lead = ahead - slope * time, .by_slope = -time};
}

/* The tightest upper bound (@side 1), or the tightest lower bound negated (-1). Either is a concave
 * function of @slope. */
static Crossing tightest(const Bounds *bounds, int side, double slope)
{
    Crossing best = {.lead = INFINITY};
    TL_FOREACH (TlClockBound, bound, side > 0 ? bounds->upper : bounds->lower) {
        Crossing crossing = crossing_of(bounds, bound, slope);
        if (side * crossing.lead < best.lead)
            best = (Crossing){.lead = side * crossing.lead, .by_slope = side * crossing.by_slope};
    }
    return best;
}

/* The room between all upper and all lower bounds (@side 0), or else as tightest(). */
static Crossing room(const Bounds *bounds, int side, double slope)
{
    if (side)
        return tightest(bounds, side, slope);
    Crossing upper = tightest(bounds, 1, slope), lower = tightest(bounds, -1, slope);
    return (Crossing){.lead = upper.lead + lower.lead, .by_slope = upper.by_slope + lower.by_slope};
}

static double slope_with_most_room(const Bounds *bounds, int side)
{
    double low = -MAX_DRIFT, high = MAX_DRIFT;
    for (guint i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        if (room(bounds, side, middle).by_slope > 0)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

static int compare_reals(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(*(const double *)a, *(const double *)b);
}

/* How much longer than the fastest a typical packet took. */
static double jitter(const Bounds *bounds, double slope)
{
    g_autoptr(GArray) delays = TL_ARRAY_NEW(double);
    for (int side = -1; side <= 1; side += 2) {
        double fastest = tightest(bounds, side, slope).lead;
        TL_FOREACH (TlClockBound, bound, side > 0 ? bounds->upper : bounds->lower)
            TL_APPEND(delays, double, (side * crossing_of(bounds, bound, slope).lead) - fastest);
    }
    g_array_sort(delays, compare_reals);
    return *TL_AT(delays, double, delays->len / 2);
}

static TlRange times_of(const GArray *bounds)
{
    TlRange times = {TL_MAX_TIME, -TL_MAX_TIME};
    TL_FOREACH (TlClockBound, bound, bounds)
        times = (TlRange){MIN(times.begin, bound->time), MAX(times.end, bound->time)};
    return times;
}

/* A drift that chance explains would only stretch every duration, so it is taken to be none. */
static double choose_drift(const Bounds *bounds, TlRange both_ways)
{
    enum { FEWEST_BOUNDS = 3 };
    double best = slope_with_most_room(bounds, 0);
    if (room(bounds, 0, 0).lead < 0)
        return best;
    gboolean is_pinned = MIN(bounds->upper->len, bounds->lower->len) >= FEWEST_BOUNDS &&
                         fabs(best) < 0.99 * MAX_DRIFT;
    double over_all = fabs(best) * (double)tl_range_length(both_ways);
    return is_pinned && over_all > 2 * jitter(bounds, best) + 2 ? best : 0;
}

static gint64 to_ns(double value)
{
    return (gint64)CLAMP(round(value), -0x1p61, 0x1p61);
}

TlClockEstimate tl_clock_fit(const GArray *upper, const GArray *lower)
{
    TlRange both_ways = tl_range_clip(times_of(upper), times_of(lower));
    Bounds bounds = {.upper = upper,
                     .lower = lower,
                     .origin = {.time = both_ways.begin / 2 + both_ways.end / 2,
                                .ahead = TL_AT(upper, TlClockBound, 0)->ahead}};
    double drift = choose_drift(&bounds, both_ways);
    double most = tightest(&bounds, 1, drift).lead, least = -tightest(&bounds, -1, drift).lead;
    double lead = (most + least) / 2, error = fabs(most - least) / 2;
    /* With another drift, the lead could be this much. */
    for (int side = -1; side <= 1; side += 2)
        error = MAX(error, tightest(&bounds, side, slope_with_most_room(&bounds, side)).lead -
                               side * lead);
    return (TlClockEstimate){.is_known = TRUE,
                             .time = bounds.origin.time,
                             .ahead = tl_instant_add(bounds.origin.ahead, to_ns(lead)),
                             .error = to_ns(ceil(error)),
                             .drift = drift};
}

TlClockEstimate tl_clock_chain(TlClockEstimate near, TlClockEstimate far)
{
    /* The result is stated for the instant of @far. */
    TlClockEstimate back = tl_clock_invert(near);
    gint64 behind = tl_instant_add(back.ahead, to_ns(back.drift * (double)(far.time - back.time)));
    return (TlClockEstimate){.is_known = TRUE,
                             .time = tl_instant_add(far.time, behind),
                             .ahead = tl_instant_add(far.ahead, -behind),
                             .error = tl_instant_add(near.error, far.error),
                             .drift = near.drift + far.drift + near.drift * far.drift};
}
