#include "paint/event-grid.h"

#include "base/parallel.h"
#include "paint/activity-overlay.h"
#include "spans/activity.h"
#include "spans/record.h"

/* Reading the log costs by the event, so a frame reads only so many to place hits. */
enum { MAX_EVENTS_READ_FOR_HITS = 600000 };
enum { MOST_IN_CELL = 60000 };

guint64 tl_count_events_in_view(TlLogReader *log, TlRange range, guint64 limit)
{
    const TlTrace *trace = log->trace;
    guint32 first = tl_log_block_at_time(trace, range.begin);
    guint32 last = tl_log_block_at_time(trace, range.end);
    if (last > first + 1) {
        const TlLogBlock *inner = tl_log_block(trace, last - 1);
        guint64 least =
            inner->first_event + inner->n_events - tl_log_block(trace, first + 1)->first_event;
        if (least > limit)
            return least;
    }
    guint64 begin = tl_log_find(log, range.begin);
    return tl_log_find(log, range.end) - begin;
}

gboolean tl_shows_all_events(TlLogReader *log, TlAxis axis)
{
    return !tl_trace_has_states(log->trace) ||
           tl_count_events_in_view(log, axis.range, axis.count) <= axis.count;
}

static guint column_at(const TlEventGrid *grid, gint64 time)
{
    double x = tl_axis_x(grid->axis, time);
    return (guint)CLAMP(x, 0, grid->axis.count - 1);
}

static const guint64 *hits_of(const TlScene *scene, guint32 block)
{
    return scene->hits ? tl_hits_of_block(scene->hits, block) : NULL;
}

typedef struct {
    const TlEventGrid *grid;
    const GArray *blocks; /* guint32 */
    const guint8 *types;  /* by class; NULL if the grid has no cells */
    gboolean all_events;
    gboolean has_averages; /* only wide blocks are read for their events */
    guint next;
} Marking;

/* Runs bridge gaps that would show in such a block, so it is read. */
static gboolean is_wide(const TlEventGrid *grid, TlRange block)
{
    return tl_axis_x(grid->axis, block.end) - tl_axis_x(grid->axis, block.begin) >
           TL_ACTIVITY_PARTS_OF_BLOCK * TL_SLICE_PIXELS;
}

/* Blocks on different cores may share the columns at their ends. */
static void count_event(TlEventCell *cell, guint type, guint16 class_id, gboolean is_shared)
{
    __atomic_store_n(&cell->class_id, class_id, __ATOMIC_RELAXED);
    if (!is_shared)
        cell->events[type]++;
    else if (__atomic_load_n(&cell->events[type], __ATOMIC_RELAXED) < MOST_IN_CELL)
        __atomic_fetch_add(&cell->events[type], 1, __ATOMIC_RELAXED);
}

/* The rows in the grid that show an event. Each is at least @grid->n_rows if there is none. */
static inline void find_rows(const TlEventGrid *grid, guint32 thread, guint32 lane, guint rows[2])
{
    const TlRows *all = grid->scene->rows;
    rows[0] = (guint)(tl_rows_have_threads(all) ? tl_rows_find_thread(all, thread) : -1) -
              grid->first_row;
    rows[1] = (guint)tl_rows_find_lane(all, lane) - grid->first_row;
}

static inline void add_tick(guint8 *tick, TlTickKind kind)
{
    if (!(__atomic_load_n(tick, __ATOMIC_RELAXED) & kind))
        __atomic_fetch_or(tick, kind, __ATOMIC_RELAXED);
}

static void mark_events(const Marking *marking, TlLogReader *reader, guint32 index)
{
    const TlEventGrid *grid = marking->grid;
    const TlTrace *trace = grid->scene->trace;
    const TlLogBlock *block = tl_log_block(trace, index);
    const TlBatch *batch = tl_log_read_block(reader, index);
    guint ends[] = {column_at(grid, block->first_time), column_at(grid, block->last_time)}, rows[2];
    guint32 end = tl_batch_find(batch, grid->axis.range.end);
    for (guint32 i = tl_batch_find(batch, grid->axis.range.begin); i < end; i++) {
        const TlEvent *event = &batch->events[i];
        find_rows(grid, tl_trace_actor(trace, event->actor)->thread, event->lane, rows);
        for (guint k = 0; k < G_N_ELEMENTS(rows); k++) {
            if (rows[k] >= grid->n_rows)
                continue;
            guint column = column_at(grid, event->time);
            gsize place = (gsize)rows[k] * grid->axis.count + column;
            add_tick(&grid->ticks[place], TL_TICK_EVENT);
            if (marking->types && event->class_id < trace->n_classes)
                count_event(&grid->cells[place], marking->types[event->class_id], event->class_id,
                            column == ends[0] || column == ends[1]);
        }
    }
}

