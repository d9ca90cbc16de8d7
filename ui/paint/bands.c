#include "paint/bands.h"

#include "paint/stretches.h"
#include "paint/text.h"
#include "sync/sections.h"
#include "sync/wait-chain.h"

#include <glib/gi18n.h>
#include <math.h>

enum { EDGE = 2 };

typedef struct {
    TlRange when;
    guint32 from, to;   /* the threads that the chain comes from and goes to, or TL_NOBODY */
    const char *reason; /* interned, or NULL */
    guint32 awaited;    /* on the row of the chain's subject, whose step this is */
} Band;

typedef struct {
    TlOverlay overlay;
    GHashTable *by_thread; /* a GArray of Band for each thread that has any */
} Bands;

static Bands *bands_new(const TlOverlayClass *class)
{
    Bands *bands = tl_overlay_new(class);
    bands->by_thread = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return bands;
}

static void clear_bands(TlOverlay *overlay)
{
    g_hash_table_unref(((Bands *)overlay)->by_thread);
}

static void add_band(Bands *bands, guint32 thread, Band band)
{
    GArray *own = g_hash_table_lookup(bands->by_thread, GUINT_TO_POINTER(thread));
    if (!own) {
        own = TL_ARRAY_NEW(Band);
        g_hash_table_insert(bands->by_thread, GUINT_TO_POINTER(thread), own);
    }
    Band *last = own->len ? TL_AT(own, Band, own->len - 1) : NULL;
    if (last && band.from == thread && last->reason == band.reason &&
        last->awaited == band.awaited && last->when.end == band.when.begin) {
        last->when.end = band.when.end;
        last->to = band.to;
    } else {
        g_array_append_val(own, band);
    }
}

TlOverlay *tl_bands_of_sections(const GArray *sections)
{
    Bands *bands = bands_new(&tl_section_overlay_class);
    TL_FOREACH (TlSection, section, sections)
        add_band(bands, section->thread, (Band){section->when});
    return &bands->overlay;
}

static guint32 thread_of_step(const GArray *steps, guint index)
{
    const TlWaitStep *step = index < steps->len ? TL_AT(steps, TlWaitStep, index) : NULL;
    return step && step->state != TL_STEP_ABSENT ? step->thread : TL_NOBODY;
}

TlOverlay *tl_bands_of_chain(guint32 subject, const GArray *steps)
{
    Bands *bands = bands_new(&tl_chain_overlay_class);
    for (guint i = 0; i < steps->len; i++) {
        const TlWaitStep *step = TL_AT(steps, TlWaitStep, i);
        if (!thread_of_step(steps, i))
            continue;
        add_band(bands, step->thread,
                 (Band){step->when, thread_of_step(steps, i - 1), thread_of_step(steps, i + 1),
                        step->state == TL_STEP_BLOCKED ? step->reason : NULL});
        if (step->thread != subject)
            add_band(bands, subject, (Band){step->when, subject, subject, NULL, step->thread});
    }
    return &bands->overlay;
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

static void draw_band(cairo_t *cr, const TlScene *scene, TlColor color, const TlBox *box,
                      TlRowArea area)
{
    const Band *first = box->first, *last = first + box->count - 1;
    int top = area.top, height = area.height;
    double width = box->right - box->left;
    tl_fill(cr, color, TL_BAND_OPACITY, box->left, top, width, height);
    /* Without the gap, the frame would be lost against a dark bar. */
    for (int side = 0; side < 2; side++) {
        tl_fill(cr, scene->palette->background, 1, box->left,
                side ? top + height - EDGE - 1 : top + EDGE, width, 1);
        tl_fill(cr, color, 1, box->left, side ? top + height - EDGE : top, width, EDGE);
    }
    gboolean labelled = first->reason || first->awaited;
    double post = width > 6 * EDGE && !labelled ? EDGE : 1;
    if (first->when.begin >= scene->range.begin) {
        tl_fill(cr, color, 1, box->left, top, post, height);
        draw_link(cr, scene, color, box->left, area, first->from);
    }
    if (last->when.end <= scene->range.end) {
        tl_fill(cr, color, 1, box->right - post, top, post, height);
        draw_link(cr, scene, color, box->right, area, last->to);
    }
    if (labelled && box->count == 1 && width > 3 * EDGE) {
        tl_fill(cr, tl_color_mix(scene->palette->background, color, TL_BAND_OPACITY), 1,
                box->left + 1, top + EDGE, width - 2, height - 2 * EDGE);
        if (first->reason)
            tl_box_label(cr, scene->font, box, scene->palette->text, first->reason,
                         top + height / 2.0);
        else
            tl_box_label_thread(cr, scene, box, scene->palette->text, first->awaited,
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
    GHashTable *by_thread = ((const Bands *)overlay)->by_thread;
    TlColor color = overlay->class->color(scene->palette);
    for (guint i = tl_scene_first_row(scene), end = tl_scene_end_row(scene); i < end; i++) {
        TlRowArea area = tl_scene_row_area(scene, i);
        GArray *own = g_hash_table_lookup(by_thread, GUINT_TO_POINTER(area.row->thread));
        if (!own || !tl_row_is_thread(area.row))
            continue;
        g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(own), scene);
        TL_FOREACH (TlBox, box, boxes) {
            draw_band(cr, scene, color, box, area);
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
