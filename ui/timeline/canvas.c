#include "timeline/canvas.h"

/* Every canvas leaves room at its right, where the panes have their scroll bars. */
enum { SCROLLBAR_MARGIN = 14, LEAST_AXIS_WIDTH = 100 };

enum { PROP_SESSION = 1 };

typedef struct {
    TlSession *session;
    cairo_surface_t *image;
    TlJob job;
    gboolean stale; /* something changed while the job ran */
} TlCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlCanvas, tl_canvas, GTK_TYPE_DRAWING_AREA)

typedef struct {
    cairo_surface_t *(*render)(const TlScene *scene);
    TlScene *scene;
    cairo_surface_t *image;
} Painting;

static TlCanvasPrivate *private_of(TlCanvas *self)
{
    return tl_canvas_get_instance_private(self);
}

TlSession *tl_canvas_get_session(TlCanvas *self)
{
    return private_of(self)->session;
}

TlTrace *tl_canvas_get_trace(TlCanvas *self)
{
    TlSession *session = tl_canvas_get_session(self);
    return session ? tl_session_get_trace(session) : NULL;
}

const TlFont *tl_canvas_get_font(TlCanvas *self)
{
    return tl_font_for_context(gtk_widget_get_pango_context(GTK_WIDGET(self)));
}

int tl_canvas_get_gutter(TlCanvas *self)
{
    return tl_gutter_width(tl_canvas_get_font(self));
}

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

TlScene *tl_canvas_make_scene(TlCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    if (!tl_canvas_get_trace(self) || width <= tl_canvas_get_gutter(self) || height <= 0)
        return NULL;
    g_autoptr(TlScene) scene =
        scene_of(tl_canvas_get_session(self), width, height, gtk_widget_get_scale_factor(widget));
    scene->font = tl_canvas_get_font(self);
    const TlCanvasClass *class = TL_CANVAS_GET_CLASS(self);
    if (class->prepare && !class->prepare(self, scene))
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
    TlCanvasPrivate *priv = private_of(owner);
    Painting *painting = data;
    cairo_surface_destroy(priv->image);
    priv->image = g_steal_pointer(&painting->image);
    gtk_widget_queue_draw(owner);
    if (priv->stale)
        tl_canvas_repaint(owner);
    tl_document_check_store(priv->session->document);
}

static void clear_painting(gpointer data)
{
    Painting *painting = data;
    cairo_surface_destroy(painting->image);
    tl_scene_free(painting->scene);
}

void tl_canvas_repaint(TlCanvas *self)
{
    static const TlJobClass class = {
        .work = paint, .done = show_painting, .clear = clear_painting, .queue = TL_QUEUE_PAINTING};
    TlCanvasPrivate *priv = private_of(self);
    priv->stale = tl_job_is_running(&priv->job);
    TlScene *scene = priv->stale ? NULL : tl_canvas_make_scene(self);
    if (!scene)
        return;
    Painting *painting = g_new(Painting, 1);
    *painting = (Painting){.render = TL_CANVAS_GET_CLASS(self)->render, .scene = scene};
    tl_job_start(&priv->job, &class, self, painting);
}

void tl_canvas_repaint_on(TlCanvas *self, gpointer source, const char *signal)
{
    g_signal_connect_object(source, signal, G_CALLBACK(tl_canvas_repaint), self, G_CONNECT_SWAPPED);
}

void tl_canvas_redraw_on(TlCanvas *self, gpointer source, const char *signal)
{
    g_signal_connect_object(source, signal, G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

gboolean tl_canvas_is_painting(TlCanvas *self)
{
    return tl_job_is_running(&private_of(self)->job);
}

cairo_surface_t *tl_canvas_get_image(TlCanvas *self)
{
    return private_of(self)->image;
}

double tl_canvas_fraction_at(TlCanvas *self, double x)
{
    int gutter = tl_canvas_get_gutter(self);
    return (x - gutter) / MAX(gtk_widget_get_width(GTK_WIDGET(self)) - gutter, 1);
}

gint64 tl_canvas_time_at(TlCanvas *self, TlRange range, double x)
{
    double fraction = tl_canvas_fraction_at(self, x);
    return tl_axis_time((TlAxis){.range = range, .count = 1}, CLAMP(fraction, 0, 1));
}

double tl_canvas_x_of(TlCanvas *self, TlRange range, gint64 time)
{
    const TlFont *font = tl_canvas_get_font(self);
    TlAxis axis = tl_timeline_axis(range, font, gtk_widget_get_width(GTK_WIDGET(self)));
    return tl_gutter_width(font) + tl_axis_x(axis, time);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    TlCanvas *self = TL_CANVAS(area);
    if (!tl_canvas_get_image(self))
        return;
    cairo_set_source_surface(cr, tl_canvas_get_image(self), 0, 0);
    cairo_paint(cr);
    const TlCanvasClass *class = TL_CANVAS_GET_CLASS(self);
    g_autoptr(TlScene) scene = class->draw_over ? tl_canvas_make_scene(self) : NULL;
    if (scene)
        class->draw_over(self, cr, scene);
}

static void forget_picture(TlCanvas *self)
{
    tl_job_cancel(&private_of(self)->job);
    g_clear_pointer(&private_of(self)->image, cairo_surface_destroy);
}

static void on_trace_changed(TlCanvas *self)
{
    if (!tl_canvas_get_trace(self))
        forget_picture(self);
    tl_canvas_repaint(self);
}

static void resize(GtkDrawingArea *area, int width, int height)
{
    tl_canvas_repaint(TL_CANVAS(area));
}

/* The content height is given for the standard font. */
static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    TlCanvas *self = TL_CANVAS(widget);
    int height = gtk_drawing_area_get_content_height(GTK_DRAWING_AREA(widget));
    *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL
                              ? tl_canvas_get_gutter(self) + LEAST_AXIS_WIDTH
                              : tl_font_scale(tl_canvas_get_font(self), height);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlCanvas *self = TL_CANVAS(object);
    TlSession *session = g_value_get_object(value);
    if (!session || tl_canvas_get_session(self))
        return;
    private_of(self)->session = g_object_ref(session);
    g_signal_connect_object(session->document, "notify::trace", G_CALLBACK(on_trace_changed), self,
                            G_CONNECT_SWAPPED);
    tl_canvas_repaint_on(self, session->look, "notify");
    TL_CANVAS_GET_CLASS(self)->follow_session(self, session);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_object(value, tl_canvas_get_session(TL_CANVAS(object)));
}

static void dispose(GObject *object)
{
    forget_picture(TL_CANVAS(object));
    g_clear_object(&private_of(TL_CANVAS(object))->session);
    G_OBJECT_CLASS(tl_canvas_parent_class)->dispose(object);
}

static void tl_canvas_class_init(TlCanvasClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION,
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_DRAWING_AREA_CLASS(class)->resize = resize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "canvas");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void tl_canvas_init(TlCanvas *self)
{
    g_object_set(self, "hexpand", TRUE, "margin-end", SCROLLBAR_MARGIN, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(tl_canvas_repaint), NULL);
}
