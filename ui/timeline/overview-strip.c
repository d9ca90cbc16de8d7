#include "timeline/overview-strip.h"

#include "paint/overview.h"
#include "session/navigate.h"
#include "views/widgets.h"

#include <math.h>

enum { HEIGHT = 38, HANDLE_REACH = 5 };

struct _TlOverviewStrip {
    TlCanvas parent_instance;
    double start_x;
    TlRange start_visible;
    gint64 anchor; /* the end of the range that stays; TL_UNKNOWN to move it whole */
};

G_DEFINE_FINAL_TYPE(TlOverviewStrip, tl_overview_strip, TL_TYPE_CANVAS)

static TlViewport *viewport_of(TlCanvas *canvas)
{
    return tl_canvas_get_session(canvas)->viewport;
}

static gboolean show_everything(TlCanvas *canvas, TlScene *scene)
{
    scene->range = tl_trace_everything(scene->trace);
    return tl_range_length(scene->range) > 0;
}

static void draw_visible_range(TlCanvas *canvas, cairo_t *cr, const TlScene *scene)
{
    const TlPalette *palette = scene->palette;
    TlRange visible = tl_viewport_get_range(viewport_of(canvas));
    int gutter = tl_gutter_width(scene->font);
    double left = floor(tl_scene_x(scene, visible.begin));
    double right = MIN(MAX(tl_scene_x(scene, visible.end), left + 2), scene->width);
    tl_fill(cr, palette->background, 0.45, gutter, 0, left - gutter, scene->height);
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

static gint64 time_at(TlCanvas *canvas, double x)
{
    return tl_canvas_time_at(canvas, tl_trace_everything(tl_canvas_get_trace(canvas)), x);
}

static void on_press(TlOverviewStrip *self, double x, double y)
{
    TlCanvas *canvas = TL_CANVAS(self);
    if (!tl_canvas_get_trace(canvas))
        return;
    TlRange everything = tl_trace_everything(tl_canvas_get_trace(canvas));
    TlRange visible = tl_viewport_get_range(viewport_of(canvas));
    double left = tl_canvas_x_of(canvas, everything, visible.begin);
    double right = tl_canvas_x_of(canvas, everything, visible.end);
    gboolean has_handles = right - left > 3 * HANDLE_REACH;
    gboolean shows_all = tl_range_length(visible) >= tl_range_length(everything);
    self->start_x = x;
    self->start_visible = visible;
    if (has_handles && fabs(x - left) <= HANDLE_REACH)
        self->anchor = visible.end;
    else if (has_handles && fabs(x - right) <= HANDLE_REACH)
        self->anchor = visible.begin;
    else if (!shows_all && x >= left - HANDLE_REACH && x <= right + HANDLE_REACH)
        self->anchor = TL_UNKNOWN;
    else
        self->anchor = time_at(canvas, x);
}

static void on_drag(TlOverviewStrip *self, double dx, double dy)
{
    TlCanvas *canvas = TL_CANVAS(self);
    if (!tl_canvas_get_trace(canvas) || self->start_x < tl_canvas_get_gutter(canvas) - HANDLE_REACH)
        return;
    gint64 time = time_at(canvas, self->start_x + dx), anchor = self->anchor;
    gint64 by = time - time_at(canvas, self->start_x);
    TlRange from = self->start_visible;
    if (anchor == TL_UNKNOWN)
        tl_viewport_slide(viewport_of(canvas), (TlRange){from.begin + by, from.end + by});
    else if (fabs(dx) > HANDLE_REACH)
        tl_viewport_slide(viewport_of(canvas), (TlRange){MIN(anchor, time), MAX(anchor, time)});
}

/* A click beside the visible range centres the view there. */
static void on_release(TlOverviewStrip *self, double dx, double dy)
{
    TlCanvas *canvas = TL_CANVAS(self);
    if (!tl_canvas_get_trace(canvas) || self->start_x < tl_canvas_get_gutter(canvas) ||
        fabs(dx) > HANDLE_REACH || self->anchor != time_at(canvas, self->start_x))
        return;
    gint64 length = tl_range_length(self->start_visible), begin = self->anchor - length / 2;
    tl_viewport_show(viewport_of(canvas), (TlRange){begin, begin + length});
}

static gboolean on_scroll(TlCanvas *canvas, double dx, double dy)
{
    if (tl_canvas_get_trace(canvas))
        tl_navigate_scale(tl_canvas_get_session(canvas), pow(1.35, CLAMP(dy, -1, 1)), 0.5);
    return TRUE;
}

static void follow_session(TlCanvas *canvas, TlSession *session)
{
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->marks, "notify::notes");
    tl_canvas_redraw_on(canvas, session->viewport, "notify::range");
    tl_canvas_redraw_on(canvas, session->selection, "notify::range");
}

static void tl_overview_strip_class_init(TlOverviewStripClass *class)
{
    TlCanvasClass *canvas_class = TL_CANVAS_CLASS(class);
    canvas_class->follow_session = follow_session;
    canvas_class->prepare = show_everything;
    canvas_class->render = tl_overview_render;
    canvas_class->draw_over = draw_visible_range;
}

static void tl_overview_strip_init(TlOverviewStrip *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self), HEIGHT);
    gpointer drag =
        tl_widget_listen(widget, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_press), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_release), self);
    tl_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                     "scroll", G_CALLBACK(on_scroll), self);
}