static void mark_hits(const TlEventGrid *grid, TlLogReader *reader, guint32 index)
{
    g_autoptr(GArray) places = tl_hits_places(grid->scene->hits, reader, index);
    guint rows[2];
    TL_FOREACH (TlHitPlace, hit, places) {
        if (!tl_range_contains(grid->axis.range, hit->time))
            continue;
        find_rows(grid, hit->thread, hit->lane, rows);
        for (guint k = 0; k < G_N_ELEMENTS(rows); k++)
            if (rows[k] < grid->n_rows)
                add_tick(
                    &grid->ticks[(gsize)rows[k] * grid->axis.count + column_at(grid, hit->time)],
                    TL_TICK_HIT);
    }
}

static void mark_block(const Marking *marking, TlLogReader *reader, guint32 index)
{
    const TlEventGrid *grid = marking->grid;
    const TlLogBlock *block = tl_log_block(grid->scene->trace, index);
    if (marking->all_events &&
        (!marking->has_averages || is_wide(grid, (TlRange){block->first_time, block->last_time})))
        mark_events(marking, reader, index);
    if (hits_of(grid->scene, index))
        mark_hits(grid, reader, index);
}

static void mark_blocks(gpointer data)
{
    Marking *marking = data;
    g_auto(TlLogReader) reader = {.trace = marking->grid->scene->trace, .omits_payloads = TRUE};
    for (guint next; (next = tl_take_next(&marking->next)) < marking->blocks->len;)
        mark_block(marking, &reader, *TL_AT(marking->blocks, guint32, next));
}

/* The blocks in view that have something to show, and of those within one column only the first. */
static GArray *blocks_to_read(const TlEventGrid *grid, gboolean all_events)
{
    const TlScene *scene = grid->scene;
    GArray *blocks = TL_ARRAY_NEW(guint32);
    guint64 events = 0;
    double covered = -1;
    for (guint32 i = tl_log_block_at_time(scene->trace, scene->range.begin);
         i < scene->trace->blocks->len; i++) {
        const TlLogBlock *block = tl_log_block(scene->trace, i);
        if (block->first_time >= scene->range.end)
            break;
        double right = tl_axis_x(grid->axis, block->last_time);
        if (all_events ? right < covered && events > MAX_EVENTS_READ_FOR_HITS : !hits_of(scene, i))
            continue;
        covered = right + 1;
        events += block->n_events;
        g_array_append_val(blocks, i);
        if (!all_events && events > MAX_EVENTS_READ_FOR_HITS) {
            g_array_set_size(blocks, 0);
            break;
        }
    }
    return blocks;
}

static void mark_runs(const TlEventGrid *grid, const TlSpans *runs, guint index)
{
    const TlTimelineRow *row = tl_rows_get(grid->scene->rows, grid->first_row + index);
    if (row->rank != TL_RANK_MAIN)
        return;
    TlSeriesTrack track = {
        .owner = row->lane >= 0 ? tl_span_owner_of_lane(grid->scene->trace, (guint32)row->lane)
                                : row->thread};
    g_autoptr(GArray) summaries = TL_ARRAY_NEW(TlSpanSummary);
    tl_spans_sketch_prefetch(runs, track, grid->axis.range, grid->axis.count);
    tl_spans_sketch(runs, track, grid->axis.range, grid->axis.count, summaries);
    TL_FOREACH (TlSpanSummary, run, summaries) {
        guint first = column_at(grid, run->span.when.begin);
        memset(grid->ticks + (gsize)index * grid->axis.count + first, TL_TICK_EVENT,
               column_at(grid, run->span.when.end) - first + 1);
    }
}

/* Takes back what the runs say about the wide blocks, and adds those to the @blocks to read. */
static void leave_out_wide_blocks(const TlEventGrid *grid, GArray *blocks)
{
    const TlTrace *trace = grid->scene->trace;
    gboolean reads_hits = blocks->len > 0;
    for (guint32 i = tl_log_block_at_time(trace, grid->axis.range.begin);
         i < trace->blocks->len && tl_log_block(trace, i)->first_time < grid->axis.range.end; i++) {
        const TlLogBlock *block = tl_log_block(trace, i);
        if (!is_wide(grid, (TlRange){block->first_time, block->last_time}))
            continue;
        guint from =
            block->first_time < grid->axis.range.begin ? 0 : column_at(grid, block->first_time) + 1;
        guint to = block->last_time >= grid->axis.range.end ? grid->axis.count
                                                            : column_at(grid, block->last_time);
        for (guint row = 0; row < grid->n_rows && from < to; row++)
            memset(grid->ticks + (gsize)row * grid->axis.count + from, 0, to - from);
        if (!reads_hits || !hits_of(grid->scene, i))
            g_array_append_val(blocks, i);
    }
}

