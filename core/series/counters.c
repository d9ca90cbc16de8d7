#include "series/counters.h"

#include <math.h>

/* A whole or short number has its set bits at the top. With the bytes swapped, it is stored small.
 */
static guint64 number_of(double value)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    return GUINT64_SWAP_LE_BE(bits);
}

static double value_of(guint64 number)
{
    guint64 bits = GUINT64_SWAP_LE_BE(number);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Halved, since the difference of two finite numbers may not be finite. */
static double half_step(const TlSeriesBlock *block)
{
    return (block->max / 2 - block->min / 2) / TL_VALUE_STEPS;
}

static void sketch_values(const TlCounterPoint *points, guint count, TlSeriesBlock *block)
{
    gint64 length = tl_slice_length(block->when, TL_VALUE_SLICES);
    double step = half_step(block);
    const TlCounterPoint *held = points, *last = points + count - 1;
    for (guint slice = 0; slice < TL_VALUE_SLICES && step > 0 && isfinite(step); slice++) {
        gint64 end = tl_slice_range(block->when, length, slice, 1).end;
        double min = held->value, max = held->value;
        for (; held < last && held[1].time < end; held++) {
            min = fmin(min, held[1].value);
            max = fmax(max, held[1].value);
        }
        double low = floor((min / 2 - block->min / 2) / step),
               high = ceil((max / 2 - block->min / 2) / step);
        block->values.bounds[slice] =
            (guint)CLAMP(low, 0, TL_VALUE_STEPS) | (guint)CLAMP(high, 0, TL_VALUE_STEPS) << 4;
    }
}

static void pack(void *records, guint count, TlSeriesBytes *bytes, TlSeriesBlock *block)
{
    const TlCounterPoint *points = records;
    block->when = (TlRange){points[0].time, points[0].time};
    block->min = block->max = NAN;
    for (const TlCounterPoint *point = points; point < points + count; point++) {
        tl_series_put_number(bytes, (guint64)MAX(point->time - block->when.end, 0));
        tl_series_put_number(bytes, number_of(point->value));
        block->area += block->last * (double)MAX(point->time - block->when.end, 0);
        block->n_unknown += isnan(point->value) != 0;
        block->when.end = MAX(block->when.end, point->time);
        block->min = fmin(block->min, point->value);
        block->max = fmax(block->max, point->value);
        block->last = point->value;
    }
    if (block->n_unknown == 0)
        sketch_values(points, count, block);
}

/* Returns the number of points, which is 0 if the file is damaged. */
static guint unpack(const TlCounters *counters, const TlSeriesBlock *block,
                    TlCounterPoint points[TL_SERIES_BLOCK])
{
    TlSeriesBytes bytes;
    if (!tl_series_read(&counters->series, block, &bytes))
        return 0;
    gint64 time = block->when.begin;
    for (guint i = 0; i < block->count; i++) {
        guint64 delay = tl_series_take_number(&bytes);
        time += (gint64)MIN(delay, (guint64)(block->when.end - time));
        points[i] =
            (TlCounterPoint){.time = time, .value = value_of(tl_series_take_number(&bytes))};
    }
    return block->count;
}

TlCounterWriter *tl_counter_writer_new(TlStoreFile *file)
{
    return (TlCounterWriter *)tl_series_writer_new(file, sizeof(TlCounterPoint), pack);
}

void tl_counter_writer_add(TlCounterWriter *writer, guint32 owner, TlCounterPoint point)
{
    tl_series_writer_add(tl_counter_writer_series(writer), (TlSeriesTrack){.owner = owner}, &point);
}

static TlSeriesBlocks blocks_in(const TlCounters *counters, guint32 owner, TlRange range)
{
    return tl_series_blocks(&counters->series, (TlSeriesTrack){.owner = owner}, range);
}

double tl_counters_value_at(const TlCounters *counters, guint32 owner, gint64 time)
{
    TlSeriesBlocks begun = blocks_in(counters, owner, (TlRange){G_MININT64, time + 1});
    if (begun.begin == begun.end)
        return NAN;
    const TlSeriesBlock *block = begun.end - 1;
    if (block->when.end <= time)
        return block->last;
    TlCounterPoint points[TL_SERIES_BLOCK];
    double value = NAN;
    for (guint i = 0, count = unpack(counters, block, points); i < count && points[i].time <= time;
         i++)
        value = points[i].value;
    return value;
}

gboolean tl_counters_step(const TlCounters *counters, guint32 owner, gint64 time, int direction,
                          TlCounterPoint *point)
{
    TlRange side = {.begin = time + 1, .end = G_MAXINT64};
    if (direction < 0)
        side = (TlRange){.begin = G_MININT64, .end = time};
    TlSeriesBlocks blocks = blocks_in(counters, owner, side);
    if (blocks.begin == blocks.end)
        return FALSE;
    TlCounterPoint points[TL_SERIES_BLOCK];
    guint count = unpack(counters, direction < 0 ? blocks.end - 1 : blocks.begin, points);
    for (guint i = 0; i < count; i++) {
        *point = points[direction < 0 ? count - 1 - i : i];
        if (tl_range_contains(side, point->time))
            return TRUE;
    }
    return FALSE;
}

static gboolean visit_block(const TlCounters *counters, const TlSeriesBlock *block, TlRange range,
                            TlCounterVisitor visit, gpointer data)
{
    TlCounterPoint points[TL_SERIES_BLOCK];
    for (guint i = 0, count = unpack(counters, block, points); i < count; i++)
        if (tl_range_contains(range, points[i].time) && !visit(points[i], data))
            return FALSE;
    return TRUE;
}

gboolean tl_counters_visit(const TlCounters *counters, guint32 owner, TlRange range,
                           TlCounterVisitor visit, gpointer data)
{
    TlSeriesBlocks blocks = blocks_in(counters, owner, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++)
        if (!visit_block(counters, block, range, visit, data))
            return FALSE;
    return TRUE;
}

static void widen(TlCounterBounds *bounds, double min, double max)
{
    *bounds = (TlCounterBounds){.min = fmin(bounds->min, min), .max = fmax(bounds->max, max)};
}

TlCounterBounds tl_counters_bounds(const TlCounters *counters, guint32 owner)
{
    TlCounterBounds bounds = {.min = NAN, .max = NAN};
    TlSeriesBlocks blocks = tl_series_owner_blocks(&counters->series, owner);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++)
        widen(&bounds, block->min, block->max);
    return bounds;
}

