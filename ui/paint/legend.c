#include "paint/legend.h"

#include "base/text.h"
#include "paint/activity-overlay.h"
#include "paint/bands.h"
#include "paint/lives.h"
#include "paint/loss.h"
#include "paint/text.h"

#include <glib/gi18n.h>

enum { LINE_HEIGHT = 18, MARGIN = 8, SWATCH = 12, GAP = 10 };

typedef enum { SHAPE_BAR, SHAPE_BAND, SHAPE_HATCH, SHAPE_LIFE, SHAPE_SERIES, SHAPE_RAMP } Shape;
/* A short line keeps the later ones. */
typedef enum { NEED_RARE, NEED_USUAL, NEED_ALWAYS } Need;

typedef struct {
    const char *name; /* static or interned */
    Shape shape;
    Need need;
    TlColor color;
    double height; /* of a bar, as a part of the full one */
    TlLifeSymbol symbol;
} Entry;

static void add_bar(GArray *entries, const char *name, Need need, TlColor color, double height)
{
    TL_APPEND(entries, Entry, .name = name, .need = need, .color = color, .height = height);
}

static void add_state(GArray *entries, const TlScene *scene, guint state)
{
    add_bar(entries, tl_thread_state_title(state),
            state == TL_THREAD_STOPPED ? NEED_RARE : NEED_USUAL, scene->palette->states[state],
            tl_state_height(state));
}

static void add_cpus(GArray *entries, const TlTrace *trace)
{
    gint32 highest = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        highest = MAX(highest, tl_trace_cpu(trace, lane));
    for (gint32 cpu = 0; cpu <= MIN(highest, TL_SERIES_COLORS - 1); cpu++)
        add_bar(entries,
                cpu + TL_SERIES_COLORS <= highest
                    ? tl_intern_printf(_("CPU %d, %d…"), cpu, cpu + TL_SERIES_COLORS)
                    : tl_intern_printf(_("CPU %d"), cpu),
                NEED_USUAL, tl_series_color((guint)cpu), 1);
}

static void add_states(GArray *entries, const TlScene *scene)
{
    gboolean has_calls = (scene->trace->roles & TL_ROLE_BIT(TL_ROLE_SYSCALL_ENTRY)) != 0;
    gboolean has_interrupts = (scene->trace->roles & TL_INTERRUPT_ROLES) != 0;
    if (scene->color_by_cpu) {
        add_cpus(entries, scene->trace);
    } else {
        add_state(entries, scene, has_calls ? TL_THREAD_USER : TL_THREAD_RUNNING);
        if (has_calls)
            add_state(entries, scene, TL_THREAD_SYSCALL);
    }
    if (has_interrupts)
        add_state(entries, scene, TL_THREAD_INTERRUPTED);
    for (guint state = TL_THREAD_PREEMPTED; state < TL_STATE_COUNT; state++)
        add_state(entries, scene, state);
    TL_APPEND(entries, Entry, .name = tl_thread_state_title(TL_THREAD_UNKNOWN),
              .shape = SHAPE_HATCH, .need = NEED_USUAL);
    if (!scene->color_by_cpu)
        TL_APPEND(entries, Entry, .name = _("Threads"), .shape = SHAPE_SERIES, .need = NEED_USUAL);
    add_bar(entries, _("Several"), NEED_USUAL, scene->palette->busy, 1);
    if (has_interrupts)
        add_bar(entries, _("Softirq"), NEED_USUAL, scene->palette->softirq, 1);
}

/* All of LTTng's own providers share it, so it takes room and tells nothing. */
static const char *without_prefix(const char *name)
{
    static const char prefix[] = "lttng_ust_";
    return g_str_has_prefix(name, prefix) ? name + sizeof prefix - 1 : name;
}

static void add_event_types(GArray *entries, const TlScene *scene)
{
    TlEventTypes types = tl_overlays_get_event_types(scene->overlays, scene->trace);
    for (guint type = 0; type < TL_OTHER_TYPES && types.names[type]; type++)
        add_bar(entries, without_prefix(types.names[type]), NEED_USUAL,
                tl_event_type_color(scene->palette, type), 1);
    if (types.has_others)
        add_bar(entries, _("Other events"), NEED_USUAL,
                tl_event_type_color(scene->palette, TL_OTHER_TYPES), 1);
    TL_APPEND(entries, Entry, .name = _("Taller is denser"), .shape = SHAPE_RAMP);
}

static void add_lives(GArray *entries)
{
    static const char *const lives[] = {N_("Fork"), N_("Exec"), N_("Exit")};
    for (guint symbol = 0; symbol < G_N_ELEMENTS(lives); symbol++)
        TL_APPEND(entries, Entry, .name = _(lives[symbol]), .shape = SHAPE_LIFE, .symbol = symbol);
}

