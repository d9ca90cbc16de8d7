/* What each pixel column of a timeline holds. The cost follows the columns, not the trace. */
#pragma once

#include "query/search.h"

/* @range, cut into @count equal columns. */
typedef struct {
    TlRange range;
    guint count;
} TlAxis;

/* In columns from the left edge; not clamped. */
static inline double tl_axis_x(TlAxis axis, gint64 time)
{
    return (double)(time - axis.range.begin) * axis.count / (double)tl_range_length(axis.range);
}

static inline gint64 tl_axis_time(TlAxis axis, double x)
{
    return axis.range.begin + (gint64)(x * (double)tl_range_length(axis.range) / axis.count);
}

#define TL_MIXED G_MAXUINT32

typedef struct {
    /* The part of the column spent in each state. Any time at all gives more than 0. */
    float share[TL_STATE_COUNT];
    guint32 states; /* a bit for each share that is above 0 */
    /* A thread's lane, or a CPU's thread, in the column's on-CPU time; TL_MIXED if several. */
    guint32 owner;
} TlPixelColumn;

/* Fill @axis.count columns, which stay 0 outside the thread's life or the trace. If there is
 * @spans, appends the TlStateSpan, not clipped to the axis, that are at least @min_width columns
 * wide; below 32, some may be missed. Where a hundred changes fall within a few columns, their
 * totals are spread evenly over those. A long track's sketches round the shares to thirtieths, and
 * may move a state by a column. */
void tl_thread_columns(const TlTrace *trace, guint32 thread, TlAxis axis, TlPixelColumn *columns,
                       GArray *spans, double min_width);
void tl_cpu_columns(const TlTrace *trace, guint32 lane, TlAxis axis, TlPixelColumn *columns,
                    GArray *spans, double min_width);
/* Start to fetch what those will read. Call them for all rows first, so that the disk works on all
 * at once. */
void tl_thread_columns_prefetch(const TlTrace *trace, guint32 thread, TlAxis axis);
void tl_cpu_columns_prefetch(const TlTrace *trace, guint32 lane, TlAxis axis);

/* The mean number of busy CPUs in each column. */
void tl_busy_columns(const TlTrace *trace, TlAxis axis, float *busy);
/* The number of events in each column, or of @hits if given. A block of the log that is only a
 * few columns wide is spread evenly over them. */
void tl_event_columns(const TlTrace *trace, const TlHits *hits, TlAxis axis, float *counts);