typedef struct {
    TlCounterTotals totals;
    TlCounterPoint held;
    double area;
    gint64 known_ns;
} Sum;

static void hold_until(Sum *sum, gint64 time)
{
    if (time > sum->held.time && !isnan(sum->held.value)) {
        sum->area += sum->held.value * (double)(time - sum->held.time);
        sum->known_ns += time - sum->held.time;
        sum->totals.last = sum->held.value;
        widen(&sum->totals.bounds, sum->held.value, sum->held.value);
    }
}

static gboolean add_point(TlCounterPoint point, gpointer data)
{
    Sum *sum = data;
    hold_until(sum, point.time);
    sum->held = point;
    if (!isnan(point.value)) {
        sum->totals.samples++;
        sum->totals.last = point.value;
        widen(&sum->totals.bounds, point.value, point.value);
    }
    return TRUE;
}

static void add_block(Sum *sum, const TlSeriesBlock *block)
{
    hold_until(sum, block->when.begin);
    sum->held = (TlCounterPoint){.time = block->when.end, .value = block->last};
    sum->area += block->area;
    sum->known_ns += tl_range_length(block->when);
    sum->totals.samples += block->count;
    sum->totals.last = block->last;
    widen(&sum->totals.bounds, block->min, block->max);
}

TlCounterTotals tl_counters_totals(const TlCounters *counters, guint32 owner, TlRange range,
                                   gint64 end)
{
    Sum sum = {.totals = {.bounds = {.min = NAN, .max = NAN}, .mean = NAN, .last = NAN}};
    if (tl_range_length(range) == 0)
        return sum.totals;
    sum.held = (TlCounterPoint){.time = range.begin,
                                .value = tl_counters_value_at(counters, owner, range.begin - 1)};
    TlSeriesBlocks blocks = blocks_in(counters, owner, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++)
        if (block->n_unknown == 0 && block->when.begin >= range.begin &&
            block->when.end < range.end)
            add_block(&sum, block);
        else
            visit_block(counters, block, range, add_point, &sum);
    hold_until(&sum, MIN(range.end, end));
    /* Rounding must not take the mean of a constant away from it. */
    if (sum.known_ns > 0)
        sum.totals.mean =
            CLAMP(sum.area / (double)sum.known_ns, sum.totals.bounds.min, sum.totals.bounds.max);
    return sum.totals;
}

/* Fills columns from left to right. */
typedef struct {
    TlRange range;
    guint count, begun;
    TlCounterBounds *columns;
    double value; /* that holds now */
    gboolean uses_sketches;
    gint64 next_start; /* of the first column that is not begun */
} Sweep;

