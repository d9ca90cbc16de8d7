#include "paint/bar-labels.h"

#include <math.h>

enum { MIN_CUT_LABEL = 34, LEAST_DURATION_WIDTH = 30, PLATE_HEIGHT = 12 };

static void draw_label(cairo_t *cr, const TlFont *font, const TlBarLabel *label)
{
    double room = label->right - label->left - 4;
    const char *text = label->texts[0] ?: label->number;
    int width = tl_text_width(font, text);
    for (guint i = 1; i < TL_LABEL_TEXTS && label->texts[i] && width > room; i++)
        width = tl_text_width(font, text = label->texts[i]);
    if (width > room && (label->is_never_cut || room < tl_font_scale(font, MIN_CUT_LABEL)))
        return;
    g_autofree char *timed = NULL;
    if (label->duration && width + tl_font_scale(font, LEAST_DURATION_WIDTH) <= room)
        timed = g_strdup_printf("%s  %s", text, tl_duration_text(label->duration).text);
    if (timed && tl_text_width(font, timed) <= room)
        text = timed;
    if (label->has_plate) {
        int height = tl_font_scale(font, PLATE_HEIGHT);
        tl_fill(cr, label->plate, 1, round(label->left) + 1, round(label->middle - height / 2.0),
                width + 3, height);
    }
    tl_text_draw(cr, font, label->color, text, label->left + 3, label->middle, room);
}

void tl_draw_bar_labels(cairo_t *cr, const TlScene *scene, GArray *labels)
{
    TL_FOREACH (TlBarLabel, label, labels)
        draw_label(cr, scene->font, label);
}
