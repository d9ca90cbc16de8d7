#include "timeline/legend-strip.h"

#include "paint/legend.h"

enum { LINE_HEIGHT = 22 };

struct _TlLegendStrip {
    TlCanvas parent_instance;
    int needed_height; /* 0 until it is first drawn */
    guint resize_source;
};

G_DEFINE_FINAL_TYPE(TlLegendStrip, tl_legend_strip, TL_TYPE_CANVAS)

static void draw_legend(cairo_t *cr, const TlScene *scene)
{
    tl_legend_draw(cr, scene);
}

static cairo_surface_t *render(const TlScene *scene)
{
    return tl_scene_render(scene, draw_legend);
}

static gboolean resize_now(gpointer data)
{
    TlLegendStrip *self = data;
    self->resize_source = 0;
    gtk_widget_queue_resize(GTK_WIDGET(self));
    return G_SOURCE_REMOVE;
}

/* GTK's height-for-width would make the window's least height that of the narrowest legend. So the
 * height is checked at each drawing, and changed after it. */
static void check_height(TlCanvas *canvas, cairo_t *cr, const TlScene *scene)
{
    TlLegendStrip *self = TL_LEGEND_STRIP(canvas);
    int height = tl_legend_draw(NULL, scene);
    if (height != self->needed_height && !self->resize_source)
        self->resize_source = g_idle_add(resize_now, self);
    self->needed_height = height;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    const TlLegendStrip *self = TL_LEGEND_STRIP(widget);
    GTK_WIDGET_CLASS(tl_legend_strip_parent_class)
        ->measure(widget, orientation, for_size, minimum, natural, minimum_baseline,
                  natural_baseline);
    if (orientation == GTK_ORIENTATION_VERTICAL && self->needed_height)
        *minimum = *natural = self->needed_height;
}

static void follow_session(TlCanvas *canvas, TlSession *session)
{
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->overlays, "notify::shown");
    tl_canvas_repaint_on(canvas, session->selection, "notify::moment");
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&TL_LEGEND_STRIP(object)->resize_source, g_source_remove);
    G_OBJECT_CLASS(tl_legend_strip_parent_class)->dispose(object);
}

static void tl_legend_strip_class_init(TlLegendStripClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->measure = measure;
    TlCanvasClass *canvas_class = TL_CANVAS_CLASS(class);
    canvas_class->follow_session = follow_session;
    canvas_class->render = render;
    canvas_class->draw_over = check_height;
}

static void tl_legend_strip_init(TlLegendStrip *self)
{
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self), LINE_HEIGHT);
}
