/* A widget whose picture a worker paints. It shows the last picture until the next is ready, and
 * asks for at most one at a time, so that a stream of changes neither queues up nor starves it.
 *
 * Properties: "session", which is set once. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

#define TL_TYPE_CANVAS (tl_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(TlCanvas, tl_canvas, TL, CANVAS, GtkDrawingArea)

struct _TlCanvasClass {
    GtkDrawingAreaClass parent_class;

    /* Connects to what it shows. Every canvas is painted anew when the trace or the look changes.
     */
    void (*follow_session)(TlCanvas *self, TlSession *session);
    /* Completes the session's scene; FALSE if there is nothing to paint yet. May be NULL. */
    gboolean (*prepare)(TlCanvas *self, TlScene *scene);
    /* On a worker. */
    cairo_surface_t *(*render)(const TlScene *scene);
    /* Draws over the picture on the main thread, so it must not read the store. May be NULL. */
    void (*draw_over)(TlCanvas *self, cairo_t *cr, const TlScene *scene);
};

TlSession *tl_canvas_get_session(TlCanvas *self);
/* NULL if the session has none. */
TlTrace *tl_canvas_get_trace(TlCanvas *self);
const TlFont *tl_canvas_get_font(TlCanvas *self);

void tl_canvas_repaint(TlCanvas *self);
/* On a signal of @source, paints anew, or only calls draw_over() again. */
void tl_canvas_repaint_on(TlCanvas *self, gpointer source, const char *signal);
void tl_canvas_redraw_on(TlCanvas *self, gpointer source, const char *signal);
gboolean tl_canvas_is_painting(TlCanvas *self);
/* NULL until the first is painted. */
cairo_surface_t *tl_canvas_get_image(TlCanvas *self);
/* What it would paint now, or NULL. */
TlScene *tl_canvas_make_scene(TlCanvas *self);

/* The width of the rows' labels, at whose right the time axis begins. */
int tl_canvas_get_gutter(TlCanvas *self);
/* Where @x is on the time axis, from 0 to 1; negative in the gutter. */
double tl_canvas_fraction_at(TlCanvas *self, double x);
/* For an axis that shows @range: the instant nearest to @x, and the place of @time. */
gint64 tl_canvas_time_at(TlCanvas *self, TlRange range, double x);
double tl_canvas_x_of(TlCanvas *self, TlRange range, gint64 time);
