#include "paint/picture.h"

#include "base/error.h"
#include "base/text.h"
#include "export/output.h"
#include "paint/legend.h"
#include "paint/pane.h"
#include "paint/ruler.h"
#include "paint/text.h"
#include "paint/trace-name.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

enum { MAX_FINE_PIXELS = 8 << 20 };
enum { CAPTION_HEIGHT = 24, MARGIN = 8, PANE_GAP = 5, FOOTNOTE_HEIGHT = 20 };

void tl_picture_clear(TlPicture *picture)
{
    while (picture->n_panes > 0)
        tl_scene_free(picture->panes[--picture->n_panes]);
}

TlScene *tl_picture_add_pane(TlPicture *picture, const TlScene *like, TlRows *rows, guint most_rows)
{
    TlScene *scene = tl_scene_copy(like);
    tl_scene_set_rows(scene, rows);
    int most_height = (int)most_rows * tl_font_scale(scene->font, TL_THREAD_ROW_HEIGHT);
    guint n_rows = MIN(tl_rows_index_at(scene->rows, most_height), most_rows);
    picture->rows_left_out += tl_rows_count(rows) - n_rows;
    scene->scroll = 0;
    scene->height = tl_rows_top(scene->rows, n_rows);
    return picture->panes[picture->n_panes++] = scene;
}

static int caption_height(const TlScene *scene)
{
    return tl_font_scale(scene->font, CAPTION_HEIGHT);
}

static void draw_caption(cairo_t *cr, const TlScene *scene)
{
    const TlTrace *trace = scene->trace;
    g_autofree char *title = tl_trace_caption(trace);
    /* Translators: a duration, and the instant at which it begins. */
    g_autofree char *range =
        g_strdup_printf(_("%s from %s"), tl_duration_text(tl_range_length(scene->range)).text,
                        tl_instant_text(trace, scene->clock, scene->range.begin).text);
    int height = caption_height(scene), width = tl_text_width(scene->font, range);
    tl_fill(cr, scene->palette->stripe, 1, 0, 0, scene->width, height - 2);
    tl_text_draw(cr, scene->font, scene->palette->text, title, MARGIN, height / 2.0 - 1,
                 scene->width - width - 4 * MARGIN);
    tl_text_draw(cr, scene->font, scene->palette->dim_text, range, scene->width - width - MARGIN,
                 height / 2.0 - 1, width);
}

static int picture_height(const TlPicture *picture)
{
    const TlScene *first = picture->panes[0];
    int height = caption_height(first) + tl_ruler_height(first->font) + tl_legend_draw(NULL, first);
    for (guint i = 0; i < picture->n_panes; i++)
        height += picture->panes[i]->height + PANE_GAP;
    return height + (picture->rows_left_out ? FOOTNOTE_HEIGHT : 0);
}

