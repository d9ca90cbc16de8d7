#include "paint/ruler.h"

#include "notes/placement.h"
#include "paint/overview.h"
#include "paint/text.h"

#include <math.h>

enum { FLAG_HEIGHT = 15, FLAG_PADDING = 4, MAX_FLAG_WIDTH = 320 };
enum { DIGIT_WIDTH = 7, LABEL_GAP = 26, MINOR_TICKS = 5 };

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

/* A label on a coloured ground, from the pane's left edge. */
typedef struct {
    double left, right;
} Flag;

static int flag_height(const TlScene *scene)
{
    return tl_font_scale(scene->font, FLAG_HEIGHT);
}

/* Leaves out the labels that @cover would partly hide. */
static void draw_scale(cairo_t *cr, const TlScene *scene, Flag cover)
{
    int height = tl_ruler_height(scene->font);
    gint64 origin = tl_clock_origin(scene->trace, scene->clock), step = choose_step(scene, origin);
    for (gint64 reading = ((scene->range.begin - origin) / step - 1) * step;
         reading + origin <= scene->range.end; reading += step) {
        double x = floor(tl_scene_x(scene, reading + origin));
        g_autofree char *label = tick_label(scene->clock, reading, step);
        double right = x + 4 + tl_text_width(scene->font, label);
        tl_fill(cr, scene->palette->dim_text, 0.7, x, flag_height(scene) + 2, 1, height);
        if (x >= tl_gutter_width(scene->font) - 4 && right <= scene->width &&
            (right <= cover.left || x + 4 >= cover.right))
            tl_text_draw(cr, scene->font, scene->palette->text, label, x + 4,
                         flag_height(scene) + tl_font_scale(scene->font, 8), scene->width);
        for (gint64 i = 1; step % MINOR_TICKS == 0 && i < MINOR_TICKS; i++)
            tl_fill(cr, scene->palette->dim_text, 0.5,
                    floor(tl_scene_x(scene, reading + origin + step / MINOR_TICKS * i)), height - 4,
                    1, 3);
    }
}

static gboolean is_in_view(const TlScene *scene, TlRange when)
{
    return when.end >= scene->range.begin && when.begin <= scene->range.end;
}

/* The part of the axis that @when covers; at least a pixel. */
static Flag extent_of(const TlScene *scene, TlRange when)
{
    return (Flag){.left = MAX(floor(tl_scene_x(scene, when.begin)), tl_gutter_width(scene->font)),
                  .right = MIN(floor(tl_scene_x(scene, when.end)) + 1, scene->width)};
}

/* To the right of its post, unless it fits better to the left. It stays within @room. */
static Flag place_flag(const TlScene *scene, TlRange when, const char *text, Flag room)
{
    Flag extent = extent_of(scene, when);
    double width = MIN(tl_text_width(scene->font, text) + 2 * FLAG_PADDING,
                       MAX(extent.right - extent.left, tl_font_scale(scene->font, MAX_FLAG_WIDTH)));
    double end = MIN(extent.right, room.right);
    if (room.right - extent.left >= MIN(width, end - room.left))
        return (Flag){extent.left, MIN(extent.left + width, room.right)};
    return (Flag){MAX(end - width, room.left), end};
}

static void draw_flag(cairo_t *cr, const TlScene *scene, TlColor color, Flag flag, int top,
                      const char *text)
{
    tl_fill(cr, color, 1, flag.left, top, flag.right - flag.left, flag_height(scene));
    tl_text_draw(cr, scene->font, tl_color_contrast(color), text, flag.left + FLAG_PADDING,
                 top + flag_height(scene) / 2.0 - 0.5, flag.right - flag.left - 2 * FLAG_PADDING);
}

static void draw_extent(cairo_t *cr, const TlScene *scene, TlColor color, double opacity,
                        TlRange when, int top)
{
    Flag extent = extent_of(scene, when);
    tl_fill(cr, color, opacity, extent.left, top, extent.right - extent.left, flag_height(scene));
    tl_fill(cr, color, 1, floor(tl_scene_x(scene, when.begin)), top, 1,
            tl_ruler_height(scene->font) - top);
}

/* As TlMark, with absolute times. The texts are borrowed. */
static GArray *marks_in_view(const TlScene *scene)
{
    GArray *marks = TL_ARRAY_NEW(TlMark);
    if (scene->notes)
        TL_FOREACH (TlMark, mark, scene->notes->marks) {
            TlRange when = tl_range_moved(mark->when, scene->trace->start);
            if (is_in_view(scene, when))
                TL_APPEND(marks, TlMark, .note = mark->note, .when = when);
        }
    return marks;
}

/* Each note has the room between the one before it and the next mark. */
static void draw_marks(cairo_t *cr, const TlScene *scene, GArray *marks)
{
    TlColor color = scene->palette->mark;
    TL_FOREACH (TlMark, mark, marks)
        draw_extent(cr, scene, color, 0.45, mark->when, 0);
    Flag room = {.left = tl_gutter_width(scene->font)};
    for (guint i = 0; i < marks->len; i++) {
        const TlMark *mark = TL_AT(marks, TlMark, i);
        room.right = i + 1 < marks->len ? extent_of(scene, mark[1].when).left - 1 : scene->width;
        Flag flag = place_flag(scene, mark->when, mark->note, room);
        if (flag.right <= flag.left)
            continue;
        draw_flag(cr, scene, color, flag, 0, mark->note);
        room.left = flag.right + 1;
    }
}

void tl_ruler_draw(cairo_t *cr, const TlScene *scene)
{
    int height = tl_ruler_height(scene->font);
    g_autoptr(GArray) marks = marks_in_view(scene);
    gboolean has_range = tl_range_length(scene->selection) > 0;
    TlRange selected = has_range ? scene->selection : (TlRange){scene->cursor, scene->cursor};
    gboolean has_flag = selected.begin != TL_UNKNOWN && is_in_view(scene, selected);
    TlTimeText time = {0};
    Flag flag = {0};
    if (has_flag) {
        time = has_range ? tl_duration_text(tl_range_length(selected))
                         : tl_instant_text(scene->trace, scene->clock, scene->cursor);
        flag = place_flag(scene, selected, time.text,
                          (Flag){tl_gutter_width(scene->font), scene->width});
    }
    /* The upper line belongs to the notes. The selection then goes among the scale's labels. */
    int top = marks->len > 0 ? flag_height(scene) + 1 : 0;

    cairo_save(cr);
    tl_scene_clip_to_axis(cr, scene, height);
    draw_scale(cr, scene, top ? flag : (Flag){0});
    tl_fill(cr, scene->palette->line, 1, 0, height - 1, scene->width, 1);
    tl_draw_hit_band(cr, scene, height - 4, 4);
    draw_marks(cr, scene, marks);
    if (has_flag) {
        draw_extent(cr, scene, scene->palette->accent, top ? 0.25 : 1, selected, top);
        draw_flag(cr, scene, scene->palette->accent, flag, top, time.text);
    }
    cairo_restore(cr);
}

cairo_surface_t *tl_ruler_render(const TlScene *scene)
{
    return tl_scene_render(scene, tl_ruler_draw);
}
