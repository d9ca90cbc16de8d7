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

/* For each thread that has any, a GArray of Band. */
static TlShared *bands_new(void)
{
    return tl_shared_new(g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                         (GDestroyNotify)g_hash_table_unref);
}

static void add_band(TlShared *bands, guint32 thread, Band band)
{
    GArray *own = g_hash_table_lookup(bands->value, GUINT_TO_POINTER(thread));
    if (!own) {
        own = TL_ARRAY_NEW(Band);
        g_hash_table_insert(bands->value, GUINT_TO_POINTER(thread), own);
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

TlShared *tl_bands_of_sections(const GArray *sections)
{
    TlShared *bands = bands_new();
    TL_FOREACH (TlSection, section, sections)
        add_band(bands, section->thread, (Band){section->when});
    return bands;
}

static guint32 thread_of_step(const GArray *steps, guint index)
{
    const TlWaitStep *step = index < steps->len ? TL_AT(steps, TlWaitStep, index) : NULL;
    return step && step->state != TL_STEP_ABSENT ? step->thread : TL_NOBODY;
}

TlShared *tl_bands_of_chain(guint32 subject, const GArray *steps)
{
    TlShared *bands = bands_new();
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
    return bands;
}

/* A line to the other thread's row, or a stub if this pane has none. */
static void draw_link(cairo_t *cr, const TlScene *scene, TlColor color, double x, int row,
                      guint32 other)
{
    int other_row = tl_rows_find(scene->rows, other);
    if (!other || other_row == row)
        return;
    int top = tl_scene_row_top(scene, (guint)row);
    int to = other_row < 0 ? top - TL_THREAD_ROW_HEIGHT / 3
                           : CLAMP(tl_scene_row_top(scene, (guint)other_row), -TL_THREAD_ROW_HEIGHT,
                                   scene->height);
    tl_fill(cr, color, 1, x, MIN(top, to), 1, ABS(to - top) + TL_THREAD_ROW_HEIGHT);
}

static void draw_band(cairo_t *cr, const TlScene *scene, TlColor color, const TlBox *box, int row)
{
    const Band *first = box->first, *last = first + box->count - 1;
    int top = tl_scene_row_top(scene, (guint)row), height = TL_THREAD_ROW_HEIGHT;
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
        draw_link(cr, scene, color, box->left, row, first->from);
    }
    if (last->when.end <= scene->range.end) {
        tl_fill(cr, color, 1, box->right - post, top, post, height);
        draw_link(cr, scene, color, box->right, row, last->to);
    }
    if (labelled && box->count == 1 && width > 3 * EDGE) {
        tl_fill(cr, tl_color_mix(scene->palette->background, color, TL_BAND_OPACITY), 1,
                box->left + 1, top + EDGE, width - 2, height - 2 * EDGE);
        if (first->reason)
            tl_box_label(cr, box, scene->palette->text, first->reason, top + height / 2.0);
        else
            tl_box_label_thread(cr, box, scene->palette->text, scene->trace, first->awaited,
                                _("(by wake-ups)"), top + height / 2.0);
    }
}

/* In the middle, clear of the bar's own label. */
static void draw_title(cairo_t *cr, const TlScene *scene, TlColor color, const TlBox *box, int row,
                       const char *title)
{
    enum { PADDING = 5, MARGIN = 40 };
    if (box->count > 1 || box->right - box->left < 2 * MARGIN)
        return;
    int width = tl_text_width(title), top = tl_scene_row_top(scene, (guint)row);
    double x = floor((box->left + box->right - width) / 2);
    if (x - box->left < MARGIN)
        return;
    tl_fill(cr, color, 1, x - PADDING, top, width + 2 * PADDING, TL_THREAD_ROW_HEIGHT);
    tl_text_draw(cr, tl_color_contrast(color), title, x, top + TL_THREAD_ROW_HEIGHT / 2.0, width);
}

/* @title may be NULL. */
static void draw_set(cairo_t *cr, const TlScene *scene, const TlShared *bands, TlColor color,
                     const char *title)
{
    for (guint index = tl_scene_first_row(scene); bands && index < tl_scene_end_row(scene);
         index++) {
        const TlTimelineRow *row = tl_rows_get(scene->rows, index);
        GArray *own = g_hash_table_lookup(bands->value, GUINT_TO_POINTER(row->id));
        if (!own || row->kind != TL_ROW_STATES)
            continue;
        g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(own), scene);
        TL_FOREACH (TlBox, box, boxes) {
            draw_band(cr, scene, color, box, (int)index);
            if (title)
                draw_title(cr, scene, color, box, (int)index, title);
        }
    }
}

void tl_draw_bands(cairo_t *cr, const TlScene *scene)
{
    if (scene->rows->of_lanes)
        return;
    draw_set(cr, scene, scene->sections, scene->palette->section, _("critical section"));
    draw_set(cr, scene, scene->chain, scene->palette->chain, NULL);
}
