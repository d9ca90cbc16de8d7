#include "timeline/canvas.h"

#include "session/load.h"
#include "views/widgets.h"

typedef struct {
    cairo_surface_t *(*render)(const TlScene *scene);
    TlScene *scene;
    cairo_surface_t *image;
} Painting;

TlScene *tl_canvas_scene(TlCanvas *canvas)
{
    int width = gtk_widget_get_width(canvas->widget),
        height = gtk_widget_get_height(canvas->widget);
    if (!canvas->session->trace || width <= TL_GUTTER || height <= 0)
        return NULL;
    g_autoptr(TlScene) scene = tl_session_scene(canvas->session, width, height,
                                                gtk_widget_get_scale_factor(canvas->widget));
    if (canvas->class->prepare && !canvas->class->prepare(canvas->owner, scene))
        return NULL;
    return g_steal_pointer(&scene);
}

static void paint(gpointer data, GCancellable *cancellable)
{
    Painting *painting = data;
    painting->image = painting->render(painting->scene);
}

static void show_painting(gpointer owner, gpointer data)
{
    TlCanvas *canvas = owner;
    Painting *painting = data;
    cairo_surface_destroy(canvas->image);
    canvas->image = g_steal_pointer(&painting->image);
    gtk_widget_queue_draw(canvas->widget);
    if (canvas->stale)
        tl_canvas_repaint(canvas);
    tl_session_check_store(canvas->session);
}

static void clear_painting(gpointer data)
{
    Painting *painting = data;
    cairo_surface_destroy(painting->image);
    tl_scene_free(painting->scene);
}

void tl_canvas_repaint(TlCanvas *canvas)
{
    static const TlJobClass class = {paint, show_painting, clear_painting, TL_QUEUE_PAINTING};
    canvas->stale = tl_job_is_running(&canvas->job);
    TlScene *scene = canvas->stale ? NULL : tl_canvas_scene(canvas);
    if (!scene)
        return;
    Painting *painting = g_new(Painting, 1);
    *painting = (Painting){canvas->class->render, scene};
    tl_job_start(&canvas->job, &class, canvas, painting);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    TlCanvas *canvas = data;
    if (!canvas->image)
        return;
    cairo_set_source_surface(cr, canvas->image, 0, 0);
    cairo_paint(cr);
    g_autoptr(TlScene) scene = canvas->class->overlay ? tl_canvas_scene(canvas) : NULL;
    if (scene)
        canvas->class->overlay(canvas->owner, cr, scene);
}

static void clear_canvas(gpointer data)
{
    TlCanvas *canvas = data;
    tl_job_cancel(&canvas->job);
    g_clear_pointer(&canvas->image, cairo_surface_destroy);
}

static void on_changed(gpointer data, TlChanges changes)
{
    TlCanvas *canvas = data;
    if (!canvas->session->trace)
        clear_canvas(canvas);
    if (changes & (canvas->class->repaint_on | TL_CHANGED_TRACE | TL_CHANGED_LOOK))
        tl_canvas_repaint(canvas);
    if (changes & canvas->class->redraw_on)
        gtk_widget_queue_draw(canvas->widget);
}

TlCanvas *tl_canvas_new(TlSession *session, const TlCanvasClass *class, gpointer owner,
                        const char *id, const char *name)
{
    TlCanvas *canvas = tl_session_new_part(session, sizeof *canvas, clear_canvas);
    *canvas = (TlCanvas){
        .widget = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                               "name", id, "hexpand", TRUE, "margin-end", TL_CANVAS_MARGIN,
                               "content-width", TL_GUTTER + 100, NULL),
        .session = session,
        .class = class,
        .owner = owner,
    };
    tl_widget_set_name(canvas->widget, name);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(canvas->widget), draw, canvas, NULL);
    g_signal_connect_data(canvas->widget, "resize", G_CALLBACK(tl_canvas_repaint), canvas, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_swapped(canvas->widget, "notify::scale-factor", G_CALLBACK(tl_canvas_repaint),
                             canvas);
    tl_session_watch(session,
                     class->repaint_on | class->redraw_on | TL_CHANGED_TRACE | TL_CHANGED_LOOK,
                     on_changed, canvas);
    return canvas;
}

double tl_canvas_part(const TlCanvas *canvas, double x)
{
    return (x - TL_GUTTER) / MAX(gtk_widget_get_width(canvas->widget) - TL_GUTTER, 1);
}

gint64 tl_canvas_time(const TlCanvas *canvas, double x)
{
    double part = tl_canvas_part(canvas, x);
    return tl_axis_time((TlAxis){canvas->session->visible, 1}, CLAMP(part, 0, 1));
}
