#include "query/columns.h"

#include "base/prefetch.h"
#include "query/gathered.h"
#include "store/log.h"
#include "store/track-prefetch.h"
#include "store/track-sketch.h"

typedef struct {
    const TlTrack *track;
    TlStoreFile *file;
    TlBlockReading reading;
    TlAxis axis;
    double scale; /* columns per nanosecond */
    double column_ns;
    gint64 narrow_ns; /* TL_SPREAD_COLUMNS in time */
    TlRange life, shown;
    gboolean is_cpu;
    guint32 owned_states; /* a bit for each state that has an owner */
    TlPixelColumn *columns;
    GArray *spans;
    double min_span_width;
} Canvas;

/* Rounded down, and at most the axis's length: a trace can span centuries. */
static inline gint64 ns_of_columns(TlAxis axis, double column_ns, guint columns)
{
    double ns = columns * column_ns;
    gint64 length = tl_range_length(axis.range);
    return ns < (double)length ? (gint64)ns : length;
}

static gint64 narrow_ns_of(TlAxis axis)
{
    return ns_of_columns(axis, (double)tl_range_length(axis.range) / MAX(axis.count, 1),
                         TL_SPREAD_COLUMNS);
}

/* The columns that a stretch of time touches. It is at least a sliver of one. */
typedef struct {
    double left, right;
    guint first, last;
} Stretch;

static inline Stretch stretch_of(TlAxis axis, double scale, TlRange when)
{
    double left = (double)(when.begin - axis.range.begin) * scale;
    double right = (double)(when.end - axis.range.begin) * scale;
    guint first = MIN((guint)left, axis.count - 1), last = (guint)(right - 1e-9);
    last = MIN(last, axis.count - 1);
    return (Stretch){.left = left, .right = right, .first = first, .last = MAX(first, last)};
}

static inline float part_of(Stretch stretch, guint column)
{
    return MAX((float)(MIN(stretch.right, column + 1.0) - MAX(stretch.left, column)), 1e-12F);
}

static inline void note_states(const Canvas *canvas, TlPixelColumn *column, guint32 states,
                               guint32 owner)
{
    /* Masks, since which way this goes is as good as random. */
    guint32 owned = -(guint32)((states & canvas->owned_states) != 0);
    guint32 differs =
        -(guint32)(((column->states & canvas->owned_states) != 0) & (column->owner != owner));
    column->owner = (column->owner & ~owned) | ((owner | differs) & owned);
    column->states |= states;
}
G_STATIC_ASSERT(TL_MIXED == ~0U);

static inline void add_share(const Canvas *canvas, TlPixelColumn *column, guint state, float share,
                             guint32 owner)
{
    column->share[state] += share;
    note_states(canvas, column, 1U << state, owner);
}

/* Nothing has been added after the stretch's first column. */
static inline void add_state(const Canvas *canvas, Stretch stretch, guint state, guint32 owner)
{
    add_share(canvas, &canvas->columns[stretch.first], state, part_of(stretch, stretch.first),
              owner);
    if (stretch.last == stretch.first)
        return;
    owner = canvas->owned_states >> state & 1 ? owner : TL_MIXED;
    for (guint x = stretch.first + 1; x <= stretch.last; x++) {
        TlPixelColumn *column = &canvas->columns[x];
        column->share[state] = 1;
        column->states = 1U << state;
        column->owner = owner;
    }
    canvas->columns[stretch.last].share[state] = part_of(stretch, stretch.last);
}

static inline guint32 owner_of(const Canvas *canvas, const TlChange *change)
{
    return canvas->is_cpu ? change->subject : change->lane;
}

/* Adds to @column the changes from @change on that end by @column_end, and returns the first that
 * is left, which is at most @last. Most changes of a wide view pass here, so it keeps to registers.
 */
