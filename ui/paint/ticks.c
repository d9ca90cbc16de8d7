#include "paint/ticks.h"

#include "base/parallel.h"
#include "paint/activity-overlay.h"
#include "spans/activity.h"
#include "spans/record.h"

/* Reading the log costs by the event, so a frame reads only so many to place hits. */
enum { MAX_EVENTS_READ_FOR_HITS = 600000 };
enum { TICK_EVENT = 1, TICK_HIT = 2 };

typedef struct {
    const TlScene *scene;
    TlAxis axis;
    guint first_row, n_rows;
    guint8 *ticks; /* by row in view, then by column */
} Grid;

guint64 tl_count_events_in_view(const TlScene *scene, TlLogReader *log, guint64 limit)
{
    const TlTrace *trace = scene->trace;
    guint32 first = tl_log_block_at_time(trace, scene->range.begin);
    guint32 last = tl_log_block_at_time(trace, scene->range.end);
    if (last > first + 1) {
        const TlLogBlock *inner = tl_log_block(trace, last - 1);
        guint64 least =
            inner->first_event + inner->n_events - tl_log_block(trace, first + 1)->first_event;
        if (least > limit)
            return least;
    }
    guint64 begin = tl_log_find(log, scene->range.begin);
    return tl_log_find(log, scene->range.end) - begin;
}

static guint column_at(const Grid *grid, gint64 time)
{
    double x = tl_axis_x(grid->axis, time);
    return (guint)CLAMP(x, 0, grid->axis.count - 1);
}

static const guint64 *hits_of(const TlScene *scene, guint32 block)
{
    return scene->hits ? tl_hits_of_block(scene->hits, block) : NULL;
}

static void mark_event(const Grid *grid, const TlEvent *event, guint8 kind)
{
    const TlScene *scene = grid->scene;
    guint32 thread = tl_trace_actor(scene->trace, event->actor)->thread;
    int rows[] = {tl_rows_find_thread(scene->rows, thread),
                  tl_rows_find_lane(scene->rows, event->lane)};
    guint column = column_at(grid, event->time);
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        guint row = (guint)rows[i] - grid->first_row;
        if (row >= grid->n_rows)
            continue;
        /* Blocks on different cores may share a column. */
        guint8 *tick = &grid->ticks[(gsize)row * grid->axis.count + column];
        if (!(__atomic_load_n(tick, __ATOMIC_RELAXED) & kind))
            __atomic_fetch_or(tick, kind, __ATOMIC_RELAXED);
    }
}

typedef struct {
    const Grid *grid;
    const GArray *blocks; /* guint32 */
    gboolean all_events;
    guint next;
} Marking;

static void mark_blocks(gpointer data)
{
    Marking *marking = data;
    const TlScene *scene = marking->grid->scene;
    g_auto(TlLogReader) reader = {.trace = scene->trace, .omits_payloads = TRUE};
    for (guint next; (next = tl_take_next(&marking->next)) < marking->blocks->len;) {
        guint32 block = *TL_AT(marking->blocks, guint32, next);
        const TlBatch *batch = tl_log_read_block(&reader, block);
        const guint64 *hits = hits_of(scene, block);
        guint32 end = tl_batch_find(batch, scene->range.end);
        for (guint32 i = tl_batch_find(batch, scene->range.begin); i < end; i++) {
            gboolean is_hit = tl_block_hits_contain(hits, i);
            if (is_hit || marking->all_events)
                mark_event(marking->grid, &batch->events[i], is_hit ? TICK_HIT : TICK_EVENT);
        }
    }
}

/* The blocks in view that have something to show, and of those within one column only the first. */
static GArray *blocks_to_read(const Grid *grid, gboolean all_events)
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

static void mark_runs(const Grid *grid, const TlSpans *runs, guint index)
{
    const TlTimelineRow *row = tl_rows_get(grid->scene->rows, grid->first_row + index);
    if (row->rank != TL_RANK_MAIN)
        return;
    TlSeriesTrack track = {
        .owner = row->lane >= 0 ? tl_span_owner_of_lane(grid->scene->trace, (guint32)row->lane)
                                : row->thread};
    g_autoptr(GArray) summaries = TL_ARRAY_NEW(TlSpanSummary);
    tl_spans_sketch(runs, track, grid->axis.range, grid->axis.count, summaries);
    TL_FOREACH (TlSpanSummary, run, summaries) {
        guint first = column_at(grid, run->span.when.begin);
        memset(grid->ticks + (gsize)index * grid->axis.count + first, TICK_EVENT,
               column_at(grid, run->span.when.end) - first + 1);
    }
}

