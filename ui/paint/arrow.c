#include "paint/arrow.h"

#include <math.h>

void tl_draw_arrow(cairo_t *cr, double x1, double y1, double x2, double y2)
{
    double angle = atan2(y2 - y1, x2 - x1);
    cairo_move_to(cr, x1, y1);
    cairo_line_to(cr, x2, y2);
    cairo_stroke(cr);
    cairo_move_to(cr, x2, y2);
    cairo_line_to(cr, x2 - 7 * cos(angle - 0.42), y2 - 7 * sin(angle - 0.42));
    cairo_line_to(cr, x2 - 7 * cos(angle + 0.42), y2 - 7 * sin(angle + 0.42));
    cairo_fill(cr);
}
