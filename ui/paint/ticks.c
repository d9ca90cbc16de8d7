#include "paint/ticks.h"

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

static void mark_block(const Grid *grid, TlLogReader *reader, guint32 block, gboolean all_events)
{
    const TlScene *scene = grid->scene;
    const TlBatch *batch = tl_log_read_block(reader, block);
    guint64 first = tl_log_block(scene->trace, block)->first_event;
    for (guint32 i = tl_batch_find(batch, scene->range.begin); i < batch->n_events; i++) {
        const TlEvent *event = &batch->events[i];
        if (event->time >= scene->range.end)
            break;
        guint32 thread = tl_trace_actor(scene->trace, event->actor)->thread;
        int rows[] = {tl_rows_find_thread(scene->rows, thread),
                      tl_rows_find_lane(scene->rows, event->lane)};
        for (guint j = 0; j < G_N_ELEMENTS(rows); j++) {
            guint row = (guint)rows[j] - grid->first_row;
            if (row >= grid->n_rows)
                continue;
            guint x = MIN((guint)tl_axis_x(grid->axis, event->time), grid->axis.count - 1);
            gboolean hit = scene->hits && tl_hits_contains(scene->hits, first + i);
            grid->ticks[(gsize)row * grid->axis.count + x] |=
                hit ? TICK_HIT : all_events * TICK_EVENT;
        }
    }
}

static gboolean has_hits(const TlScene *scene, const TlLogBlock *block)
{
    return scene->hits && tl_hits_rank(scene->hits, block->first_event + block->n_events) >
                              tl_hits_rank(scene->hits, block->first_event);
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
        if (all_events ? right < covered && events > MAX_EVENTS_READ_FOR_HITS
                       : !has_hits(scene, block))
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
    g_autoptr(GArray) blocks = blocks_to_read(&grid, all_events);
    TL_FOREACH (guint32, block, blocks)
        mark_block(&grid, log, *block, all_events);

    tl_set_color(cr, has_states ? scene->palette->text : scene->palette->states[TL_THREAD_SYSCALL],
                 1);
    fill_ticks(cr, &grid, TICK_EVENT);
    tl_set_color(cr, scene->palette->hit, 1);
    fill_ticks(cr, &grid, TICK_HIT);
}
