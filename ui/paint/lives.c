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

static void draw_life_at(cairo_t *cr, const TlScene *scene, TlLifeSymbol symbol, gint64 time,
                         guint row)
{
    if (time >= scene->range.begin && time <= scene->range.end)
        tl_draw_life_symbol(cr, scene->palette, symbol, tl_scene_x(scene, time),
                            tl_row_middle(tl_scene_row_area(scene, row)));
}

void tl_draw_lives(cairo_t *cr, const TlScene *scene)
{
    const TlTrace *trace = scene->trace;
    for (guint row = tl_scene_first_row(scene); row < tl_scene_end_row(scene); row++) {
        guint32 index = tl_rows_get(scene->rows, row)->thread;
        if (!tl_row_is_thread(tl_rows_get(scene->rows, row)))
            continue;
        const TlThread *thread = tl_trace_thread(trace, index);
        const TlProcess *process = tl_trace_process(trace, thread->process);
        draw_life_at(cr, scene, TL_LIFE_FORK, thread->birth, row);
        for (guint32 id = process->leader == index ? process->program : 0; id;) {
            const TlProgram *program = tl_trace_program(trace, id);
            draw_life_at(cr, scene, TL_LIFE_EXEC, program->begin, row);
            id = program->previous;
        }
        draw_life_at(cr, scene, TL_LIFE_EXIT, thread->end, row);
    }
}
