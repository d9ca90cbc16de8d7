/* A widget whose picture a worker paints. It shows the last picture until the next is ready, and
 * asks for at most one at a time, so that a stream of changes neither queues up nor starves it. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

/* Every canvas leaves this much at its right, where the panes have their scroll bars. */
enum { TL_CANVAS_MARGIN = 14 };

typedef struct {

    /* Completes the session's scene; FALSE if there is nothing to paint yet. May be NULL. */
    gboolean (*prepare)(gpointer owner, TlScene *scene);
    cairo_surface_t *(*render)(const TlScene *scene);
    /* Draws over the picture, on the main thread. May be NULL. */
    void (*overlay)(gpointer owner, cairo_t *cr, const TlScene *scene);
} TlCanvasClass;

typedef struct {
    GtkWidget *widget;
    TlSession *session;
    cairo_surface_t *image; /* NULL until the first is painted */

    /* Private. */
    const TlCanvasClass *class;
    gpointer owner;
    gboolean stale;
    TlJob job;
} TlCanvas;

/* @id is the widget's name for styles and tests, and @name the accessible one. */
TlCanvas *tl_canvas_new(TlSession *session, const TlCanvasClass *class, gpointer owner,
                        const char *id, const char *name);
void tl_canvas_repaint(TlCanvas *canvas);
/* On a signal of @source, paints anew, or only draws the overlay again. It always paints anew when
 * the trace or the look changes. */
void tl_canvas_repaint_on(TlCanvas *canvas, gpointer source, const char *signal);
void tl_canvas_redraw_on(TlCanvas *canvas, gpointer source, const char *signal);
/* What it would paint now, or NULL. */
TlScene *tl_canvas_scene(TlCanvas *canvas);
/* Where @x is on the time axis, from 0 to 1; negative in the gutter. */
double tl_canvas_part(const TlCanvas *canvas, double x);
/* The visible instant at @x, or the nearest. */
gint64 tl_canvas_time(const TlCanvas *canvas, double x);
