#include "paint/call-rows.h"

#include "export/flame.h"
#include "paint/pane.h"
#include "paint/stretches.h"
#include "paint/text.h"

#include <glib/gi18n.h>

enum { CROWD_COLOR = 0xd9a066 };

static const GPtrArray *depths_of(const TlRows *rows, const TlTimelineRow *row)
{
    return ((const TlCallChart *)rows->chart->value)->threads->pdata[row->id];
}

const TlCallSpan *tl_call_row_at(const TlRows *rows, guint index, gint64 time)
{
    const TlTimelineRow *row = tl_rows_get(rows, index);
    return row->kind == TL_ROW_CALLS
               ? tl_stretch_at(tl_stretches_of(depths_of(rows, row)->pdata[row->level - 1]), time)
               : NULL;
}

const TlFunction *tl_call_row_function(const TlRows *rows, const TlCallSpan *call)
{
    return TL_AT(((const TlCallChart *)rows->chart->value)->functions, TlFunction, call->function);
}

static void draw_call(cairo_t *cr, const TlScene *scene, const TlBox *box, int top)
{
    const TlCallSpan *call = box->first;
    const TlFunction *function = tl_call_row_function(scene->rows, call);
    TlColor color = box->count > 1 ? CROWD_COLOR : tl_flame_colour(function);
    if (box->count == 1 && (call->inherited || call->partial))
        color = tl_color_mix(color, 0xe8e8e8, 0.65);
    double width = box->right - box->left;
    tl_fill(cr, color, 1, box->left, top, width - (box->count == 1 && width > 2),
            TL_THREAD_ROW_HEIGHT - 1);
    g_autofree char *marked =
        call->partial ? g_strdup_printf(_("%s (partial)"), function->name) : NULL;
    tl_box_label(cr, box, 0x000000, marked ? marked : function->name,
                 top + TL_THREAD_ROW_HEIGHT / 2.0 - 1);
}

void tl_draw_call_row(cairo_t *cr, const TlScene *scene, guint index)
{
    const TlTimelineRow *row = tl_rows_get(scene->rows, index);
    const GPtrArray *depths = depths_of(scene->rows, row);
    int top = tl_scene_row_top(scene, index), x = tl_pane_indent(row);
    guint deeper = depths->len - row->level;
    tl_fill(cr, scene->palette->line, 1, x + 2, top, 1, TL_THREAD_ROW_HEIGHT);
    g_autofree char *label =
        row->level == 1 ? g_strdup(_("Calls"))
        : row->level == TL_MAX_CALL_ROWS && deeper
            ? g_strdup_printf(ngettext("%u deeper level", "%u deeper levels", deeper), deeper)
            : NULL;
    if (label)
        tl_text_draw(cr, scene->palette->dim_text, label, x + 10, top + TL_THREAD_ROW_HEIGHT / 2.0,
                     TL_GUTTER - x - 16);
    g_autoptr(GArray) boxes =
        tl_stretches_in_view(tl_stretches_of(depths->pdata[row->level - 1]), scene);
    TL_FOREACH (TlBox, box, boxes)
        draw_call(cr, scene, box, top);
}