/* Runs bridge gaps that would show in a wide block of the log, so the few of those are added to
 * the @blocks to read. */
static void mark_activity(const Grid *grid, const TlSpans *runs, GArray *blocks)
{
    const TlTrace *trace = grid->scene->trace;
    for (guint index = 0; index < grid->n_rows; index++)
        mark_runs(grid, runs, index);
    for (guint32 i = tl_log_block_at_time(trace, grid->axis.range.begin);
         i < trace->blocks->len && tl_log_block(trace, i)->first_time < grid->axis.range.end; i++) {
        const TlLogBlock *block = tl_log_block(trace, i);
        if (tl_axis_x(grid->axis, block->last_time) - tl_axis_x(grid->axis, block->first_time) <=
            TL_ACTIVITY_PARTS_OF_BLOCK * TL_SLICE_PIXELS)
            continue;
        guint from =
            block->first_time < grid->axis.range.begin ? 0 : column_at(grid, block->first_time) + 1;
        guint to = block->last_time >= grid->axis.range.end ? grid->axis.count
                                                            : column_at(grid, block->last_time);
        for (guint row = 0; row < grid->n_rows && from < to; row++)
            memset(grid->ticks + (gsize)row * grid->axis.count + from, 0, to - from);
        g_array_append_val(blocks, i);
    }
}

/* Over states, events are at the foot of a row and hits at its head. Otherwise they fill it. */
static TlRowArea tick_area(const TlScene *scene, guint index, guint8 kind)
{
    enum { EVENT_HEIGHT = 5, HIT_HEIGHT = 6, EVENT_MARGIN = 3 };
    TlRowArea area = tl_scene_row_area(scene, index);
    gboolean has_states = tl_trace_has_states(scene->trace);
    if (has_states && kind == TICK_HIT) {
        area.height = HIT_HEIGHT;
    } else if (has_states) {
        area.top += area.height - EVENT_HEIGHT;
        area.height = EVENT_HEIGHT;
    } else if (kind == TICK_EVENT) {
        area.top += EVENT_MARGIN;
        area.height -= 2 * EVENT_MARGIN;
    }
    return area;
}

static void fill_ticks(cairo_t *cr, const Grid *grid, guint8 kind)
{
    /* A lone hit must catch the eye. */
    int widening = kind == TICK_HIT ? 2 : 0;
    for (guint row = 0; row < grid->n_rows; row++) {
        const guint8 *ticks = grid->ticks + (gsize)row * grid->axis.count;
        TlRowArea area = tick_area(grid->scene, grid->first_row + row, kind);
        /* Most rows have no tick of a kind. */
        if (!memchr(ticks, kind, grid->axis.count) &&
            !memchr(ticks, TICK_EVENT | TICK_HIT, grid->axis.count))
            continue;
        for (guint x = 0; x < grid->axis.count; x++) {
            guint from = x;
            while (x < grid->axis.count && ticks[x] & kind)
                x++;
            if (x > from)
                cairo_rectangle(cr, tl_gutter_width(grid->scene->font) + from - widening, area.top,
                                x - from + 2 * widening, area.height);
        }
        cairo_fill(cr);
    }
}

void tl_draw_ticks(cairo_t *cr, const TlScene *scene, TlLogReader *log)
{
    gboolean has_states = tl_trace_has_states(scene->trace);
    Grid grid = {
        .scene = scene, .axis = tl_scene_axis(scene), .first_row = tl_scene_first_row(scene)};
    gboolean all_events =
        !has_states || tl_count_events_in_view(scene, log, grid.axis.count) <= grid.axis.count;
    if ((!all_events && !scene->hits) || tl_scene_end_row(scene) <= grid.first_row)
        return;
    grid.n_rows = tl_scene_end_row(scene) - grid.first_row;
    g_autofree guint8 *ticks = g_malloc0_n(grid.n_rows, grid.axis.count);
    grid.ticks = ticks;
    const TlSpans *runs = tl_overlays_get_activity(scene->overlays);
    g_autoptr(GArray) blocks = blocks_to_read(&grid, all_events && !runs);
    if (runs)
        mark_activity(&grid, runs, blocks);
    tl_run_on_cores(blocks->len, mark_blocks,
                    &(Marking){.grid = &grid, .blocks = blocks, .all_events = all_events});

    tl_set_color(cr, has_states ? scene->palette->text : scene->palette->states[TL_THREAD_SYSCALL],
                 1);
    fill_ticks(cr, &grid, TICK_EVENT);
    tl_set_color(cr, scene->palette->hit, 1);
    fill_ticks(cr, &grid, TICK_HIT);
}
