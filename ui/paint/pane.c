#include "paint/pane.h"

#include "paint/bars.h"
#include "paint/density.h"
#include "paint/lives.h"
#include "paint/loss.h"
#include "paint/ticks.h"
#include "paint/wake-ups.h"

#include <math.h>

enum { PADDING = 6, INDENT = 10, MAX_INDENTS = 8, EXPANDER = 18 };

int tl_pane_indent(const TlFont *font, const TlTimelineRow *row)
{
    return tl_font_scale(font, EXPANDER + (int)MIN(row->depth, MAX_INDENTS) * INDENT);
}

static void draw_expander(cairo_t *cr, const TlTimelineRow *row, double x, double y)
{
    if (row->pinned) {
        cairo_arc(cr, x, y - 2, 3, 0, 2 * G_PI);
        cairo_rectangle(cr, x - 0.5, y, 1, 6);
    } else if (row->descendants && row->folded) {
        cairo_move_to(cr, x - 2, y - 4);
        cairo_line_to(cr, x + 3, y);
        cairo_line_to(cr, x - 2, y + 4);
    } else if (row->descendants) {
        cairo_move_to(cr, x - 4, y - 2);
        cairo_line_to(cr, x + 4, y - 2);
        cairo_line_to(cr, x, y + 3);
    }
    cairo_fill(cr);
}

static void draw_label(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const TlPalette *palette = scene->palette;
    const TlFont *font = scene->font;
    const TlTimelineRow *row = area.row;
    TlRowLabel label = row->class->label(scene, row);
    g_autofree char *name = label.name, *remark = label.remark;
    double y = tl_row_middle(area),
           expander_x = tl_pane_indent(font, row) - tl_font_scale(font, EXPANDER) / 2.0;
    int x = tl_pane_indent(font, row), right = tl_gutter_width(font) - PADDING;
    tl_set_color(cr, row->pinned ? palette->accent : palette->dim_text, 1);
    draw_expander(cr, row, expander_x, y);
    if (label.has_swatch)
        tl_fill(cr, label.swatch, 1, floor(expander_x) - 4, floor(y) - 4, 8, 8);
    if (row->rank == TL_RANK_ATTACHED) {
        tl_fill(cr, palette->line, 1, x + 2, area.top, 1, area.height);
        x += INDENT;
    }
    if (remark) {
        right -= tl_text_width(font, remark);
        tl_text_draw(cr, font, palette->dim_text, remark, right, y, tl_gutter_width(font));
    }
    gboolean dim = row->context || row->rank == TL_RANK_ATTACHED;
    if (name)
        x += tl_text_draw(cr, font, dim ? palette->dim_text : palette->text, name, x, y,
                          right - x - 2);
    if (row->folded && row->descendants) {
        g_autofree char *hidden = g_strdup_printf("  +%u", row->descendants);
        tl_text_draw(cr, font, palette->accent, hidden, x, y, right - x);
    }
}

static void draw_gutter(cairo_t *cr, const TlScene *scene)
{
    for (guint i = tl_scene_first_row(scene), end = tl_scene_end_row(scene); i < end; i++)
        draw_label(cr, scene, tl_scene_row_area(scene, i));
    tl_fill(cr, scene->palette->line, 1, tl_gutter_width(scene->font) - 1, 0, 1, scene->height);
}

static void draw_rows(cairo_t *cr, const TlScene *scene)
{
    for (guint i = tl_scene_first_row(scene), end = tl_scene_end_row(scene); i < end; i++) {
        TlRowArea area = tl_scene_row_area(scene, i);
        if (area.row->class->paint)
            area.row->class->paint(cr, scene, area);
    }
}

static void draw_overlays(cairo_t *cr, const TlScene *scene)
{
    for (guint i = 0; i < tl_overlays_count(scene->overlays); i++) {
        const TlOverlay *overlay = scene->overlays->items[i];
        if (overlay->class->draw)
            overlay->class->draw(overlay, cr, scene);
    }
}

static void draw_marks(cairo_t *cr, const TlScene *scene)
{
    TL_FOREACH (TlMark, mark, scene->notes->marks) {
        double left = floor(tl_scene_x(scene, scene->trace->start + mark->when.begin));
        double right = floor(tl_scene_x(scene, scene->trace->start + mark->when.end));
        tl_fill(cr, scene->palette->mark, 0.07, left, 0, right - left, scene->height);
        tl_fill(cr, scene->palette->mark, 0.7, left, 0, 1, scene->height);
        tl_fill(cr, scene->palette->mark, 0.7, right, 0, 1, scene->height);
    }
}

/* What the pixels of a pane leave for its details. */
typedef struct {
    TlLogReader log;
    TlEventGrid events;
    GArray *labels;
} Details;