static GArray *list_entries(const TlScene *scene)
{
    GArray *entries = TL_ARRAY_NEW(Entry);
    if (tl_trace_has_states(scene->trace))
        add_states(entries, scene);
    else
        add_event_types(entries, scene);
    if (scene->trace->threads->len > TL_FIRST_TASK)
        add_lives(entries);
    TL_FOREACH (TlFinding, finding, scene->trace->findings)
        if (tl_finding_is_loss_in(finding, tl_trace_everything(scene->trace))) {
            add_bar(entries, _("Lost events"), NEED_ALWAYS, scene->palette->loss, 0.25);
            break;
        }
    for (guint i = 0; i < tl_overlays_count(scene->overlays); i++) {
        const TlOverlayClass *class = scene->overlays->items[i]->class;
        if (class->title)
            TL_APPEND(entries, Entry, .name = _(class->title), .shape = SHAPE_BAND,
                      .need = NEED_ALWAYS, .color = class->color(scene->palette));
    }
    if (scene->hits)
        add_bar(entries, _("Search hit"), NEED_ALWAYS, scene->palette->hit, 0.5);
    return entries;
}

static void draw_hatch(cairo_t *cr, const TlPalette *palette, int left, int middle)
{
    tl_set_color(cr, palette->dim_text, 1);
    cairo_set_line_width(cr, 1);
    for (int x = -2; x < SWATCH - 4; x += 4) {
        cairo_move_to(cr, left + x, middle + 4);
        cairo_rel_line_to(cr, 7, -8);
    }
    cairo_stroke(cr);
}

static void draw_entry(cairo_t *cr, const TlScene *scene, const Entry *entry, int left, int middle)
{
    enum { HALF = SWATCH / 2, THIRD = SWATCH / 3 };
    const TlPalette *palette = scene->palette;
    int half = (int)(entry->height * HALF + 0.75);
    switch (entry->shape) {
    case SHAPE_BAR:
        tl_fill(cr, entry->color, 1, left, middle - half, SWATCH, 2 * half);
        break;
    case SHAPE_BAND:
        tl_fill(cr, entry->color, 1, left, middle - HALF, SWATCH, SWATCH);
        tl_fill(cr, palette->background, 1 - TL_BAND_OPACITY, left + 2, middle - 4, SWATCH - 4, 8);
        break;
    case SHAPE_HATCH:
        draw_hatch(cr, palette, left, middle);
        break;
    case SHAPE_LIFE:
        tl_draw_life_symbol(cr, palette, entry->symbol, left + 8, middle);
        break;
    case SHAPE_SERIES:
        for (int x = 0; x < SWATCH; x += THIRD)
            tl_fill(cr, tl_series_color((guint)x / THIRD), 1, left + x, middle - HALF, THIRD,
                    SWATCH);
        break;
    case SHAPE_RAMP:
        for (int x = 0; x < SWATCH; x += THIRD)
            tl_fill(cr, palette->dim_text, 1, left + x, middle + HALF, THIRD - 1, -THIRD - x);
        break;
    }
    tl_text_draw(cr, scene->font, palette->dim_text, entry->name, left + SWATCH + 4, middle,
                 scene->width);
}

/* With the gap after it. */
static int width_of(const TlScene *scene, const Entry *entry)
{
    return SWATCH + 4 + tl_text_width(scene->font, entry->name) + GAP;
}

int tl_legend_draw(cairo_t *cr, const TlScene *scene)
{
    g_autoptr(GArray) entries = list_entries(scene);
    int line_height = tl_font_scale(scene->font, LINE_HEIGHT);
    int x = MARGIN, y = line_height / 2 + 2;
    TL_FOREACH (Entry, entry, entries) {
        int width = width_of(scene, entry);
        if (x > MARGIN && x + width - GAP > scene->width) {
            x = MARGIN;
            y += line_height;
        }
        if (cr)
            draw_entry(cr, scene, entry, x, y);
        x += width;
    }
    return y + line_height / 2 + 2;
}

/* Removes the last of those that are needed least, and returns its width. */
static int remove_an_entry(const TlScene *scene, GArray *entries)
{
    guint least = 0;
    for (guint i = 1; i < entries->len; i++)
        if (TL_AT(entries, Entry, i)->need <= TL_AT(entries, Entry, least)->need)
            least = i;
    int width = width_of(scene, TL_AT(entries, Entry, least));
    g_array_remove_index(entries, least);
    return width;
}

guint tl_legend_draw_line(cairo_t *cr, const TlScene *scene)
{
    g_autoptr(GArray) entries = list_entries(scene);
    int end = MARGIN, remark_width = -GAP;
    TL_FOREACH (Entry, entry, entries)
        end += width_of(scene, entry);
    guint left_out = 0;
    g_autofree char *remark = NULL;
    while (entries->len > 0 && end + remark_width > scene->width) {
        end -= remove_an_entry(scene, entries);
        g_free(remark);
        remark = g_strdup_printf(_("%u more…"), ++left_out);
        remark_width = tl_text_width(scene->font, remark);
    }
    if (!cr)
        return left_out;
    int x = MARGIN, y = scene->height / 2;
    TL_FOREACH (Entry, entry, entries) {
        draw_entry(cr, scene, entry, x, y);
        x += width_of(scene, entry);
    }
    if (remark)
        tl_text_draw(cr, scene->font, scene->palette->dim_text, remark, x, y, remark_width);
    return left_out;
}
