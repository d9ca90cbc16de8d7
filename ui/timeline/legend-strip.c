#include "timeline/legend-strip.h"

#include "paint/legend.h"

enum { LINE_HEIGHT = 22, TOOLTIP_WIDTH = 420 };

struct _TlLegendStrip {
    TlCanvas parent_instance;
};

G_DEFINE_FINAL_TYPE(TlLegendStrip, tl_legend_strip, TL_TYPE_CANVAS)

static void draw_legend(cairo_t *cr, const TlScene *scene)
{
    tl_legend_draw_line(cr, scene);
}

static cairo_surface_t *render(const TlScene *scene)
{
    return tl_scene_render(scene, draw_legend);
}

static void draw_whole_legend(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                              gpointer scene)
{
    tl_fill(cr, ((const TlScene *)scene)->palette->background, 1, 0, 0, width, height);
    tl_legend_draw(cr, scene);
}

/* The strip keeps to one line, so that the rows never move. Its tooltip has what does not fit. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    g_autoptr(TlScene) scene = tl_canvas_make_scene(TL_CANVAS(widget));
    if (!scene || tl_legend_draw_line(NULL, scene) == 0)
        return FALSE;
    scene->width = tl_font_scale(scene->font, TOOLTIP_WIDTH);
    scene->height = tl_legend_draw(NULL, scene);
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "name", "whole-legend", "content-width",
                                   scene->width, "content-height", scene->height, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_whole_legend,
                                   g_steal_pointer(&scene), (GDestroyNotify)tl_scene_free);
    gtk_tooltip_set_custom(tooltip, area);
    return TRUE;
}

static void follow_session(TlCanvas *canvas, TlSession *session)
{
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->overlays, "notify::shown");
    tl_canvas_repaint_on(canvas, session->selection, "notify::moment");
}

static void tl_legend_strip_class_init(TlLegendStripClass *class)
{
    GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
    TlCanvasClass *canvas_class = TL_CANVAS_CLASS(class);
    canvas_class->follow_session = follow_session;
    canvas_class->render = render;
}

static void tl_legend_strip_init(TlLegendStrip *self)
{
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self), LINE_HEIGHT);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}