static void clear_details(Details *details)
{
    tl_log_reader_clear(&details->log);
    tl_event_grid_clear(&details->events);
    g_array_unref(details->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Details, clear_details)

static void draw_details(cairo_t *cr, const TlScene *scene, Details *details)
{
    cairo_save(cr);
    draw_gutter(cr, scene);
    tl_scene_clip_to_axis(cr, scene, scene->height);
    draw_rows(cr, scene);
    draw_overlays(cr, scene);
    tl_draw_bar_labels(cr, scene, details->labels);
    tl_draw_ticks(cr, &details->events);
    tl_draw_loss(cr, scene);
    tl_draw_lives(cr, scene);
    if (scene->arrows && tl_trace_has_states(scene->trace))
        tl_draw_wake_ups(cr, scene, &details->log);
    if (scene->notes)
        draw_marks(cr, scene);
    cairo_restore(cr);
}

/* cairo would clear megabytes on one core, which the rows then paint over on all. */
static cairo_surface_t *uncleared_image_new(int width, int height)
{
    static const cairo_user_data_key_t owned;
    int stride = cairo_format_stride_for_width(CAIRO_FORMAT_RGB24, width);
    guint8 *pixels = g_try_malloc_n((gsize)height, (gsize)stride);
    cairo_surface_t *image =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_RGB24, width, height, stride);
    if (cairo_surface_set_user_data(image, &owned, pixels, g_free) != CAIRO_STATUS_SUCCESS)
        g_free(pixels);
    return image;
}

static cairo_surface_t *render_bars(const TlScene *scene, Details *details)
{
    details->log = (TlLogReader){.trace = scene->trace, .omits_payloads = TRUE};
    details->events = tl_event_grid_new(scene, &details->log);
    details->labels = TL_ARRAY_NEW(TlBarLabel);
    cairo_surface_t *image =
        uncleared_image_new(scene->width * scene->scale, MAX(scene->height, 1) * scene->scale);
    tl_bars_paint(scene, image, details->labels);
    tl_paint_density(&details->events, image, details->labels);
    cairo_surface_set_device_scale(image, scene->scale, scene->scale);
    return image;
}

cairo_surface_t *tl_pane_render(const TlScene *scene)
{
    g_auto(Details) details = {0};
    cairo_surface_t *image = render_bars(scene, &details);
    cairo_t *cr = cairo_create(image);
    draw_details(cr, scene, &details);
    cairo_destroy(cr);
    return image;
}

void tl_pane_draw(cairo_t *cr, const TlScene *scene)
{
    g_auto(Details) details = {0};
    cairo_surface_t *image = render_bars(scene, &details);
    cairo_save(cr);
    cairo_rectangle(cr, 0, 0, scene->width, scene->height);
    cairo_clip(cr);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    draw_details(cr, scene, &details);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}

static void draw_moment(cairo_t *cr, const TlScene *scene)
{
    static const double dash = 3;
    double edges[] = {floor(tl_scene_x(scene, scene->moment.begin)),
                      floor(tl_scene_x(scene, scene->moment.end))};
    /* Under a selection's tint, a second would wash out the bars. */
    if (tl_range_length(scene->selection) == 0)
        tl_fill(cr, scene->palette->states[TL_THREAD_PREEMPTED], 0.11, edges[0], 0,
                edges[1] - edges[0], scene->height);
    cairo_save(cr);
    cairo_set_dash(cr, &dash, 1, 0);
    cairo_set_line_width(cr, 1);
    tl_set_color(cr, scene->palette->text, 0.8);
    for (guint end = 0; end < 2; end++) {
        cairo_move_to(cr, edges[end] + 0.5, 0);
        cairo_rel_line_to(cr, 0, scene->height);
    }
    cairo_stroke(cr);
    cairo_restore(cr);
}

void tl_draw_selection(cairo_t *cr, const TlScene *scene, int height)
{
    TlColor accent = scene->palette->accent;
    cairo_save(cr);
    tl_scene_clip_to_axis(cr, scene, height);
    if (scene->moment.begin != TL_UNKNOWN)
        draw_moment(cr, scene);
    if (tl_range_length(scene->selection) > 0) {
        double left = floor(tl_scene_x(scene, scene->selection.begin));
        double right = floor(tl_scene_x(scene, scene->selection.end));
        tl_fill(cr, accent, 0.16, left, 0, right - left, height);
        tl_fill(cr, accent, 1, left, 0, 1, height);
        tl_fill(cr, accent, 1, right, 0, 1, height);
    }
    if (scene->cursor != TL_UNKNOWN)
        tl_fill(cr, accent, 1, floor(tl_scene_x(scene, scene->cursor)), 0, 1, height);
    cairo_restore(cr);
}

void tl_draw_selected_item(cairo_t *cr, const TlScene *scene, guint row, TlRange when)
{
    int left = (int)tl_scene_x(scene, when.begin), right = (int)tl_scene_x(scene, when.end);
    TlRowArea area = tl_scene_row_area(scene, row);
    cairo_save(cr);
    tl_scene_clip_to_axis(cr, scene, scene->height);
    tl_set_color(cr, scene->palette->text, 1);
    cairo_set_line_width(cr, 1);
    cairo_rectangle(cr, left - 0.5, area.top + 0.5, right - left + 2, area.height - 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}
