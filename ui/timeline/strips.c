#include "timeline/strips.h"

#include "paint/legend.h"
#include "paint/overview.h"
#include "paint/ruler.h"
#include "session/navigate.h"
#include "timeline/gestures.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum { OVERVIEW_HEIGHT = 38, HANDLE_REACH = 5 };

typedef struct {
    TlCanvas *canvas;
    double start_x;
    TlRange start_visible;
    gint64 anchor; /* the end of the range that stays; TL_UNKNOWN to move it whole */
} Overview;

static gboolean show_everything(gpointer owner, TlScene *scene)
{
    scene->range = tl_trace_everything(scene->trace);
    return tl_range_length(scene->range) > 0;
}

static void draw_visible_range(gpointer owner, cairo_t *cr, const TlScene *scene)
{
    const TlPalette *palette = scene->palette;
    TlRange visible = tl_viewport_get_range(((Overview *)owner)->canvas->session->viewport);
    double left = floor(tl_scene_x(scene, visible.begin));
    double right = MIN(MAX(tl_scene_x(scene, visible.end), left + 2), scene->width);
    tl_fill(cr, palette->background, 0.45, TL_GUTTER, 0, left - TL_GUTTER, scene->height);
    tl_fill(cr, palette->background, 0.45, right, 0, scene->width - right, scene->height);
    if (tl_range_length(scene->selection) > 0) {
        double begin = tl_scene_x(scene, scene->selection.begin);
        tl_fill(cr, palette->accent, 0.25, begin, 0,
                tl_scene_x(scene, scene->selection.end) - begin, scene->height);
    }
    tl_set_color(cr, palette->accent, 1);
    cairo_set_line_width(cr, 1);
    cairo_rectangle(cr, left + 0.5, 0.5, floor(right) - left - 1, scene->height - 1);
    cairo_stroke(cr);
    tl_fill(cr, palette->accent, 1, left - 1, scene->height / 2.0 - 8, 4, 16);
    tl_fill(cr, palette->accent, 1, floor(right) - 3, scene->height / 2.0 - 8, 4, 16);
}

static gint64 overview_time(const Overview *overview, double x)
{
    double part = tl_canvas_part(overview->canvas, x);
    return tl_axis_time(
        (TlAxis){tl_trace_everything(tl_session_get_trace(overview->canvas->session)), 1},
        CLAMP(part, 0, 1));
}

static void on_overview_press(Overview *overview, double x, double y)
{
    TlSession *session = overview->canvas->session;
    if (!tl_session_get_trace(session))
        return;
    TlRange visible = overview->start_visible = tl_viewport_get_range(session->viewport);
    TlAxis axis =
        tl_timeline_axis(tl_trace_everything(tl_session_get_trace(session)), tl_font_standard(),
                         gtk_widget_get_width(overview->canvas->widget));
    double left = TL_GUTTER + tl_axis_x(axis, visible.begin);
    double right = TL_GUTTER + tl_axis_x(axis, visible.end);
    gboolean has_handles = right - left > 3 * HANDLE_REACH;
    gboolean shows_all = tl_range_length(visible) >= tl_range_length(axis.range);
    overview->start_x = x;
    if (has_handles && fabs(x - left) <= HANDLE_REACH)
        overview->anchor = visible.end;
    else if (has_handles && fabs(x - right) <= HANDLE_REACH)
        overview->anchor = visible.begin;
    else if (!shows_all && x >= left - HANDLE_REACH && x <= right + HANDLE_REACH)
        overview->anchor = TL_UNKNOWN;
    else
        overview->anchor = overview_time(overview, x);
}

static void on_overview_drag(Overview *overview, double dx, double dy)
{
    TlSession *session = overview->canvas->session;
    if (!tl_session_get_trace(session) || overview->start_x < TL_GUTTER - HANDLE_REACH)
        return;
    gint64 time = overview_time(overview, overview->start_x + dx), anchor = overview->anchor;
    gint64 by = time - overview_time(overview, overview->start_x);
    TlRange from = overview->start_visible;
    if (anchor == TL_UNKNOWN)
        tl_viewport_slide(session->viewport, (TlRange){from.begin + by, from.end + by});
    else if (fabs(dx) > HANDLE_REACH)
        tl_viewport_slide(session->viewport, (TlRange){MIN(anchor, time), MAX(anchor, time)});
}

static void on_overview_release(Overview *overview, double dx, double dy)
{
    TlSession *session = overview->canvas->session;
    if (!tl_session_get_trace(session) || overview->start_x < TL_GUTTER ||
        fabs(dx) > HANDLE_REACH || overview->anchor != overview_time(overview, overview->start_x))
        return;
    gint64 length = tl_range_length(overview->start_visible), begin = overview->anchor - length / 2;
    tl_viewport_show(session->viewport, (TlRange){begin, begin + length});
}

