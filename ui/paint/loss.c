#include "paint/loss.h"

#include <math.h>

void tl_draw_loss(cairo_t *cr, const TlScene *scene)
{
    const TlRows *rows = scene->rows;
    if (!tl_rows_have_lanes(rows))
        return;
    TL_FOREACH (TlFinding, finding, scene->trace->findings) {
        if (!tl_finding_is_loss_in(finding, scene->range))
            continue;
        double left = floor(tl_scene_x(scene, finding->when.begin));
        double width = MAX(tl_scene_x(scene, finding->when.end) - left, 1);
        int row = finding->lane < 0 ? -1 : tl_rows_find_lane(rows, (guint32)finding->lane);
        if (row < 0 && finding->lane >= 0)
            continue;
        double top = row < 0 ? 0 : tl_scene_row_top(scene, (guint)row);
        tl_fill(cr, scene->palette->loss, 0.13, left, top, width,
                row < 0 ? scene->height : tl_rows_height(rows, (guint)row));
        tl_fill(cr, scene->palette->loss, 0.9, left, top, width, 2);
    }
}