/* The first instant of a column; the end of the range for the one after the last. */
static gint64 start_of(const Sweep *sweep, guint column)
{
    gint64 length = tl_range_length(sweep->range);
    return sweep->range.begin + length / sweep->count * column +
           length % sweep->count * column / sweep->count;
}

/* Begins the columns up to that of @time. The value that holds counts in each, except in one that
 * begins just as that value is replaced. */
static TlCounterBounds *advance_to(Sweep *sweep, gint64 time)
{
    while (sweep->begun < sweep->count && sweep->next_start <= time) {
        double held = sweep->next_start < time ? sweep->value : NAN;
        sweep->columns[sweep->begun++] = (TlCounterBounds){.min = held, .max = held};
        sweep->next_start = start_of(sweep, sweep->begun);
    }
    return &sweep->columns[sweep->begun - 1];
}

static double value_at_step(const TlSeriesBlock *block, guint step)
{
    if (step == TL_VALUE_STEPS)
        return block->max;
    return block->min + half_step(block) * step + half_step(block) * step;
}

/* FALSE if the block's sketch will not do. */
static gboolean sweep_sketch(Sweep *sweep, const TlSeriesBlock *block)
{
    gint64 length = tl_slice_length(block->when, TL_VALUE_SLICES);
    if (block->n_unknown || block->when.begin < sweep->range.begin ||
        block->when.end >= sweep->range.end ||
        length / TL_SLICE_PIXELS > tl_range_length(sweep->range) / sweep->count)
        return FALSE;
    for (guint slice = 0; slice < TL_VALUE_SLICES; slice++) {
        TlRange when = tl_slice_range(block->when, length, slice, 1);
        if (when.begin >= when.end)
            break;
        TlCounterBounds *column = advance_to(sweep, when.begin);
        sweep->value = NAN;
        guint bounds = block->values.bounds[slice];
        double min = value_at_step(block, bounds & TL_VALUE_STEPS),
               max = value_at_step(block, bounds >> 4);
        for (const TlCounterBounds *last = advance_to(sweep, when.end - 1); column <= last;
             column++)
            widen(column, min, max);
    }
    sweep->value = block->last;
    return TRUE;
}

static void sweep_block(Sweep *sweep, const TlCounters *counters, const TlSeriesBlock *block)
{
    if (block->when.begin >= sweep->range.begin) {
        TlCounterBounds *column = advance_to(sweep, block->when.begin);
        if (block->when.end < sweep->next_start) {
            widen(column, block->min, block->max);
            sweep->value = block->last;
            return;
        }
    }
    if (sweep->uses_sketches && sweep_sketch(sweep, block))
        return;
    TlCounterPoint points[TL_SERIES_BLOCK];
    for (guint i = 0, count = unpack(counters, block, points); i < count; i++)
        if (tl_range_contains(sweep->range, points[i].time)) {
            widen(advance_to(sweep, points[i].time), points[i].value, points[i].value);
            sweep->value = points[i].value;
        }
}

static void sweep_columns(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                          TlCounterBounds *columns, gboolean uses_sketches)
{
    if (count == 0)
        return;
    Sweep sweep = {.range = range,
                   .count = count,
                   .columns = columns,
                   .uses_sketches = uses_sketches,
                   .next_start = range.begin,
                   .value = tl_counters_value_at(counters, owner, range.begin - 1)};
    TlSeriesBlocks blocks = blocks_in(counters, owner, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++)
        sweep_block(&sweep, counters, block);
    advance_to(&sweep, G_MAXINT64);
    /* With more columns than nanoseconds, several begin at one instant. The last has its value. */
    for (guint column = count - 1; column-- > 0;)
        if (start_of(&sweep, column) == start_of(&sweep, column + 1))
            columns[column] = columns[column + 1];
}

void tl_counters_columns(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                         TlCounterBounds *columns)
{
    sweep_columns(counters, owner, range, count, columns, FALSE);
}

void tl_counters_sketch(const TlCounters *counters, guint32 owner, TlRange range, guint count,
                        TlCounterBounds *columns)
{
    sweep_columns(counters, owner, range, count, columns, TRUE);
}

void tl_counters_sketch_prefetch(const TlCounters *counters, guint32 owner, TlRange range,
                                 guint count)
{
    double column_ns = (double)tl_range_length(range) / MAX(count, 1);
    tl_series_prefetch(&counters->series, blocks_in(counters, owner, range),
                       column_ns * TL_SLICE_PIXELS * TL_VALUE_SLICES);
}
