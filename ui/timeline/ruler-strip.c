#include "timeline/ruler-strip.h"

#include "paint/ruler.h"

struct _TlRulerStrip {
    TlAxisCanvas parent_instance;
};

G_DEFINE_FINAL_TYPE(TlRulerStrip, tl_ruler_strip, TL_TYPE_AXIS_CANVAS)

static void click(TlAxisCanvas *self, double x, double y, int n_press)
{
    TlSelection *selection = tl_canvas_get_session(TL_CANVAS(self))->selection;
    guint32 thread = tl_selection_get_focus(selection).thread;
    if (x >= tl_canvas_get_gutter(TL_CANVAS(self)))
        tl_selection_set_focus(selection,
                               tl_focus_on_thread(thread, tl_axis_canvas_time_at(self, x)));
}

static void follow_session(TlCanvas *canvas, TlSession *session)
{
    tl_canvas_repaint_on(canvas, session->viewport, "notify::range");
    tl_canvas_repaint_on(canvas, session->selection, "notify::range");
    tl_canvas_repaint_on(canvas, session->selection, "notify::focus");
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->marks, "notify::notes");
}

static void tl_ruler_strip_class_init(TlRulerStripClass *class)
{
    TL_CANVAS_CLASS(class)->follow_session = follow_session;
    TL_CANVAS_CLASS(class)->render = tl_ruler_render;
    TL_AXIS_CANVAS_CLASS(class)->click = click;
}

static void tl_ruler_strip_init(TlRulerStrip *self)
{
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self),
                                        tl_ruler_height(tl_font_standard()));
}
