/* Stored values that change over time, such as the length of a lock's queue. A value holds until
 * its owner's next one, and is unknown before the first. A stored NAN makes it unknown again. */
#pragma once

#include "series/writer.h"

typedef struct {
    gint64 time;
    double value;
} TlCounterPoint;

typedef struct TlCounterWriter TlCounterWriter;

TlCounterWriter *tl_counter_writer_new(TlStoreFile *file);
/* An owner's points must come in order of time. */
void tl_counter_writer_add(TlCounterWriter *writer, guint32 owner, TlCounterPoint point);

static inline TlSeriesWriter *tl_counter_writer_series(TlCounterWriter *writer)
{
    return (TlSeriesWriter *)writer;
}

typedef struct {
    TlSeries series;
} TlCounters;

/* The values that a counter had during some time. Both are NAN if it had none. */
typedef struct {
    double min, max;
} TlCounterBounds;

/* The value at @time, or NAN. */
double tl_counters_value_at(const TlCounters *counters, guint32 owner, gint64 time);
/* Finds the point that comes next after (1) or last before (-1) @time. Of several points at one
 * instant, it gives any. */
gboolean tl_counters_step(const TlCounters *counters, guint32 owner, gint64 time, int direction,
                          TlCounterPoint *point);

/* Return FALSE to stop. */
typedef gboolean (*TlCounterVisitor)(TlCounterPoint point, gpointer data);
/* Visits the points in @range, in order. Returns FALSE if @visit did. */
gboolean tl_counters_visit(const TlCounters *counters, guint32 owner, TlRange range,
                           TlCounterVisitor visit, gpointer data);

/* These leave out the time in which the value is unknown, and are NAN if it always is. */
typedef struct {
    guint64 samples;
    TlCounterBounds bounds; /* with the value that holds as the range begins */
    double mean;            /* weighted by time */
    double last;
} TlCounterTotals;

/* No time passes after @end. Reads only the blocks at the range's ends, and those with a NAN. */
TlCounterTotals tl_counters_totals(const TlCounters *counters, guint32 owner, TlRange range,
                                   gint64 end);
/* Over all time. Reads nothing from the disk. */
TlCounterBounds tl_counters_bounds(const TlCounters *counters, guint32 owner);
/* Divides @range into @count equal columns, and gives the bounds of each, so that no peak is lost
 * in a drawing. A block that lies within one column is not read. */
void tl_counters_columns(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                         TlCounterBounds *columns);
/* The same from sketches, which is much faster for many samples. A column's bounds may be a little
 * too wide, and take in those of its neighbours: see sketch.h. */
void tl_counters_sketch(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                        TlCounterBounds *columns);
/* Starts to fetch what that will read. */
void tl_counters_sketch_prefetch(const TlCounters *counters, guint32 owner, TlRange range,
                                 guint count);
