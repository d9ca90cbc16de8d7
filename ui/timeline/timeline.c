#include "timeline/timeline.h"

#include "timeline/legend-strip.h"
#include "timeline/overview-strip.h"
#include "timeline/row-pane.h"
#include "timeline/ruler-strip.h"

#include <glib/gi18n.h>

enum { PROP_SESSION = 1 };

struct _TlTimeline {
    GtkBox parent_instance;
    TlSession *session;
    TlCanvas *overview, *ruler, *legend;
    TlRowPane *cpus, *pinned, *threads;
    GtkWidget *panes, *row_filter, *rows_button, *clock_button, *scope_button;
};

G_DEFINE_FINAL_TYPE(TlTimeline, tl_timeline, GTK_TYPE_BOX)

static TlRowPane *pane_of(TlTimeline *self, TlPaneKind kind)
{
    TlRowPane *const panes[] = {[TL_PANE_LANES] = self->cpus,
                                [TL_PANE_PINNED] = self->pinned,
                                [TL_PANE_THREADS] = self->threads};
    return panes[kind];
}

GtkWidget *tl_timeline_get_rows(TlTimeline *self, TlPaneKind kind)
{
    return GTK_WIDGET(tl_row_pane_get_canvas(pane_of(self, kind)));
}

void tl_timeline_focus_row_filter(TlTimeline *self)
{
    gtk_widget_grab_focus(self->row_filter);
}

static void on_row_filter(TlTimeline *self, GtkEditable *entry)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    g_object_set(self->session->rows, "text", *text ? text : NULL, NULL);
}

static void focus_threads(TlTimeline *self)
{
    gtk_widget_grab_focus(tl_timeline_get_rows(self, TL_PANE_THREADS));
}

static void stop_row_filter(TlTimeline *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->row_filter), "");
    focus_threads(self);
}

/* The tools lie over a strip's gutter, whose width follows the font. */
static gboolean place_in_gutter(GtkOverlay *overlay, GtkWidget *tools, GdkRectangle *place)
{
    int least_width, height;
    gtk_widget_measure(tools, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
    gtk_widget_measure(tools, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
    int gutter = tl_canvas_get_gutter(TL_CANVAS(gtk_overlay_get_child(overlay)));
    *place = (GdkRectangle){.y = (gtk_widget_get_height(GTK_WIDGET(overlay)) - height) / 2,
                            .width = MAX(gutter, least_width),
                            .height = height};
    return TRUE;
}

static void update_tools(TlTimeline *self)
{
    static const char *const clocks[] = {[TL_CLOCK_START] = N_("From start"),
                                         [TL_CLOCK_TRACER] = N_("Tracer clock"),
                                         [TL_CLOCK_DAY] = N_("Time of day")};
    const TlSession *session = self->session;
    const TlQuery *scope = tl_document_get_scope(session->document);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->clock_button),
                              _(clocks[tl_look_get_clock(session->look)]));
    gtk_widget_set_visible(self->scope_button, tl_row_settings_get_root(session->rows) ||
                                                   scope->pids || scope->tids || scope->cpus ||
                                                   scope->host);
    /* Without threads, the room goes to the CPUs or streams. */
    const TlTrace *trace = tl_session_get_trace(session);
    if (trace) {
        gboolean threads = trace->threads->len > TL_FIRST_TASK;
        g_object_set(self->panes, "resize-start-child", !threads, "resize-end-child", threads,
                     NULL);
    }
}

TlPicture tl_timeline_picture(TlTimeline *self)
{
    TlPicture picture = {0};
    for (TlPaneKind kind = 0; kind < TL_PANE_COUNT; kind++) {
        if (!gtk_widget_get_visible(GTK_WIDGET(pane_of(self, kind))))
            continue;
        TlScene *scene = tl_canvas_make_scene(TL_CANVAS(tl_timeline_get_rows(self, kind)));
        if (!scene)
            continue;
        /* Whole rows only. */
        int end = tl_rows_top(scene->rows, tl_scene_end_row(scene));
        scene->scroll = tl_rows_top(scene->rows, tl_scene_first_row(scene));
        scene->height = MAX(end - scene->scroll, 0);
        picture.panes[picture.n_panes++] = scene;
        if (kind == TL_PANE_PINNED)
            picture.pinned = scene;
    }
    return picture;
}

static void update_tools_on(TlTimeline *self, gpointer source, const char *signal)
{
    g_signal_connect_object(source, signal, G_CALLBACK(update_tools), self, G_CONNECT_SWAPPED);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlTimeline *self = TL_TIMELINE(object);
    TlSession *session = g_value_get_object(value);
    if (!session || self->session)
        return;
    self->session = g_object_ref(session);
    for (TlPaneKind kind = 0; kind < TL_PANE_COUNT; kind++)
        tl_row_pane_set_up(pane_of(self, kind), session, kind);
    g_object_set(self->overview, "session", session, NULL);
    g_object_set(self->ruler, "session", session, NULL);
    g_object_set(self->legend, "session", session, NULL);
    update_tools_on(self, session->document, "notify::trace");
    update_tools_on(self, session->document, "scope-changed");
    update_tools_on(self, session->rows, "notify::root");
    update_tools_on(self, session->look, "notify::clock");
    update_tools(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_object(value, TL_TIMELINE(object)->session);
}

static void dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), TL_TYPE_TIMELINE);
    g_clear_object(&TL_TIMELINE(object)->session);
    G_OBJECT_CLASS(tl_timeline_parent_class)->dispose(object);
}

static void tl_timeline_class_init(TlTimelineClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION,
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

    g_type_ensure(TL_TYPE_LEGEND_STRIP);
    g_type_ensure(TL_TYPE_OVERVIEW_STRIP);
    g_type_ensure(TL_TYPE_ROW_PANE);
    g_type_ensure(TL_TYPE_RULER_STRIP);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/timeline/timeline.ui");
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, overview);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, ruler);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, legend);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, cpus);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, pinned);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, threads);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, panes);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, row_filter);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, rows_button);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, clock_button);
    gtk_widget_class_bind_template_child(widget_class, TlTimeline, scope_button);
    gtk_widget_class_bind_template_callback(widget_class, on_row_filter);
    gtk_widget_class_bind_template_callback(widget_class, focus_threads);
    gtk_widget_class_bind_template_callback(widget_class, stop_row_filter);
    gtk_widget_class_bind_template_callback(widget_class, place_in_gutter);
}

/* The tooltip would cover the first item of the open menu. */
static void hide_tooltip_while_open(GtkWidget *menu_button)
{
    g_object_bind_property(gtk_widget_get_first_child(menu_button), "active", menu_button,
                           "has-tooltip", G_BINDING_INVERT_BOOLEAN);
}

/* The keys must not go nowhere when the last thread is unpinned. */
static void on_pinned_hidden(TlTimeline *self)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
    if (!focus || gtk_widget_is_ancestor(focus, GTK_WIDGET(self->pinned)))
        focus_threads(self);
}

static void tl_timeline_init(TlTimeline *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    hide_tooltip_while_open(self->rows_button);
    hide_tooltip_while_open(self->clock_button);
    g_signal_connect_object(self->pinned, "hide", G_CALLBACK(on_pinned_hidden), self,
                            G_CONNECT_SWAPPED);
}

void tl_timeline_make_compact(TlTimeline *self, gboolean keeps_legend)
{
    gtk_paned_set_position(GTK_PANED(self->panes), 0);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), keeps_legend);
}

TlTimeline *tl_timeline_new(TlSession *session)
{
    return g_object_new(TL_TYPE_TIMELINE, "session", session, NULL);
}
