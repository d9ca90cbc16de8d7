#include "paint/legend.h"

#include "paint/bands.h"
#include "paint/lives.h"
#include "paint/loss.h"
#include "paint/text.h"

#include <glib/gi18n.h>

enum { LINE_HEIGHT = 18, MARGIN = 8, SWATCH = 12, GAP = 10 };

typedef struct {
    cairo_t *cr;
    const TlScene *scene;
    int x, y; /* of the last swatch's left edge and middle */
    int next_x;
} Legend;

static void add_name(Legend *legend, const char *name)
{
    int width = SWATCH + 4 + tl_text_width(legend->scene->font, name);
    legend->x = legend->next_x;
    if (legend->x > MARGIN && legend->x + width > legend->scene->width) {
        legend->x = MARGIN;
        legend->y += tl_font_scale(legend->scene->font, LINE_HEIGHT);
    }
    legend->next_x = legend->x + width + GAP;
    if (legend->cr)
        tl_text_draw(legend->cr, legend->scene->font, legend->scene->palette->dim_text, name,
                     legend->x + SWATCH + 4, legend->y, width);
}

static void add_swatch(Legend *legend, const char *name, TlColor color, double height)
{
    add_name(legend, name);
    int half = (int)(height * SWATCH / 2 + 0.75);
    if (legend->cr)
        tl_fill(legend->cr, color, 1, legend->x, legend->y - half, SWATCH, 2 * half);
}

static void add_band(Legend *legend, const char *name, TlColor color)
{
    add_swatch(legend, name, color, 1);
    if (legend->cr)
        tl_fill(legend->cr, legend->scene->palette->background, 1 - TL_BAND_OPACITY, legend->x + 2,
                legend->y - 4, SWATCH - 4, 8);
}

static void add_state(Legend *legend, guint state)
{
    add_swatch(legend, tl_thread_state_title(state), legend->scene->palette->states[state],
               tl_state_height(state));
}

static void add_unknown(Legend *legend)
{
    add_name(legend, tl_thread_state_title(TL_THREAD_UNKNOWN));
    if (!legend->cr)
        return;
    tl_set_color(legend->cr, legend->scene->palette->dim_text, 1);
    cairo_set_line_width(legend->cr, 1);
    for (int x = -2; x < SWATCH - 4; x += 4) {
        cairo_move_to(legend->cr, legend->x + x, legend->y + 4);
        cairo_rel_line_to(legend->cr, 7, -8);
    }
    cairo_stroke(legend->cr);
}

static void add_cpus(Legend *legend)
{
    gint32 highest = 0;
    for (guint32 lane = 0; lane < legend->scene->trace->tracks->len; lane++)
        highest = MAX(highest, tl_trace_cpu(legend->scene->trace, lane));
    for (gint32 cpu = 0; cpu <= MIN(highest, TL_SERIES_COLORS - 1); cpu++) {
        g_autofree char *name = cpu + TL_SERIES_COLORS <= highest
                                    ? g_strdup_printf(_("CPU %d, %d…"), cpu, cpu + TL_SERIES_COLORS)
                                    : g_strdup_printf(_("CPU %d"), cpu);
        add_swatch(legend, name, tl_series_color((guint)cpu), 1);
    }
}

static void add_states(Legend *legend)
{
    const TlScene *scene = legend->scene;
    gboolean has_calls = (scene->trace->roles & TL_ROLE_BIT(TL_ROLE_SYSCALL_ENTRY)) != 0;
    if (scene->color_by_cpu) {
        add_cpus(legend);
    } else {
        add_state(legend, has_calls ? TL_THREAD_USER : TL_THREAD_RUNNING);
        if (has_calls)
            add_state(legend, TL_THREAD_SYSCALL);
    }
    add_state(legend, TL_THREAD_INTERRUPTED);
    add_swatch(legend, _("Softirq"), scene->palette->softirq, 1);
    add_swatch(legend, _("Several"), scene->palette->busy, 1);
    for (guint state = TL_THREAD_PREEMPTED; state < TL_STATE_COUNT; state++)
        add_state(legend, state);
    add_unknown(legend);
}

static void add_lives(Legend *legend)
{
    const TlScene *scene = legend->scene;
    static const char *const lives[] = {N_("Fork"), N_("Exec"), N_("Exit")};
    for (guint symbol = 0; symbol < G_N_ELEMENTS(lives); symbol++) {
        add_name(legend, _(lives[symbol]));
        if (legend->cr)
            tl_draw_life_symbol(legend->cr, scene->palette, symbol, legend->x + 8, legend->y);
    }
}

int tl_legend_draw(cairo_t *cr, const TlScene *scene)
{
    int line_height = tl_font_scale(scene->font, LINE_HEIGHT);
    Legend legend = {.cr = cr, .scene = scene, .y = line_height / 2 + 2, .next_x = MARGIN};
    if (tl_trace_has_states(scene->trace))
        add_states(&legend);
    else
        add_swatch(&legend, _("Events"), scene->palette->states[TL_THREAD_SYSCALL], 1);
    if (scene->trace->threads->len > TL_FIRST_TASK)
        add_lives(&legend);
    TL_FOREACH (TlFinding, finding, scene->trace->findings)
        if (tl_finding_is_loss_in(finding, tl_trace_everything(scene->trace))) {
            add_swatch(&legend, _("Lost events"), scene->palette->loss, 0.25);
            break;
        }
    for (guint i = 0; i < tl_overlays_count(scene->overlays); i++) {
        const TlOverlayClass *class = scene->overlays->items[i]->class;
        if (class->title)
            add_band(&legend, _(class->title), class->color(scene->palette));
    }
    if (scene->hits)
        add_swatch(&legend, _("Search hit"), scene->palette->hit, 0.5);
    return legend.y + line_height / 2 + 2;
}