/* Shares the @part of an entry's events among the columns from @from to @to that have any. */
static void spread_entry(const TlEventGrid *grid, const TlTallyEntry *entry, guint from, guint to,
                         float part)
{
    const TlRows *rows = grid->scene->rows;
    guint row = (guint)(entry->lane < 0 ? tl_rows_find_thread(rows, entry->thread)
                                        : tl_rows_find_lane(rows, (guint32)entry->lane)) -
                grid->first_row;
    if (row >= grid->n_rows)
        return;
    const guint8 *ticks = grid->ticks + (gsize)row * grid->axis.count;
    TlEventCell *cells = grid->cells + (gsize)row * grid->axis.count;
    guint columns = 0, commonest = 0;
    for (guint type = 1; type < TL_EVENT_TYPES; type++)
        commonest = entry->events[type] > entry->events[commonest] ? type : commonest;
    for (guint x = from; x <= to; x++)
        columns += ticks[x];
    for (guint type = 0; type < TL_EVENT_TYPES && columns > 0; type++) {
        if (!entry->events[type])
            continue;
        /* Rounding is carried on, so that a rare type does not appear in every column. */
        float each = (float)entry->events[type] * part / (float)columns, due = 0.5F;
        if (type == commonest)
            each = MAX(each, 1);
        for (guint x = from; x <= to; x++) {
            due += ticks[x] ? each : 0;
            guint whole = (guint)due;
            due -= (float)whole;
            cells[x].events[type] = (guint16)MIN(cells[x].events[type] + whole, MOST_IN_CELL);
        }
    }
}

static void spread_tally(const TlEventGrid *grid, const TlEventTally *tally)
{
    TlRange range = grid->axis.range;
    for (const TlTallySlice *slice = tally->slices;
         slice < tally->slices + tally->n_slices && slice->when.begin < range.end; slice++) {
        if (slice->when.end < range.begin ||
            (tally->blocks_per_slice == 1 && is_wide(grid, slice->when)))
            continue;
        float part = (float)(tl_range_length(tl_range_clip(slice->when, range)) + 1) /
                     (float)(tl_range_length(slice->when) + 1);
        guint from = column_at(grid, slice->when.begin), to = column_at(grid, slice->when.end);
        TL_FOREACH (TlTallyEntry, entry, slice->entries)
            spread_entry(grid, entry, from, to, part);
    }
}

TlEventGrid tl_event_grid_new(const TlScene *scene, TlLogReader *log)
{
    TlEventGrid grid = {
        .scene = scene, .axis = tl_scene_axis(scene), .first_row = tl_scene_first_row(scene)};
    gboolean all_events = tl_shows_all_events(log, grid.axis);
    if ((!all_events && !scene->hits) || tl_scene_end_row(scene) <= grid.first_row)
        return grid;
    grid.n_rows = tl_scene_end_row(scene) - grid.first_row;
    grid.ticks = g_malloc0_n(grid.n_rows, grid.axis.count);
    g_autofree guint8 *types = NULL;
    if (!tl_trace_has_states(scene->trace)) {
        TlEventTypes commonest = tl_overlays_get_event_types(scene->overlays, scene->trace);
        types = tl_event_types_by_class(&commonest, scene->trace);
        grid.cells = g_new0(TlEventCell, (gsize)grid.n_rows * grid.axis.count);
    }
    const TlSpans *runs = grid.cells ? tl_overlays_get_activity(scene->overlays) : NULL;
    g_autoptr(GArray) blocks = blocks_to_read(&grid, all_events && !runs);
    if (runs) {
        for (guint index = 0; index < grid.n_rows; index++)
            mark_runs(&grid, runs, index);
        leave_out_wide_blocks(&grid, blocks);
        spread_tally(&grid, tl_overlays_get_tally(scene->overlays));
    }
    tl_run_on_cores(blocks->len, mark_blocks,
                    &(Marking){.grid = &grid,
                               .blocks = blocks,
                               .types = types,
                               .all_events = all_events,
                               .has_averages = runs != NULL});
    return grid;
}

void tl_event_grid_clear(TlEventGrid *grid)
{
    g_clear_pointer(&grid->ticks, g_free);
    g_clear_pointer(&grid->cells, g_free);
}
