#include "timeline/axis-canvas.h"

#include "session/navigate.h"
#include "views/widgets.h"

#include <math.h>

enum { DRAG_THRESHOLD = 4, EDGE_REACH = 4, WHEEL_PIXELS = 60 };
#define WHEEL_ZOOM 1.35

typedef struct {
    double start_x, start_scroll, pinch_scale;
    TlRange start_visible;
    gint64 anchor; /* the end of the selection that stays */
    gboolean dragging;
} TlAxisCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlAxisCanvas, tl_axis_canvas, TL_TYPE_CANVAS)

static TlAxisCanvasPrivate *private_of(TlAxisCanvas *self)
{
    return tl_axis_canvas_get_instance_private(self);
}

static TlSession *session_of(TlAxisCanvas *self)
{
    return tl_canvas_get_session(TL_CANVAS(self));
}

static gboolean has_trace(TlAxisCanvas *self)
{
    return tl_canvas_get_trace(TL_CANVAS(self)) != NULL;
}

static gboolean is_on_axis(TlAxisCanvas *self, double x)
{
    return x >= tl_canvas_get_gutter(TL_CANVAS(self));
}

static GtkAdjustment *row_scroll(TlAxisCanvas *self)
{
    const TlAxisCanvasClass *class = TL_AXIS_CANVAS_GET_CLASS(self);
    return class->get_row_scroll ? class->get_row_scroll(self) : NULL;
}

gint64 tl_axis_canvas_time_at(TlAxisCanvas *self, double x)
{
    return tl_canvas_time_at(TL_CANVAS(self), tl_viewport_get_range(session_of(self)->viewport), x);
}

/* The other end of the selection, if @x is on one of its edges; else TL_UNKNOWN. */
static gint64 opposite_edge(TlAxisCanvas *self, double x)
{
    TlRange selected = tl_selection_get_range(session_of(self)->selection);
    TlRange visible = tl_viewport_get_range(session_of(self)->viewport);
    if (!has_trace(self) || tl_range_length(selected) == 0)
        return TL_UNKNOWN;
    if (fabs(tl_canvas_x_of(TL_CANVAS(self), visible, selected.end) - x) <= EDGE_REACH)
        return selected.begin;
    if (fabs(tl_canvas_x_of(TL_CANVAS(self), visible, selected.begin) - x) <= EDGE_REACH)
        return selected.end;
    return TL_UNKNOWN;
}

static void on_motion(TlAxisCanvas *self, double x, double y)
{
    double fraction = tl_canvas_fraction_at(TL_CANVAS(self), x);
    tl_viewport_set_pointer(session_of(self)->viewport, MIN(fraction, 1));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    opposite_edge(self, x) != TL_UNKNOWN ? "col-resize" : NULL);
}

static void on_leave(TlAxisCanvas *self)
{
    if (session_of(self))
        tl_viewport_set_pointer(session_of(self)->viewport, -1);
}

static void zoom_at_pointer(TlAxisCanvas *self, double factor)
{
    double pointer = tl_viewport_get_pointer(session_of(self)->viewport);
    tl_navigate_scale(session_of(self), factor, pointer < 0 ? 0.5 : pointer);
}

static gboolean on_scroll(TlAxisCanvas *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    if (!has_trace(self))
        return FALSE;
    if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE) {
        dx /= WHEEL_PIXELS / 2.0;
        dy /= WHEEL_PIXELS / 2.0;
    }
    GdkModifierType modifiers = tl_controller_modifiers(controller);
    GtkAdjustment *rows = row_scroll(self);
    if (modifiers & GDK_SHIFT_MASK)
        tl_navigate_shift(session_of(self), (dx + dy) / 10);
    else if (fabs(dx) > fabs(dy))
        tl_navigate_shift(session_of(self), dx / 10);
    else if (modifiers & GDK_CONTROL_MASK || !rows)
        zoom_at_pointer(self, pow(WHEEL_ZOOM, dy));
    else
        gtk_adjustment_set_value(rows, gtk_adjustment_get_value(rows) + dy * WHEEL_PIXELS);
    return TRUE;
}

static void on_pinch_begin(TlAxisCanvas *self)
{
    private_of(self)->pinch_scale = 1;
}

static void on_pinch(TlAxisCanvas *self, double scale)
{
    if (has_trace(self) && scale > 0) {
        zoom_at_pointer(self, private_of(self)->pinch_scale / scale);
        private_of(self)->pinch_scale = scale;
    }
}

