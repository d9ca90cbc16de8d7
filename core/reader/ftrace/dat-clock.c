#include "reader/ftrace/dat-clock.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"

#include <math.h>

enum { FLAG_INTERPOLATE = 1 };

/* From @time on, the host's clock is the guest's times @scaling / 2^@fraction_bits, plus @offset.
 */
typedef struct {
    guint64 time, offset, scaling, fraction_bits;
} Correction;

void tl_dat_clock_clear(TlDatClock *clock)
{
    g_clear_pointer(&clock->corrections, g_ptr_array_unref);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Correction *)a)->time, ((const Correction *)b)->time);
}

static GArray *take_cpu_corrections(TlBytes *option)
{
    GArray *corrections = TL_ARRAY_NEW(Correction);
    guint64 count = tl_bytes_integer(option, 4);
    TlBytes times = tl_bytes_take_array(option, count, 8),
            offsets = tl_bytes_take_array(option, count, 8),
            scalings = tl_bytes_take_array(option, count, 8);
    while (scalings.left)
        TL_APPEND(corrections, Correction, .time = tl_bytes_integer(&times, 8),
                  .offset = tl_bytes_integer(&offsets, 8),
                  .scaling = tl_bytes_integer(&scalings, 8));
    return corrections;
}

void tl_dat_clock_take_corrections(TlDatClock *clock, TlBytes *option)
{
    tl_dat_clock_clear(clock);
    clock->corrections = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    tl_bytes_take(option, 8); /* the id of the host's trace */
    clock->interpolate = (tl_bytes_integer(option, 4) & FLAG_INTERPOLATE) != 0;
    guint64 n_cpus = tl_bytes_integer(option, 4);
    for (guint cpu = 0; cpu < n_cpus && cpu <= TL_MAX_CPU && !option->failed; cpu++)
        g_ptr_array_add(clock->corrections, take_cpu_corrections(option));
    gboolean has_fractions = option->left > 0;
    for (guint cpu = 0; cpu < clock->corrections->len; cpu++) {
        GArray *corrections = clock->corrections->pdata[cpu];
        TL_FOREACH (Correction, correction, corrections)
            correction->fraction_bits = has_fractions ? tl_bytes_integer(option, 8) : 0;
        g_array_sort(corrections, compare_times);
    }
    if (option->failed)
        tl_dat_clock_clear(clock);
}

/* The product has 128 bits, for which 32-bit compilers have no type. */
static guint64 scale(guint64 value, guint64 multiplier, guint64 shift)
{
    guint64 value_low = (guint32)value, multiplier_low = (guint32)multiplier;
    guint64 first = (value >> 32) * multiplier_low + (value_low * multiplier_low >> 32),
            second = value_low * (multiplier >> 32) + (guint32)first;
    guint64 low = value * multiplier,
            high = (value >> 32) * (multiplier >> 32) + (first >> 32) + (second >> 32);
    if (shift >= 64)
        return shift < 128 ? high >> (shift - 64) : 0;
    return shift ? high << (64 - shift) | low >> shift : low;
}

static guint64 to_host_clock(const GArray *corrections, gboolean interpolate, guint64 time)
{
    if (corrections->len < 2)
        return time + (corrections->len ? TL_AT(corrections, Correction, 0)->offset : 0);
    /* The first pair also serves before it, and the last pair after it. */
    const Correction *before = TL_AT(corrections, Correction, 0);
    for (guint pairs = corrections->len - 1; pairs > 1; pairs -= pairs / 2)
        if (before[pairs / 2].time <= time)
            before += pairs / 2;
    guint64 offset = before->offset, span = before[1].time - before->time;
    if (interpolate && span) {
        double drift =
            (double)(gint64)(time - before->time) * (double)(gint64)(before[1].offset - offset);
        offset += (guint64)llround(drift / (double)span);
    }
    return scale(time, before->scaling, before->fraction_bits) + offset;
}

guint64 tl_dat_clock_correct(const TlDatClock *clock, guint cpu, guint64 timestamp)
{
    if (clock->corrections && cpu < clock->corrections->len)
        timestamp = to_host_clock(clock->corrections->pdata[cpu], clock->interpolate, timestamp);
    return clock->multiplier ? scale(timestamp, clock->multiplier, clock->shift) : timestamp;
}

const char *tl_trace_clock_name(const char *text)
{
    const char *bracket = strchr(text, '['), *name = bracket ? bracket + 1 : text;
    return tl_intern(name, (gssize)MIN(strcspn(name, "] \n"), 64));
}

gboolean tl_trace_clock_counts_ticks(const char *name)
{
    static const char *const in_nanoseconds[] = {"",     "local",    "global", "perf", "mono",
                                                 "boot", "mono_raw", "tai",    NULL};
    return !g_strv_contains(in_nanoseconds, name);
}
