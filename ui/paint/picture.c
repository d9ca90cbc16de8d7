#include "paint/picture.h"

#include "base/error.h"
#include "export/output.h"
#include "notes/storage.h"
#include "paint/layout.h"
#include "paint/legend.h"
#include "paint/pane.h"
#include "paint/ruler.h"
#include "paint/standing.h"
#include "paint/text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

/* Cairo's images end at 32,767 pixels a side. */
enum { MAX_ROWS = 750, MIN_WIDTH = 400, MAX_WIDTH = 16000, MAX_FINE_PIXELS = 8 << 20 };
enum { MAX_PANE_HEIGHT = MAX_ROWS * TL_THREAD_ROW_HEIGHT };
enum { PANE_GAP = 5, FOOTNOTE_HEIGHT = 20 };

void tl_picture_clear(TlPicture *picture)
{
    while (picture->n_panes > 0)
        tl_scene_free(picture->panes[--picture->n_panes]);
}

/* Takes @rows. */
static void add_pane(TlPicture *picture, const TlScene *like, TlRows *rows)
{
    TlScene *scene = tl_scene_new(like->trace, like->range, like->width);
    scene->notes = like->notes ? tl_notes_copy(like->notes) : NULL;
    scene->hits = like->hits ? tl_hits_ref(like->hits) : NULL;
    scene->overlays = tl_overlays_ref(like->overlays);
    scene->rows = rows;
    guint n_rows = MIN(tl_rows_index_at(rows, MAX_PANE_HEIGHT), MAX_ROWS);
    picture->rows_left_out += tl_rows_count(rows) - n_rows;
    scene->height = tl_rows_top(rows, n_rows);
    picture->panes[picture->n_panes++] = scene;
}

/* The rows of no thread or CPU, such as plots. */
static void add_standalone_rows(TlPicture *picture, const TlScene *like)
{
    g_autoptr(GArray) none = TL_ARRAY_NEW(TlPin);
    g_autoptr(TlRows) rows = tl_lay_out_pinned(like->trace, like->overlays, none, none);
    if (tl_rows_count(rows) > 0)
        add_pane(picture, like, g_steal_pointer(&rows));
}

gboolean tl_picture_add_query(TlPicture *picture, const TlTrace *trace, const TlQuery *query,
                              TlPicturePanes panes, int width, GError **error)
{
    g_autoptr(TlScene) like =
        tl_scene_new(trace, tl_range_clip(query->range, tl_trace_everything(trace)), width);
    if (trace->complete) {
        like->notes = tl_notes_search_and_load(trace, NULL);
        TlOverlayRequest request = {.trace = trace, .query = query, .notes = like->notes};
        if (!tl_standing_overlays_build(&request, &like->overlays, error))
            return FALSE;
    }
    if (query->filter)
        like->hits = tl_search(trace, query->filter, NULL, NULL, NULL);
    gboolean has_threads = trace->threads->len > TL_FIRST_TASK;
    if (panes & TL_PICTURE_CPUS || !has_threads) {
        g_autofree guint8 *chosen = tl_query_lanes(query, trace);
        add_pane(picture, like, tl_lay_out_lanes(trace, like->overlays, chosen));
    }
    add_standalone_rows(picture, like);
    if (panes & TL_PICTURE_THREADS && has_threads) {
        g_autofree guint8 *chosen = tl_query_threads(query, trace);
        TlRowOptions options = {
            .range = like->range, .active_only = !query->pids && !query->tids, .chosen = chosen};
        add_pane(picture, like, tl_lay_out_threads(trace, like->overlays, &options));
    }
    return TRUE;
}

static int picture_height(const TlPicture *picture)
{
    int height = tl_ruler_height(picture->panes[0]->font) + tl_legend_draw(NULL, picture->panes[0]);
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
        g_autofree char *text =
            g_strdup_printf(ngettext("%u more row is left out: choose a process or a range.",
                                     "%u more rows are left out: choose a process or a range.",
                                     picture->rows_left_out),
                            picture->rows_left_out);
        tl_text_draw(cr, first->font, palette->text, text, 8, FOOTNOTE_HEIGHT / 2.0, first->width);
        cairo_translate(cr, 0, FOOTNOTE_HEIGHT);
    }
    tl_legend_draw(cr, first);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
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

gboolean tl_picture_export(const char *path, const TlTrace *trace, const TlQuery *query,
                           gboolean cpus_view, int width, GError **error)
{
    if (width < MIN_WIDTH || width > MAX_WIDTH)
        return tl_fail(error, TL_ERROR_USAGE, _("a picture’s width must be from %d to %d"),
                       MIN_WIDTH, MAX_WIDTH);
    g_auto(TlPicture) picture = {0};
    return tl_picture_add_query(&picture, trace, query,
                                cpus_view ? TL_PICTURE_CPUS : TL_PICTURE_THREADS, width, error) &&
           tl_query_check(query, error) && tl_picture_save(&picture, path, error);
}
