#include "paint/ticks.h"

#include <string.h>

/* Over states, events are at the foot of a row and hits at its head. Otherwise hits fill it. */
static TlRowArea tick_area(const TlScene *scene, guint index, TlTickKind kind)
{
    enum { EVENT_HEIGHT = 4, HIT_HEIGHT = 6 };
    TlRowArea area = tl_scene_row_area(scene, index);
    if (kind == TL_TICK_EVENT) {
        area.top += area.height - EVENT_HEIGHT;
        area.height = EVENT_HEIGHT;
    } else if (tl_trace_has_states(scene->trace)) {
        area.height = HIT_HEIGHT;
    }
    return area;
}

static void fill_ticks(cairo_t *cr, const TlEventGrid *grid, TlTickKind kind)
{
    /* A lone hit must catch the eye. */
    int widening = kind == TL_TICK_HIT ? 2 : 0;
    for (guint row = 0; row < grid->n_rows; row++) {
        const guint8 *ticks = grid->ticks + (gsize)row * grid->axis.count;
        TlRowArea area = tick_area(grid->scene, grid->first_row + row, kind);
        /* Most rows have no tick of a kind. */
        if (!memchr(ticks, (int)kind, grid->axis.count) &&
            !memchr(ticks, TL_TICK_EVENT | TL_TICK_HIT, grid->axis.count))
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

void tl_draw_ticks(cairo_t *cr, const TlEventGrid *grid)
{
    if (!grid->cells) {
        tl_set_color(cr, grid->scene->palette->text, 1);
        fill_ticks(cr, grid, TL_TICK_EVENT);
    }
    tl_set_color(cr, grid->scene->palette->hit, 1);
    fill_ticks(cr, grid, TL_TICK_HIT);
}
