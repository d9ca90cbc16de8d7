#include "paint/bands.h"

#include "paint/stretches.h"
#include "paint/text.h"

#include <glib/gi18n.h>
#include <math.h>

enum { EDGE = 2 };

typedef struct {
    TlOverlay overlay;
    TlAnalysis *analysis;
    const TlSpans *by_thread;
    const TlWaitChain *chain; /* the same analysis, if it is one */
} Bands;

static void clear_bands(TlOverlay *overlay)
{
    tl_analysis_unref(((Bands *)overlay)->analysis);
}

TlOverlay *tl_bands_of_sections(const TlSections *sections)
{
    Bands *bands = tl_overlay_new(&tl_section_overlay_class);
    bands->analysis = tl_analysis_ref(sections);
    bands->by_thread = sections->by_thread;
    return &bands->overlay;
}

TlOverlay *tl_bands_of_chain(const TlWaitChain *chain)
{
    Bands *bands = tl_overlay_new(&tl_chain_overlay_class);
    bands->analysis = tl_analysis_ref(chain);
    bands->by_thread = chain->parts;
    bands->chain = chain;
    return &bands->overlay;
}

/* A section has neither links nor a label, and nor has the summary of many parts of a chain. */
static TlChainPart part_of(const Bands *bands, const TlSpanSummary *summary)
{
    return bands->chain && summary->count == 1 ? tl_wait_chain_part(bands->chain, &summary->span)
                                               : (TlChainPart){0};
}

/* A line to the other thread's row, or a stub if this pane has none. */
static void draw_link(cairo_t *cr, const TlScene *scene, TlColor color, double x, TlRowArea area,
                      guint32 other)
{
    if (!other || other == area.row->thread)
        return;
    int other_row = tl_rows_find_thread(scene->rows, other);
    int to = other_row < 0
                 ? area.top - area.height / 3
                 : CLAMP(tl_scene_row_top(scene, (guint)other_row), -area.height, scene->height);
    tl_fill(cr, color, 1, x, MIN(area.top, to), 1, ABS(to - area.top) + area.height);
}

static void draw_band(cairo_t *cr, const TlScene *scene, const Bands *bands, TlColor color,
                      const TlBox *box, TlRowArea area)
{
    const TlSpanSummary *first = box->first, *last = box->last;
    TlChainPart part = part_of(bands, first);
    int top = area.top, height = area.height;
    double width = box->right - box->left;
    tl_fill(cr, color, TL_BAND_OPACITY, box->left, top, width, height);
    /* Without the gap, the frame would be lost against a dark bar. */
    for (int side = 0; side < 2; side++) {
        tl_fill(cr, scene->palette->background, 1, box->left,
                side ? top + height - EDGE - 1 : top + EDGE, width, 1);
        tl_fill(cr, color, 1, box->left, side ? top + height - EDGE : top, width, EDGE);
    }
    gboolean labelled = part.reason || part.awaited;
    double post = width > 6 * EDGE && !labelled ? EDGE : 1;
    if (first->span.when.begin >= scene->range.begin) {
        tl_fill(cr, color, 1, box->left, top, post, height);
        draw_link(cr, scene, color, box->left, area, part.from);
    }
    if (last->span.when.end <= scene->range.end) {
        tl_fill(cr, color, 1, box->right - post, top, post, height);
        draw_link(cr, scene, color, box->right, area, part_of(bands, last).to);
    }
    if (labelled && box->count == 1 && width > 3 * EDGE) {
        tl_fill(cr, tl_color_mix(scene->palette->background, color, TL_BAND_OPACITY), 1,
                box->left + 1, top + EDGE, width - 2, height - 2 * EDGE);
        if (part.reason)
            tl_box_label(cr, scene->font, box, scene->palette->text, part.reason,
                         top + height / 2.0);
        else
            tl_box_label_thread(cr, scene, box, scene->palette->text, part.awaited,
                                _("(by wake-ups)"), top + height / 2.0);
    }
}

/* In the middle, clear of the bar's own label. */
static void draw_title(cairo_t *cr, const TlScene *scene, TlColor color, const TlBox *box,
                       TlRowArea area, const char *title)
{
    enum { PADDING = 5, MARGIN = 40 };
    if (box->count > 1 || box->right - box->left < 2 * MARGIN)
        return;
    int width = tl_text_width(scene->font, title), top = area.top;
    double x = floor((box->left + box->right - width) / 2);
    if (x - box->left < MARGIN)
        return;
    tl_fill(cr, color, 1, x - PADDING, top, width + 2 * PADDING, area.height);
    tl_text_draw(cr, scene->font, tl_color_contrast(color), title, x, top + area.height / 2.0,
                 width);
}

/* @title may be NULL. */
static void draw_bands(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene,
                       const char *title)
{
    const Bands *bands = (const Bands *)overlay;
    TlColor color = overlay->class->color(scene->palette);
    for (guint i = tl_scene_first_row(scene), end = tl_scene_end_row(scene); i < end; i++) {
        TlRowArea area = tl_scene_row_area(scene, i);
        if (!tl_row_is_thread(area.row))
            continue;
        g_autoptr(GArray) summaries = TL_ARRAY_NEW(TlSpanSummary);
        g_autoptr(GArray) boxes = tl_spans_in_view(
            bands->by_thread, (TlSeriesTrack){.owner = area.row->thread}, scene, summaries);
        TL_FOREACH (TlBox, box, boxes) {
            draw_band(cr, scene, bands, color, box, area);
            if (title)
                draw_title(cr, scene, color, box, area, title);
        }
    }
}

static void draw_sections(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    draw_bands(overlay, cr, scene, _("critical section"));
}

static TlColor section_color(const TlPalette *palette)
{
    return palette->section;
}

const TlOverlayClass tl_section_overlay_class = {
    .size = sizeof(Bands),
    .clear = clear_bands,
    .draw = draw_sections,
    .layer = 1,
    .title = N_("Critical section"),
    .color = section_color,
};

static void draw_chain(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    draw_bands(overlay, cr, scene, NULL);
}

static TlColor chain_color(const TlPalette *palette)
{
    return palette->chain;
}

const TlOverlayClass tl_chain_overlay_class = {
    .size = sizeof(Bands),
    .clear = clear_bands,
    .draw = draw_chain,
    .layer = 2,
    .title = N_("Wait chain, by wake-ups"),
    .color = chain_color,
};
