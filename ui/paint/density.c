#include "paint/density.h"

#include "paint/bars.h"

#include <math.h>

enum { MARGIN = 2, WIDEST_TICK = 3, LEAST_NAMED_GAP = 150 };
/* The fullest column has the whole height. Half as many events take a tenth less, or less than
 * that if a single event would otherwise fall below the least height. */
#define HEIGHT_PER_DOUBLING 0.1F
#define LEAST_HEIGHT 0.35F

typedef struct {
    const TlEventGrid *grid;
    TlBar bar;
    float height_of_one, height_per_doubling; /* as parts of the whole */
    GArray *labels;
} Painter;

static guint total_of(const TlEventCell *cell)
{
    guint total = 0;
    for (guint type = 0; type < TL_EVENT_TYPES; type++)
        total += cell->events[type];
    return total;
}

/* The first column from @x on that has events, or the number of columns. */
static guint next_column(const TlEventGrid *grid, guint row, guint x)
{
    const guint8 *ticks = grid->ticks + (gsize)row * grid->axis.count;
    guint64 eight = 0;
    for (; x + sizeof eight <= grid->axis.count; x += sizeof eight) {
        memcpy(&eight, ticks + x, sizeof eight);
        if (eight)
            break;
    }
    while (x < grid->axis.count && !(ticks[x] & TL_TICK_EVENT))
        x++;
    return x;
}

static guint most_in_a_cell(const TlEventGrid *grid)
{
    guint most = 1;
    for (guint row = 0; row < grid->n_rows; row++)
        for (guint x = 0; (x = next_column(grid, row, x)) < grid->axis.count; x++) {
            guint total = total_of(&grid->cells[(gsize)row * grid->axis.count + x]);
            most = MAX(most, total);
        }
    return most;
}

static void paint_cell(const Painter *painter, const TlEventCell *cell, guint from, guint to)
{
    const TlBar *bar = &painter->bar;
    const TlPalette *palette = painter->grid->scene->palette;
    guint total = total_of(cell), below = 0, n_layers = 0;
    float part =
        painter->height_of_one + painter->height_per_doubling * log2f((float)MAX(total, 1));
    TlLayer layers[TL_EVENT_TYPES];
    int height = (int)(part * (float)bar->height + 0.5F), painted = 0;
    /* The commonest type lies on the floor. */
    for (guint type = TL_EVENT_TYPES; type-- > 0;) {
        if (!cell->events[type])
            continue;
        below += cell->events[type];
        int pixels = MAX((int)((guint)height * below / total) - painted, bar->scale);
        layers[n_layers++] = (TlLayer){tl_event_type_color(palette, type), pixels};
        painted += pixels;
    }
    tl_stack_paint(bar, layers, n_layers, from * (guint)bar->scale, to * (guint)bar->scale);
}

/* Shows where a thread exists, also while it has no events. */
static void paint_life(const Painter *painter, TlRowArea area)
{
    const TlScene *scene = painter->grid->scene;
    TlAxis axis = painter->grid->axis;
    TlRange life = tl_range_clip(
        tl_thread_life(scene->trace, tl_trace_thread(scene->trace, area.row->thread)), axis.range);
    TlBar line = painter->bar;
    line.top += line.height;
    line.height = line.scale;
    if (tl_range_length(life) > 0 && line.top >= 0 && line.top < line.image_height)
        tl_stack_paint(&line, &(TlLayer){scene->palette->line, line.scale}, 1,
                       (guint)tl_axis_x(axis, life.begin) * (guint)line.scale,
                       MIN((guint)tl_axis_x(axis, life.end), axis.count) * (guint)line.scale);
}

static void add_name(const Painter *painter, TlRowArea area, guint class_id, guint from, guint to)
{
    const TlScene *scene = painter->grid->scene;
    int gutter = tl_gutter_width(scene->font);
    TL_APPEND(painter->labels, TlBarLabel, .texts = {tl_trace_class(scene->trace, class_id)->name},
              .color = scene->palette->dim_text, .is_never_cut = TRUE, .left = gutter + from,
              .right = gutter + to, .middle = tl_row_middle(area));
}

static void paint_row(const Painter *painter, guint row, TlRowArea area)
{
    const TlEventGrid *grid = painter->grid;
    const TlEventCell *cells = grid->cells + (gsize)row * grid->axis.count;
    gboolean has_names =
        tl_row_is_thread(area.row) || grid->scene->trace->threads->len <= TL_FIRST_TASK;
    guint named = 0;
    for (guint x = next_column(grid, row, 0), next = 0; x < grid->axis.count; x = next) {
        guint end = x + 1;
        while ((next = next_column(grid, row, end)) == end && end < grid->axis.count &&
               memcmp(cells[x].events, cells[end].events, sizeof cells->events) == 0)
            end++;
        /* A hairline is easily missed, so a tick takes some of the room after it. */
        end = MAX(end, x + MIN((next - x) / 2, WIDEST_TICK));
        paint_cell(painter, &cells[x], x, end);
        guint class_id = cells[x].class_id;
        if (has_names && next - end >= LEAST_NAMED_GAP && end - x <= WIDEST_TICK && class_id &&
            class_id != named && total_of(&cells[x]) == 1)
            add_name(painter, area, named = class_id, end, next);
    }
}

void tl_paint_density(const TlEventGrid *grid, cairo_surface_t *image, GArray *labels)
{
    if (!grid->cells || cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return;
    const TlScene *scene = grid->scene;
    float doublings = log2f((float)most_in_a_cell(grid));
    float per_doubling = MIN(HEIGHT_PER_DOUBLING, (1 - LEAST_HEIGHT) / MAX(doublings, 1));
    g_autofree TlColor *scratch =
        tl_stack_scratch_new(tl_font_scale(scene->font, TL_THREAD_ROW_HEIGHT) * scene->scale);
    Painter painter = {.grid = grid,
                       .bar = tl_bar_in_image(scene, image),
                       .height_of_one = 1 - per_doubling * doublings,
                       .height_per_doubling = per_doubling,
                       .labels = labels};
    painter.bar.scratch = scratch;
    painter.bar.on_floor = TRUE;
    for (guint row = 0; row < grid->n_rows; row++) {
        TlRowArea area = tl_scene_row_area(scene, grid->first_row + row);
        if (area.row->rank != TL_RANK_MAIN)
            continue;
        painter.bar.top = (area.top + MARGIN) * scene->scale;
        painter.bar.height = (area.height - 2 * MARGIN) * scene->scale;
        painter.bar.background = tl_row_background(scene, grid->first_row + row);
        if (tl_row_is_thread(area.row))
            paint_life(&painter, area);
        if (painter.bar.top < painter.bar.image_height)
            paint_row(&painter, row, area);
    }
    cairo_surface_mark_dirty(image);
}
