#include "timeline/canvas.h"

#include "views/widgets.h"

typedef struct {
    cairo_surface_t *(*render)(const TlScene *scene);
    TlScene *scene;
    cairo_surface_t *image;
} Painting;

static TlScene *scene_of(const TlSession *session, int width, int height, int scale)
{
    TlHits *hits = tl_search_get_hits(session->search);
    const GArray *involved = tl_selection_get_involved(session->selection);
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlScene *scene = tl_scene_new(tl_session_get_trace(session),
                                  tl_viewport_get_range(session->viewport), width);
    scene->hits = hits ? tl_hits_ref(hits) : NULL;
    scene->notes = tl_notes_copy(tl_marks_get_notes(session->marks));
    scene->overlays = tl_overlays_ref(tl_overlay_builder_get_shown(session->overlays));
    scene->moment = tl_selection_get_moment(session->selection);
    for (guint i = 0; i < MIN(involved->len, TL_MAX_INVOLVED); i++)
        scene->involved[i] = *TL_AT(involved, guint32, i);
    scene->palette = tl_palette(tl_look_get_dark(session->look));
    scene->selection = tl_selection_get_range(session->selection);
    scene->cursor = focus.time;
    scene->thread = focus.thread;
    scene->lane = focus.lane;
    scene->height = height;
    scene->scale = CLAMP(scale, 1, 4);
    scene->clock = tl_look_get_clock(session->look);
    scene->color_by_cpu = tl_look_get_color_by_cpu(session->look);
    scene->arrows = tl_look_get_arrows(session->look);
    return scene;
}

TlScene *tl_canvas_scene(TlCanvas *canvas)
{
    int width = gtk_widget_get_width(canvas->widget),
        height = gtk_widget_get_height(canvas->widget);
    if (!tl_session_get_trace(canvas->session) || width <= TL_GUTTER || height <= 0)
        return NULL;
    g_autoptr(TlScene) scene =
        scene_of(canvas->session, width, height, gtk_widget_get_scale_factor(canvas->widget));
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
    tl_document_check_store(canvas->session->document);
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

static void on_trace_changed(TlCanvas *canvas)
{
    if (!tl_session_get_trace(canvas->session))
        clear_canvas(canvas);
    tl_canvas_repaint(canvas);
}

void tl_canvas_repaint_on(TlCanvas *canvas, gpointer source, const char *signal)
{
    tl_widget_follow(canvas->widget, source, signal, G_CALLBACK(tl_canvas_repaint), canvas);
}

void tl_canvas_redraw_on(TlCanvas *canvas, gpointer source, const char *signal)
{
    g_signal_connect_object(source, signal, G_CALLBACK(gtk_widget_queue_draw), canvas->widget,
                            G_CONNECT_SWAPPED);
}

TlCanvas *tl_canvas_new(TlSession *session, const TlCanvasClass *class, gpointer owner,
                        const char *id, const char *name)
{
    TlCanvas *canvas = g_malloc0(sizeof *canvas);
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
    tl_widget_own(canvas->widget, session, canvas, clear_canvas);
    tl_widget_follow(canvas->widget, session->document, "notify::trace",
                     G_CALLBACK(on_trace_changed), canvas);
    tl_canvas_repaint_on(canvas, session->look, "notify");
    return canvas;
}

double tl_canvas_part(const TlCanvas *canvas, double x)
{
    return (x - TL_GUTTER) / MAX(gtk_widget_get_width(canvas->widget) - TL_GUTTER, 1);
}

gint64 tl_canvas_time(const TlCanvas *canvas, double x)
{
    double part = tl_canvas_part(canvas, x);
    return tl_axis_time((TlAxis){tl_viewport_get_range(canvas->session->viewport), 1},
                        CLAMP(part, 0, 1));
}
