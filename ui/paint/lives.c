#include "paint/lives.h"

#include <math.h>

void tl_draw_life_symbol(cairo_t *cr, const TlPalette *palette, TlLifeSymbol symbol, double x,
                         double y)
{
    cairo_new_path(cr);
    if (symbol == TL_LIFE_FORK) {
        cairo_arc(cr, x, y, 3, 0, 2 * G_PI);
    } else if (symbol == TL_LIFE_EXEC) {
        cairo_move_to(cr, x - 4, y);
        cairo_line_to(cr, x, y - 4);
        cairo_line_to(cr, x + 4, y);
        cairo_line_to(cr, x, y + 4);
        cairo_close_path(cr);
    } else {
        cairo_rectangle(cr, round(x) - 2.5, round(y) - 2.5, 5, 5);
    }
    gboolean hollow = symbol == TL_LIFE_FORK;
    tl_set_color(cr, hollow ? palette->background : palette->text, 1);
    cairo_fill_preserve(cr);
    tl_set_color(cr, hollow ? palette->text : palette->background, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void add_if_in_view(GArray *events, const TlScene *scene, TlLifeSymbol symbol, gint64 time)
{
    if (time >= scene->range.begin && time <= scene->range.end)
        TL_APPEND(events, TlLifeEvent, .symbol = symbol, .time = time);
}

GArray *tl_life_events_in_view(const TlScene *scene, guint32 thread)
{
    const TlThread *shown = tl_trace_thread(scene->trace, thread);
    const TlProcess *process = tl_trace_process(scene->trace, shown->process);
    GArray *events = TL_ARRAY_NEW(TlLifeEvent);
    add_if_in_view(events, scene, TL_LIFE_FORK, shown->birth);
    for (guint32 id = process->leader == thread ? process->program : 0; id;) {
        const TlProgram *program = tl_trace_program(scene->trace, id);
        add_if_in_view(events, scene, TL_LIFE_EXEC, program->begin);
        id = program->previous;
    }
    add_if_in_view(events, scene, TL_LIFE_EXIT, shown->end);
    return events;
}

void tl_draw_lives(cairo_t *cr, const TlScene *scene)
{
    for (guint i = tl_scene_first_row(scene); i < tl_scene_end_row(scene); i++) {
        TlRowArea area = tl_scene_row_area(scene, i);
        if (!tl_row_is_thread(area.row))
            continue;
        g_autoptr(GArray) events = tl_life_events_in_view(scene, area.row->thread);
        TL_FOREACH (TlLifeEvent, event, events)
            tl_draw_life_symbol(cr, scene->palette, event->symbol, tl_scene_x(scene, event->time),
                                tl_row_middle(area));
    }
}