static void draw_picture(cairo_t *cr, const TlPicture *picture, int scale)
{
    static const char *const clocks[] = {N_("Time from the start"), N_("Tracer’s clock"),
                                         N_("Time of day")};
    const TlScene *first = picture->panes[0];
    const TlPalette *palette = first->palette;
    tl_set_color(cr, palette->background, 1);
    cairo_paint(cr);
    draw_caption(cr, first);
    cairo_translate(cr, 0, caption_height(first));
    tl_text_draw(cr, first->font, palette->dim_text, _(clocks[first->clock]), 18,
                 tl_ruler_height(first->font) - 11, TL_GUTTER);
    tl_ruler_draw(cr, first);
    cairo_translate(cr, 0, tl_ruler_height(first->font));
    for (guint i = 0; i < picture->n_panes; i++) {
        TlScene scene = *picture->panes[i];
        scene.scale = scale;
        tl_pane_draw(cr, &scene);
        tl_draw_selection(cr, &scene, scene.height);
        tl_fill(cr, palette->line, 1, 0, scene.height + 2, scene.width, 1);
        cairo_translate(cr, 0, scene.height + PANE_GAP);
    }
    if (picture->rows_left_out) {
        guint count = picture->rows_left_out;
        g_autofree char *text = g_strdup_printf(
            picture->is_screenful
                ? ngettext("%u more row is left out.", "%u more rows are left out.", count)
                : ngettext("%u more row is left out: choose a process or a range.",
                           "%u more rows are left out: choose a process or a range.", count),
            count);
        tl_text_draw(cr, first->font, palette->text, text, MARGIN, FOOTNOTE_HEIGHT / 2.0,
                     first->width);
        cairo_translate(cr, 0, FOOTNOTE_HEIGHT);
    }
    tl_legend_draw(cr, first);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

/* Cairo writes an SVG's text as outlines, which nothing can search or read out. */
static void add_svg_title(GByteArray *bytes, const char *title)
{
    g_autoptr(GString) svg = g_string_new_len((const char *)bytes->data, bytes->len);
    const char *root = strstr(svg->str, "<svg"), *root_end = root ? strchr(root, '>') : NULL;
    if (!root_end)
        return;
    g_autoptr(GString) printable = g_string_new(NULL);
    tl_append_printable(printable, title, strlen(title), FALSE);
    g_autofree char *element = g_markup_printf_escaped("\n<title>%s</title>", printable->str);
    g_string_insert(svg, root_end + 1 - svg->str, element);
    g_byte_array_append(g_byte_array_set_size(bytes, 0), (const guint8 *)svg->str, (guint)svg->len);
}

gboolean tl_picture_encode(const TlPicture *picture, TlPictureFormat format, GByteArray *bytes,
                           GError **error)
{
    int width = picture->panes[0]->width, height = picture_height(picture);
    int scale = picture->panes[0]->scale;
    cairo_surface_t *surface = NULL;
    if (format == TL_PICTURE_PNG) {
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * scale, height * scale);
        cairo_surface_set_device_scale(surface, scale, scale);
    } else {
        /* These get enlarged and printed, so their bars have finer pixels. */
        scale = width * height <= MAX_FINE_PIXELS ? 2 : 1;
        surface = (format == TL_PICTURE_SVG
                       ? cairo_svg_surface_create_for_stream
                       : cairo_pdf_surface_create_for_stream)(append_bytes, bytes, width, height);
    }
    g_autofree char *title = tl_trace_caption(picture->panes[0]->trace);
    if (format == TL_PICTURE_PDF)
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    cairo_t *cr = cairo_create(surface);
    draw_picture(cr, picture, scale);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (status == CAIRO_STATUS_SUCCESS && format == TL_PICTURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS)
        return tl_fail(error, TL_ERROR_OUTPUT, _("cannot draw the picture: %s"),
                       cairo_status_to_string(status));
    if (format == TL_PICTURE_SVG)
        add_svg_title(bytes, title);
    return tl_trace_check(picture->panes[0]->trace, error);
}

static gboolean format_of_path(const char *path, TlPictureFormat *format, GError **error)
{
    static const char *const endings[] = {".png", ".svg", ".pdf"};
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (guint i = 0; ending && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(ending, endings[i]) == 0) {
            *format = i;
            return TRUE;
        }
    return tl_fail(error, TL_ERROR_USAGE, _("a picture’s name must end in .png, .svg or .pdf"));
}

gboolean tl_picture_save(const TlPicture *picture, const char *path, GError **error)
{
    TlPictureFormat format = TL_PICTURE_PNG;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!format_of_path(path, &format, error) || !tl_picture_encode(picture, format, bytes, error))
        return FALSE;
    g_autoptr(TlOutput) output = tl_output_open(path, picture->panes[0]->trace, error);
    if (!output)
        return FALSE;
    (void)fwrite(bytes->data, 1, bytes->len, tl_output_stream(output));
    return tl_output_commit(output, error);
}