static inline const TlChange *add_within_column(const Canvas *canvas, TlPixelColumn *column,
                                                gint64 column_end, const TlChange *change,
                                                const TlChange *last)
{
    const float scale = (float)canvas->scale;
    /* The owners are all one if these are equal. */
    guint32 states = 0, bits_of_any = 0, bits_of_all = ~0U;
    for (; change < last && change[1].time <= column_end; change++) {
        gint64 ns = change[1].time - change->time;
        guint32 state = (guint32)(ns > 0) << change->state;
        guint32 owned = -(guint32)((state & canvas->owned_states) != 0);
        column->share[change->state] += (float)ns * scale;
        states |= state;
        bits_of_any |= owner_of(canvas, change) & owned;
        bits_of_all &= owner_of(canvas, change) | ~owned;
    }
    note_states(canvas, column, states, bits_of_any == bits_of_all ? bits_of_any : TL_MIXED);
    return change;
}

static inline void offer_span(const Canvas *canvas, TlRange when, const TlChange *change)
{
    double width = (double)tl_range_length(tl_range_clip(when, canvas->shown)) * canvas->scale;
    if (canvas->spans && width >= canvas->min_span_width)
        TL_APPEND(canvas->spans, TlStateSpan, .when = tl_range_clip(when, canvas->life),
                  .change = *change);
}

/* Adds changes that follow each other, the last of which lasts until @last_end. */
static void add_changes(gconstpointer shared, const TlChange *changes, guint32 count,
                        gint64 last_end)
{
    const Canvas own = *(const Canvas *)shared,
                 *canvas = &own; /* no store to a column can alter a copy */
    const TlChange *change = changes, *end = count ? changes + count : changes;
    while (change != end && change->time < canvas->shown.end) {
        TlRange whole = {change->time, change + 1 < end ? change[1].time : last_end};
        TlRange when = tl_range_clip(whole, canvas->shown);
        const TlChange *added = change++;
        if (when.end <= when.begin)
            continue;
        Stretch stretch = stretch_of(canvas->axis, canvas->scale, when);
        add_state(canvas, stretch, added->state, owner_of(canvas, added));
        offer_span(canvas, whole, added);
        gint64 column_end = canvas->axis.range.begin +
                            ns_of_columns(canvas->axis, canvas->column_ns, stretch.last + 1);
        change = add_within_column(canvas, &canvas->columns[stretch.last],
                                   MIN(column_end, canvas->shown.end), change, end - 1);
    }
}

/* Draws the parts from @first up to @end from their running sums. */
static void spread_parts(const Canvas *canvas, const TlTrackPart *first, const TlTrackPart *end)
{
    TlRange when = {first->time, end->time};
    const TlTotals *before = &first->before, *after = &end->before;
    guint64 lanes =
        canvas->is_cpu || after->counts[TL_COUNT_MIGRATIONS] != before->counts[TL_COUNT_MIGRATIONS]
            ? 0
            : first->lanes;
    guint32 owner = __builtin_popcountll(lanes) == 1 && !(lanes >> 63)
                        ? (guint32)__builtin_ctzll(lanes)
                        : TL_MIXED;
    Stretch stretch = stretch_of(canvas->axis, canvas->scale, tl_range_clip(when, canvas->shown));
    float ns[TL_STATE_COUNT];
    guint32 states = 0;
    for (guint state = 0; state < TL_STATE_COUNT; state++) {
        ns[state] = (float)(after->ns[state] - before->ns[state]);
        states |= (guint32)(after->ns[state] > before->ns[state]) << state;
    }
    for (guint x = stretch.first; when.end > when.begin && x <= stretch.last; x++) {
        float part = part_of(stretch, x) / (float)(when.end - when.begin);
        for (guint state = 0; state < TL_STATE_COUNT; state++)
            canvas->columns[x].share[state] += ns[state] * part;
        note_states(canvas, &canvas->columns[x], states, owner);
    }
}

