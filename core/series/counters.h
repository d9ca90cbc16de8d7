/* Stored values that change over time, such as the length of a lock's queue. A value holds until
 * its owner's next one, and is unknown before the first. */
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
/* Over all time. Reads nothing from the disk. */
TlCounterBounds tl_counters_bounds(const TlCounters *counters, guint32 owner);
/* Divides @range into @count equal columns, and gives the bounds of each, so that no peak is lost
 * in a drawing. A block that lies within one column is not read. */
void tl_counters_columns(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                         TlCounterBounds *columns);