static gboolean on_overview_scroll(Overview *overview, double dx, double dy)
{
    if (tl_session_get_trace(overview->canvas->session))
        tl_navigate_scale(overview->canvas->session, pow(1.35, CLAMP(dy, -1, 1)), 0.5);
    return TRUE;
}

GtkWidget *tl_overview_strip_new(TlSession *session)
{
    static const TlCanvasClass class = {
        .prepare = show_everything,
        .render = tl_overview_render,
        .overlay = draw_visible_range,
    };
    Overview *overview = g_malloc0(sizeof *overview);
    overview->canvas = tl_canvas_new(session, &class, overview, "overview", _("Overview"));
    tl_canvas_repaint_on(overview->canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(overview->canvas, session->marks, "notify::notes");
    tl_canvas_redraw_on(overview->canvas, session->viewport, "notify::range");
    tl_canvas_redraw_on(overview->canvas, session->selection, "notify::range");
    GtkWidget *widget = overview->canvas->widget;
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(widget), OVERVIEW_HEIGHT);
    gtk_widget_set_tooltip_text(widget, _("The whole trace: events above, busy CPUs below.\n"
                                          "Drag to choose what is in view."));
    gpointer drag = tl_widget_listen(widget, gtk_gesture_drag_new(), "drag-begin",
                                     G_CALLBACK(on_overview_press), overview);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_overview_drag), overview);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_overview_release), overview);
    tl_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                     "scroll", G_CALLBACK(on_overview_scroll), overview);
    tl_widget_own(widget, session, overview, NULL);
    return widget;
}

static void on_ruler_click(gpointer owner, double x, double y, int n_press)
{
    TlCanvas *canvas = owner;
    if (x >= TL_GUTTER)
        tl_selection_set_focus(canvas->session->selection,
                               (TlFocus){tl_canvas_time(canvas, x),
                                         tl_selection_get_focus(canvas->session->selection).thread,
                                         -1, TL_NO_EVENT});
}

GtkWidget *tl_ruler_strip_new(TlSession *session)
{
    static const TlCanvasClass class = {
        .render = tl_ruler_render,
    };
    TlCanvas *canvas = tl_canvas_new(session, &class, NULL, "ruler", _("Ruler"));
    tl_canvas_repaint_on(canvas, session->viewport, "notify::range");
    tl_canvas_repaint_on(canvas, session->selection, "notify::range");
    tl_canvas_repaint_on(canvas, session->selection, "notify::focus");
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->marks, "notify::notes");
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(canvas->widget),
                                        tl_ruler_height(tl_font_standard()));
    tl_gestures_add(canvas, NULL, on_ruler_click, canvas);
    return canvas->widget;
}

typedef struct {
    TlCanvas *canvas;
    guint idle;
} Legend;

static void draw_legend(cairo_t *cr, const TlScene *scene)
{
    tl_legend_draw(cr, scene);
}

static cairo_surface_t *render_legend(const TlScene *scene)
{
    return tl_scene_render(scene, draw_legend);
}

static gboolean fit_legend(gpointer data)
{
    Legend *legend = data;
    legend->idle = 0;
    g_autoptr(TlScene) scene = tl_canvas_scene(legend->canvas);
    if (scene)
        gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(legend->canvas->widget),
                                            tl_legend_draw(NULL, scene));
    return G_SOURCE_REMOVE;
}

/* Its height follows from its width, and cannot change while it is being drawn. */
static void check_legend_height(gpointer owner, cairo_t *cr, const TlScene *scene)
{
    Legend *legend = owner;
    if (!legend->idle && tl_legend_draw(NULL, scene) != scene->height)
        legend->idle = g_idle_add(fit_legend, legend);
}

static void clear_legend(gpointer data)
{
    g_clear_handle_id(&((Legend *)data)->idle, g_source_remove);
}

GtkWidget *tl_legend_strip_new(TlSession *session)
{
    static const TlCanvasClass class = {
        .render = render_legend,
        .overlay = check_legend_height,
    };
    Legend *legend = g_malloc0(sizeof *legend);
    legend->canvas = tl_canvas_new(session, &class, legend, "legend", _("Legend"));
    tl_canvas_repaint_on(legend->canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(legend->canvas, session->overlays, "notify::shown");
    tl_canvas_repaint_on(legend->canvas, session->selection, "notify::moment");
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(legend->canvas->widget), 22);
    tl_widget_own(legend->canvas->widget, session, legend, clear_legend);
    return legend->canvas->widget;
}