/* The last part from @from on that begins by @time, searching outwards from @guess. */
static guint32 find_part_near(const TlParts *parts, guint32 from, guint32 guess, gint64 time)
{
    guint32 low = MIN(guess, parts->count), high = low + 1;
    for (guint32 step = 1; low > from && tl_part(parts, low)->time > time; step *= 2) {
        high = low;
        low -= MIN(step, low - from);
    }
    for (guint32 step = 1; high <= parts->count && tl_part(parts, high)->time <= time; step *= 2) {
        low = high;
        high = MIN(high + step, parts->count + 1);
    }
    while (high - low > 1) {
        guint32 middle = low + (high - low) / 2;
        if (tl_part(parts, middle)->time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Spreads the narrow parts from @index on, up to a column's worth at a time, and returns the first
 * that is left. A long track's index does not fit the CPU's cache, so the steps keep one length for
 * as long as it serves, and can be fetched ahead. */
static guint32 spread_narrow_parts(const Canvas *canvas, const TlParts *parts, guint32 index)
{
    enum { STEPS_AHEAD = 8 };
    gint64 column_ns = ns_of_columns(canvas->axis, canvas->column_ns, 1);
    guint32 pace = 1;
    while (index < parts->count && parts->all[index].time < canvas->shown.end) {
        gint64 begin = parts->all[index].time;
        gint64 limit = begin + MIN(column_ns, canvas->shown.end - begin);
        guint32 next = MIN(index + pace, parts->count);
        gint64 end = tl_part(parts, next)->time;
        if (end > limit || end - begin < column_ns / 2) {
            next = MAX(find_part_near(parts, index, next, limit), index + 1);
            end = tl_part(parts, next)->time;
            if (end - begin >= canvas->narrow_ns)
                break;
            pace = next - index - (next - index) / 8;
        }
        tl_prefetch_all(tl_part(parts, next + STEPS_AHEAD * pace), sizeof(TlTrackPart));
        spread_parts(canvas, &parts->all[index], tl_part(parts, next));
        index = next;
    }
    return index;
}

/* Gives @part of @column to the average of @count slices. */
static inline void add_slices(const Canvas *canvas, TlPixelColumn *column, float part,
                              const TlPageSlice *slices, guint count)
{
    /* A share is stored plus 1, and one that was rounded to nothing must stay above 0. */
    const float nearly_one = 0.9999F;
    const float step = part / (float)(count * TL_WHOLE_SLICE);
    for (const TlPageSlice *slice = slices; slice < slices + count; slice++) {
        guint32 states = 0;
#pragma GCC unroll 16
        for (guint state = 0; state < TL_STATE_COUNT; state++) {
            guint stored = *slice >> state * TL_SHARE_BITS & ((1 << TL_SHARE_BITS) - 1);
            column->share[state] += step * MAX((float)stored - nearly_one, 0);
            states |= (guint32)(stored > 0) << state;
        }
        note_states(canvas, column, states, (guint32)(*slice >> TL_SLICE_LANE_SHIFT) - 1);
    }
}

static gboolean is_sketched(const Canvas *canvas, const TlParts *parts, guint32 index)
{
    return tl_page_is_sketched(parts, index, canvas->reading, canvas->narrow_ns);
}

/* FALSE if it is damaged. */
static gboolean add_sketch(const Canvas *shared, const TlParts *parts, guint32 index)
{
    const Canvas own = *shared, *canvas = &own;
    TlPageSketch sketch;
    if (!tl_sketch_read(parts, index, canvas->reading, &sketch))
        return FALSE;
    TlRange page = tl_part_range(parts, index);
    gint64 slice_ns = tl_page_slice_ns(page), n_slices = (tl_range_length(page) - 1) / slice_ns + 1;
    double pace = canvas->column_ns / (double)slice_ns;
    double at_axis = (double)(canvas->axis.range.begin - page.begin) / (double)slice_ns + 0.5;
    Stretch stretch = stretch_of(canvas->axis, canvas->scale, tl_range_clip(page, canvas->shown));
    /* A slice goes wholly to the column of its middle. A rare state is drawn tall, and would seem
     * more frequent if it reached into the next column too. */
    for (guint x = stretch.first; x <= stretch.last; x++) {
        gint64 first = CLAMP((gint64)(at_axis + x * pace), 0, n_slices - 1);
        gint64 end = CLAMP((gint64)(at_axis + (x + 1) * pace), first + 1, n_slices);
        add_slices(canvas, &canvas->columns[x], part_of(stretch, x), sketch.slices + first,
                   (guint)(end - first));
    }
    for (guint i = 0; i < TL_PAGE_LONG_STATES; i++)
        offer_span(canvas, sketch.long_states[i].when, &sketch.long_states[i].change);
    return TRUE;
}

/* The end of the parts from @index on that are in view, and must be read. */
static guint32 end_of_wide_parts(const Canvas *canvas, const TlParts *parts, guint32 index)
{
    while (index < parts->count && parts->all[index].time < canvas->shown.end &&
           tl_range_length(tl_part_range(parts, index)) >= canvas->narrow_ns &&
           !is_sketched(canvas, parts, index))
        index++;
    return index;
}

/* A track's first block is always read. */
static void add_parts(gconstpointer data, const TlParts *parts)
{
    const Canvas *canvas = data;
    const TlPartVisitor visitor = {.block = add_changes, .page = add_parts, .data = canvas};
    TlRange shown = canvas->shown;
    for (guint32 i = tl_parts_find(parts, shown.begin), end = 0; i < parts->count; i = end) {
        if (parts->all[i].first_block > 0)
            i = spread_narrow_parts(canvas, parts, i);
        if (i == parts->count || parts->all[i].time >= shown.end)
            return;
        end = i + 1;
        if (is_sketched(canvas, parts, i) && add_sketch(canvas, parts, i))
            continue;
        end = end_of_wide_parts(canvas, parts, end);
        tl_parts_visit(canvas->track, canvas->file, parts, i, end, canvas->reading, &visitor);
    }
}

static guint32 owned_states(gboolean is_cpu)
{
    guint32 states = 0;
    for (guint state = 0; state < TL_STATE_COUNT; state++)
        if (is_cpu ? tl_cpu_occupancy(state) == TL_CPU_BUSY : tl_state_is_on_cpu(state))
            states |= 1U << state;
    return states;
}

static void fill_columns(const TlTrace *trace, const TlTrack *track, Canvas canvas)
{
    for (guint x = 0; x < canvas.axis.count; x++)
        canvas.columns[x] = (TlPixelColumn){.owner = TL_MIXED};
    canvas.shown = tl_range_clip(canvas.life, canvas.axis.range);
    if (canvas.axis.count == 0 || tl_range_length(canvas.shown) == 0)
        return;
    canvas.scale = canvas.axis.count / (double)tl_range_length(canvas.axis.range);
    canvas.column_ns = 1 / canvas.scale;
    canvas.narrow_ns = narrow_ns_of(canvas.axis);
    canvas.owned_states = owned_states(canvas.is_cpu);
    canvas.track = track;
    canvas.file = trace->file;
    TlParts top = tl_track_top(track);
    add_changes(&canvas, &(TlChange){.time = -TL_MAX_TIME, .lane = TL_NO_LANE}, 1,
                tl_part(&top, 0)->time);
    tl_parts_prefetch_behind_pages(track, trace->file, &top, canvas.reading, canvas.shown,
                                   canvas.narrow_ns);
    add_parts(&canvas, &top);
    add_changes(&canvas, track->tail, track->n_tail, TL_MAX_TIME);
}

void tl_thread_columns(const TlTrace *trace, guint32 thread, TlAxis axis, TlPixelColumn *columns,
                       GArray *spans, double min_width)
{
    const TlThread *shown = tl_trace_thread(trace, thread);
    fill_columns(trace, &shown->track,
                 (Canvas){.reading = tl_thread_reading(trace, thread, axis.range),
                          .axis = axis,
                          .life = tl_thread_life(trace, shown),
                          .columns = columns,
                          .spans = spans,
                          .min_span_width = min_width});
}

static const TlTrack *track_of_lane(const TlTrace *trace, guint32 lane)
{
    static const TlTrack none;
    return lane < trace->tracks->len ? TL_AT(trace->tracks, TlTrack, lane) : &none;
}

void tl_cpu_columns(const TlTrace *trace, guint32 lane, TlAxis axis, TlPixelColumn *columns,
                    GArray *spans, double min_width)
{
    fill_columns(trace, track_of_lane(trace, lane),
                 (Canvas){.reading = tl_lane_reading(trace, lane, axis.range),
                          .axis = axis,
                          .life = {trace->start, trace->end},
                          .is_cpu = TRUE,
                          .columns = columns,
                          .spans = spans,
                          .min_span_width = min_width});
}

static void prefetch(const TlTrace *trace, const TlTrack *track, TlBlockReading reading,
                     TlRange shown, TlAxis axis)
{
    TlParts top = tl_track_top(track);
    tl_parts_prefetch(track, trace->file, &top, reading, shown, narrow_ns_of(axis));
}

void tl_thread_columns_prefetch(const TlTrace *trace, guint32 thread, TlAxis axis)
{
    const TlThread *shown = tl_trace_thread(trace, thread);
    prefetch(trace, &shown->track, tl_thread_reading(trace, thread, axis.range),
             tl_range_clip(tl_thread_life(trace, shown), axis.range), axis);
}

void tl_cpu_columns_prefetch(const TlTrace *trace, guint32 lane, TlAxis axis)
{
    prefetch(trace, track_of_lane(trace, lane), tl_lane_reading(trace, lane, axis.range),
             tl_trace_clip(trace, axis.range), axis);
}

void tl_busy_columns(const TlTrace *trace, TlAxis axis, float *busy)
{
    g_autofree TlPixelColumn *columns = g_new(TlPixelColumn, axis.count);
    memset(busy, 0, axis.count * sizeof *busy);
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        tl_cpu_columns_prefetch(trace, lane, axis);
    for (guint32 lane = 0; lane < trace->tracks->len; lane++) {
        tl_cpu_columns(trace, lane, axis, columns, NULL, 0);
        for (guint x = 0; x < axis.count; x++)
            busy[x] += columns[x].share[TL_CPU_BUSY] + columns[x].share[TL_CPU_IRQ_BUSY] +
                       columns[x].share[TL_CPU_SOFTIRQ_BUSY];
    }
}

void tl_event_columns(const TlTrace *trace, const TlHits *hits, TlAxis axis, float *counts)
{
    memset(counts, 0, axis.count * sizeof *counts);
    double scale = axis.count / (double)MAX(tl_range_length(axis.range), 1);
    g_auto(TlLogReader) reader = {.trace = trace, .omits_payloads = TRUE};
    for (guint32 index = tl_log_block_at_time(trace, axis.range.begin);
         axis.count && index < trace->blocks->len &&
         tl_log_block(trace, index)->first_time < axis.range.end;
         index++) {
        const TlLogBlock *block = tl_log_block(trace, index);
        guint64 first = block->first_event, end = first + block->n_events;
        guint64 count = hits ? tl_hits_rank(hits, end) - tl_hits_rank(hits, first) : end - first;
        TlRange when = {block->first_time, block->last_time + 1};
        double width = (double)tl_range_length(when) * scale;
        /* Reading a block costs as much as painting a row, so a view of many reads none. */
        if (count &&
            width < MAX(TL_SPREAD_COLUMNS, trace->blocks->len > 256 ? axis.count / 64 : 0)) {
            Stretch stretch = stretch_of(axis, scale, tl_range_clip(when, axis.range));
            for (guint x = stretch.first; x <= stretch.last; x++)
                counts[x] += (float)((double)count * part_of(stretch, x) / width);
        } else if (count) {
            const TlBatch *batch = tl_log_read_block(&reader, index);
            guint32 last = tl_batch_find(batch, axis.range.end);
            for (guint32 i = tl_batch_find(batch, axis.range.begin); i < last; i++)
                if (!hits || tl_block_hits_contain(tl_hits_of_block(hits, index), i))
                    counts[MIN((guint)((double)(batch->events[i].time - axis.range.begin) * scale),
                               axis.count - 1)]++;
        }
    }
}