static void on_drag_begin(TlAxisCanvas *self, double x, double y)
{
    TlAxisCanvasPrivate *priv = private_of(self);
    GtkAdjustment *rows = row_scroll(self);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    priv->dragging = FALSE;
    priv->start_x = x;
    priv->start_visible = tl_viewport_get_range(session_of(self)->viewport);
    priv->start_scroll = rows ? gtk_adjustment_get_value(rows) : 0;
    priv->anchor = opposite_edge(self, x);
    if (priv->anchor == TL_UNKNOWN)
        priv->anchor = tl_axis_canvas_time_at(self, x);
}

static void select_up_to(TlAxisCanvas *self, gint64 from, double x)
{
    gint64 to = tl_axis_canvas_time_at(self, x);
    tl_selection_set_range(session_of(self)->selection, (TlRange){MIN(from, to), MAX(from, to)});
}

static void pan(TlAxisCanvas *self, double dx, double dy)
{
    TlCanvas *canvas = TL_CANVAS(self);
    TlRange from = private_of(self)->start_visible;
    double fraction = tl_canvas_fraction_at(canvas, tl_canvas_get_gutter(canvas) - dx);
    gint64 by = llround((double)tl_range_length(from) * CLAMP(fraction, -1, 1));
    tl_viewport_slide(session_of(self)->viewport, (TlRange){from.begin + by, from.end + by});
    if (row_scroll(self))
        gtk_adjustment_set_value(row_scroll(self), private_of(self)->start_scroll - dy);
}

static void on_drag(TlAxisCanvas *self, double dx, double dy, GtkGestureSingle *drag)
{
    TlAxisCanvasPrivate *priv = private_of(self);
    guint button = gtk_gesture_single_get_current_button(drag);
    priv->dragging |= fabs(dx) > DRAG_THRESHOLD || button == GDK_BUTTON_MIDDLE;
    if (!has_trace(self) || !priv->dragging)
        return;
    if (button == GDK_BUTTON_MIDDLE || tl_controller_modifiers(drag) & GDK_CONTROL_MASK)
        pan(self, dx, dy);
    else if (button == GDK_BUTTON_PRIMARY && is_on_axis(self, priv->start_x))
        select_up_to(self, priv->anchor, priv->start_x + dx);
}

static void on_release(TlAxisCanvas *self, int n_press, double x, double y, GtkGestureClick *click)
{
    if (!has_trace(self) || private_of(self)->dragging)
        return;
    TlSelection *selection = session_of(self)->selection;
    gint64 cursor = tl_selection_get_focus(selection).time;
    if (is_on_axis(self, x) && tl_controller_modifiers(click) & GDK_SHIFT_MASK &&
        cursor != TL_UNKNOWN) {
        select_up_to(self, cursor, x);
        return;
    }
    if (is_on_axis(self, x))
        tl_selection_set_range(selection, (TlRange){0});
    TL_AXIS_CANVAS_GET_CLASS(self)->click(self, x, y, n_press);
}

static void on_secondary_press(TlAxisCanvas *self, int n_press, double x, double y)
{
    if (has_trace(self))
        TL_AXIS_CANVAS_GET_CLASS(self)->click(self, x, y, 0);
}

static void tl_axis_canvas_class_init(TlAxisCanvasClass *class)
{
}

static void tl_axis_canvas_init(TlAxisCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gpointer controller = tl_widget_listen(widget, gtk_event_controller_motion_new(), "motion",
                                           G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(controller, "enter", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(controller, "leave", G_CALLBACK(on_leave), self);
    tl_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                     "scroll", G_CALLBACK(on_scroll), self);
    controller = tl_widget_listen(widget, gtk_gesture_zoom_new(), "scale-changed",
                                  G_CALLBACK(on_pinch), self);
    g_signal_connect_swapped(controller, "begin", G_CALLBACK(on_pinch_begin), self);
    controller =
        tl_widget_listen(widget, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag), self);
    g_signal_connect_swapped(controller, "drag-begin", G_CALLBACK(on_drag_begin), self);
    gtk_gesture_single_set_button(controller, 0);
    tl_widget_listen(widget, gtk_gesture_click_new(), "released", G_CALLBACK(on_release), self);
    controller = tl_widget_listen(widget, gtk_gesture_click_new(), "pressed",
                                  G_CALLBACK(on_secondary_press), self);
    gtk_gesture_single_set_button(controller, GDK_BUTTON_SECONDARY);
}
