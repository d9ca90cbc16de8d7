#include "timeline/gestures.h"

#include "session/navigate.h"
#include "views/widgets.h"

#include <math.h>

enum { DRAG_THRESHOLD = 4, EDGE_REACH = 4, WHEEL_PIXELS = 60 };
#define WHEEL_ZOOM 1.35

typedef struct {
    TlCanvas *canvas;
    GtkAdjustment *rows;
    void (*click)(gpointer owner, double x, double y, int n_press);
    gpointer owner;

    double start_x, start_scroll, pinch_scale;
    TlRange start_visible;
    gint64 anchor; /* the end of the selection that stays */
    gboolean dragging;
} Gestures;

/* The other end of the selection, if @x is on one of its edges; else TL_UNKNOWN. */
static gint64 opposite_edge(const Gestures *gestures, double x)
{
    const TlSession *session = gestures->canvas->session;
    if (!tl_session_get_trace(session) ||
        tl_range_length(tl_selection_get_range(session->selection)) == 0)
        return TL_UNKNOWN;
    TlAxis axis = tl_timeline_axis(tl_viewport_get_range(session->viewport), tl_font_standard(),
                                   gtk_widget_get_width(gestures->canvas->widget));
    if (fabs(TL_GUTTER + tl_axis_x(axis, tl_selection_get_range(session->selection).end) - x) <=
        EDGE_REACH)
        return tl_selection_get_range(session->selection).begin;
    if (fabs(TL_GUTTER + tl_axis_x(axis, tl_selection_get_range(session->selection).begin) - x) <=
        EDGE_REACH)
        return tl_selection_get_range(session->selection).end;
    return TL_UNKNOWN;
}

static void on_motion(Gestures *gestures, double x, double y)
{
    tl_viewport_set_pointer(gestures->canvas->session->viewport,
                            MIN(tl_canvas_part(gestures->canvas, x), 1));
    gtk_widget_set_cursor_from_name(gestures->canvas->widget,
                                    opposite_edge(gestures, x) != TL_UNKNOWN ? "col-resize" : NULL);
}

static void on_leave(Gestures *gestures)
{
    tl_viewport_set_pointer(gestures->canvas->session->viewport, -1);
}

static double zoom_anchor(const Gestures *gestures)
{
    double pointer = tl_viewport_get_pointer(gestures->canvas->session->viewport);
    return pointer < 0 ? 0.5 : pointer;
}

static gboolean on_scroll(Gestures *gestures, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    TlSession *session = gestures->canvas->session;
    if (!tl_session_get_trace(session))
        return FALSE;
    if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE) {
        dx /= WHEEL_PIXELS / 2.0;
        dy /= WHEEL_PIXELS / 2.0;
    }
    GdkModifierType modifiers = tl_controller_modifiers(controller);
    if (modifiers & GDK_SHIFT_MASK)
        tl_navigate_shift(session, (dx + dy) / 10);
    else if (fabs(dx) > fabs(dy))
        tl_navigate_shift(session, dx / 10);
    else if (modifiers & GDK_CONTROL_MASK || !gestures->rows)
        tl_navigate_scale(session, pow(WHEEL_ZOOM, dy), zoom_anchor(gestures));
    else
        gtk_adjustment_set_value(gestures->rows,
                                 gtk_adjustment_get_value(gestures->rows) + dy * WHEEL_PIXELS);
    return TRUE;
}

static void on_pinch_begin(Gestures *gestures)
{
    gestures->pinch_scale = 1;
}

static void on_pinch(Gestures *gestures, double scale)
{
    if (tl_session_get_trace(gestures->canvas->session) && scale > 0) {
        tl_navigate_scale(gestures->canvas->session, gestures->pinch_scale / scale,
                          zoom_anchor(gestures));
        gestures->pinch_scale = scale;
    }
}

static void on_drag_begin(Gestures *gestures, double x, double y)
{
    gtk_widget_grab_focus(gestures->canvas->widget);
    gestures->dragging = FALSE;
    gestures->start_x = x;
    gestures->start_visible = tl_viewport_get_range(gestures->canvas->session->viewport);
    gestures->start_scroll = gestures->rows ? gtk_adjustment_get_value(gestures->rows) : 0;
    gestures->anchor = opposite_edge(gestures, x);
    if (gestures->anchor == TL_UNKNOWN)
        gestures->anchor = tl_canvas_time(gestures->canvas, x);
}

