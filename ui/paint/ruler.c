#include "paint/ruler.h"

#include "paint/overview.h"
#include "paint/text.h"

#include <math.h>

enum { FLAG_HEIGHT = 15, DIGIT_WIDTH = 7, LABEL_GAP = 26, MINOR_TICKS = 5 };

/* The digits that @step needs, in groups of three. */
static char *tick_label(TlClock clock, gint64 reading, gint64 step)
{
    TlTimeText full = tl_clock_text(clock, reading);
    const char *point = strchr(full.text, '.');
    GString *label = g_string_new_len(full.text, point - full.text);
    for (gint64 digit = 0, unit = TL_SECOND; unit > step; digit++, unit /= 10) {
        g_string_append(label, digit == 0 ? "." : digit % 3 == 0 ? "\u2009" : "");
        g_string_append_c(label, point[digit + 1]);
    }
    if (clock != TL_CLOCK_DAY)
        g_string_append(label, " s");
    return g_string_free(label, FALSE);
}

/* The least of 1, 2, 5, 10, 20… nanoseconds whose labels do not touch. */
static gint64 choose_step(const TlScene *scene, gint64 origin)
{
    static const int multiples[] = {1, 2, 5};
    double pixel_ns = (double)tl_range_length(scene->range) / tl_scene_axis(scene).count;
    gint64 decade = 1;
    for (; decade < TL_MAX_TIME / 100; decade *= 10)
        for (guint i = 0; i < G_N_ELEMENTS(multiples); i++) {
            gint64 step = decade * multiples[i];
            double spacing = (double)step / pixel_ns;
            if (spacing < 2 * LABEL_GAP)
                continue;
            g_autofree char *label = tick_label(scene->clock, scene->range.end - origin, step);
            if (spacing >=
                (double)g_utf8_strlen(label, -1) * tl_font_scale(scene->font, DIGIT_WIDTH) +
                    LABEL_GAP)
                return step;
        }
    return decade;
}

static void draw_scale(cairo_t *cr, const TlScene *scene)
{
    int height = tl_ruler_height(scene->font),
        flag_height = tl_font_scale(scene->font, FLAG_HEIGHT);
    gint64 origin = tl_clock_origin(scene->trace, scene->clock), step = choose_step(scene, origin);
    for (gint64 reading = ((scene->range.begin - origin) / step - 1) * step;
         reading + origin <= scene->range.end; reading += step) {
        double x = floor(tl_scene_x(scene, reading + origin));
        g_autofree char *label = tick_label(scene->clock, reading, step);
        tl_fill(cr, scene->palette->dim_text, 0.7, x, flag_height + 2, 1, height);
        if (x >= tl_gutter_width(scene->font) - 4 &&
            x + 4 + tl_text_width(scene->font, label) <= scene->width)
            tl_text_draw(cr, scene->font, scene->palette->text, label, x + 4,
                         flag_height + tl_font_scale(scene->font, 8), scene->width);
        for (gint64 i = 1; step % MINOR_TICKS == 0 && i < MINOR_TICKS; i++)
            tl_fill(cr, scene->palette->dim_text, 0.5,
                    floor(tl_scene_x(scene, reading + origin + step / MINOR_TICKS * i)), height - 4,
                    1, 3);
    }
}

static void draw_flag(cairo_t *cr, const TlScene *scene, TlColor color, TlRange when,
                      const char *text)
{
    enum { MAX_FLAG_TEXT = 180 };
    if (when.end < scene->range.begin || when.begin > scene->range.end)
        return;
    int height = tl_ruler_height(scene->font),
        flag_height = tl_font_scale(scene->font, FLAG_HEIGHT);
    double left = MAX(floor(tl_scene_x(scene, when.begin)), tl_gutter_width(scene->font));
    double span = floor(tl_scene_x(scene, when.end)) + 1 - left;
    double width = MIN(tl_text_width(scene->font, text),
                       MAX(span - 8, tl_font_scale(scene->font, MAX_FLAG_TEXT))) +
                   8;
    double x = width > span && left + width > scene->width ? left + 1 - width : left;
    tl_fill(cr, color, 1, left, 0, span, flag_height);
    tl_fill(cr, color, 1, x, 0, width, flag_height);
    tl_fill(cr, color, 1, floor(tl_scene_x(scene, when.begin)), 0, 1, height);
    tl_text_draw(cr, scene->font, tl_color_contrast(color), text, x + 4, flag_height / 2.0 - 0.5,
                 width - 8);
}

void tl_ruler_draw(cairo_t *cr, const TlScene *scene)
{
    const TlTrace *trace = scene->trace;
    const TlPalette *palette = scene->palette;
    int height = tl_ruler_height(scene->font);
    cairo_save(cr);
    tl_scene_clip_to_axis(cr, scene, height);
    draw_scale(cr, scene);
    tl_fill(cr, palette->line, 1, 0, height - 1, scene->width, 1);
    tl_draw_hit_band(cr, scene, height - 4, 4);
    if (scene->notes)
        TL_FOREACH (TlMark, mark, scene->notes->marks)
            draw_flag(cr, scene, palette->mark,
                      (TlRange){trace->start + mark->when.begin, trace->start + mark->when.end},
                      mark->note);
    if (tl_range_length(scene->selection) > 0)
        draw_flag(cr, scene, palette->accent, scene->selection,
                  tl_duration_text(tl_range_length(scene->selection)).text);
    else if (scene->cursor != TL_UNKNOWN)
        draw_flag(cr, scene, palette->accent, (TlRange){scene->cursor, scene->cursor},
                  tl_instant_text(trace, scene->clock, scene->cursor).text);
    cairo_restore(cr);
}

cairo_surface_t *tl_ruler_render(const TlScene *scene)
{
    return tl_scene_render(scene, tl_ruler_draw);
}