static void select_between(TlSession *session, gint64 a, gint64 b)
{
    tl_selection_set_range(session->selection, (TlRange){MIN(a, b), MAX(a, b)});
}

static void on_drag(Gestures *gestures, double dx, double dy, GtkGestureSingle *drag)
{
    TlSession *session = gestures->canvas->session;
    guint button = gtk_gesture_single_get_current_button(drag);
    gestures->dragging |= fabs(dx) > DRAG_THRESHOLD || button == GDK_BUTTON_MIDDLE;
    if (!tl_session_get_trace(session) || !gestures->dragging)
        return;
    if (button == GDK_BUTTON_MIDDLE || tl_controller_modifiers(drag) & GDK_CONTROL_MASK) {
        TlRange from = gestures->start_visible;
        double part = tl_canvas_part(gestures->canvas, TL_GUTTER - dx);
        gint64 by = llround((double)tl_range_length(from) * CLAMP(part, -1, 1));
        tl_viewport_slide(session->viewport, (TlRange){from.begin + by, from.end + by});
        if (gestures->rows)
            gtk_adjustment_set_value(gestures->rows, gestures->start_scroll - dy);
    } else if (button == GDK_BUTTON_PRIMARY && gestures->start_x >= TL_GUTTER) {
        select_between(session, gestures->anchor,
                       tl_canvas_time(gestures->canvas, gestures->start_x + dx));
    }
}

static void on_release(Gestures *gestures, int n_press, double x, double y, GtkGestureClick *click)
{
    TlSession *session = gestures->canvas->session;
    if (!tl_session_get_trace(session) || gestures->dragging)
        return;
    if (x >= TL_GUTTER && tl_controller_modifiers(click) & GDK_SHIFT_MASK &&
        tl_selection_get_focus(session->selection).time != TL_UNKNOWN) {
        select_between(session, tl_selection_get_focus(session->selection).time,
                       tl_canvas_time(gestures->canvas, x));
        return;
    }
    if (x >= TL_GUTTER)
        tl_selection_set_range(session->selection, (TlRange){0});
    gestures->click(gestures->owner, x, y, n_press);
}

static void on_secondary_press(Gestures *gestures, int n_press, double x, double y)
{
    if (tl_session_get_trace(gestures->canvas->session))
        gestures->click(gestures->owner, x, y, 0);
}

void tl_gestures_add(TlCanvas *canvas, GtkAdjustment *rows,
                     void (*click)(gpointer owner, double x, double y, int n_press), gpointer owner)
{
    Gestures *gestures = g_malloc0(sizeof *gestures);
    *gestures = (Gestures){canvas, rows, click, owner};
    GtkWidget *widget = canvas->widget;
    tl_widget_own(widget, canvas->session, gestures, NULL);
    gpointer controller = tl_widget_listen(widget, gtk_event_controller_motion_new(), "motion",
                                           G_CALLBACK(on_motion), gestures);
    g_signal_connect_swapped(controller, "enter", G_CALLBACK(on_motion), gestures);
    g_signal_connect_swapped(controller, "leave", G_CALLBACK(on_leave), gestures);
    tl_widget_listen(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                     "scroll", G_CALLBACK(on_scroll), gestures);
    controller = tl_widget_listen(widget, gtk_gesture_zoom_new(), "scale-changed",
                                  G_CALLBACK(on_pinch), gestures);
    g_signal_connect_swapped(controller, "begin", G_CALLBACK(on_pinch_begin), gestures);
    controller = tl_widget_listen(widget, gtk_gesture_drag_new(), "drag-update",
                                  G_CALLBACK(on_drag), gestures);
    g_signal_connect_swapped(controller, "drag-begin", G_CALLBACK(on_drag_begin), gestures);
    gtk_gesture_single_set_button(controller, 0);
    tl_widget_listen(widget, gtk_gesture_click_new(), "released", G_CALLBACK(on_release), gestures);
    controller = tl_widget_listen(widget, gtk_gesture_click_new(), "pressed",
                                  G_CALLBACK(on_secondary_press), gestures);
    gtk_gesture_single_set_button(controller, GDK_BUTTON_SECONDARY);
}
