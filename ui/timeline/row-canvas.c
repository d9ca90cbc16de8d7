#include "timeline/row-canvas.h"

#include "paint/pane.h"
#include "session/navigate.h"
#include "timeline/describer.h"
#include "timeline/row-commands.h"
#include "timeline/row-keys.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum {
    MAX_ASKED_ROWS = 8,
    ROWS_ABOVE_BUSIEST = 2,
    LEAST_HEIGHT = 60,
    POINTER_REACH = 3,
    TOOLTIP_REACH = 8
};

struct _TlRowCanvas {
    TlAxisCanvas parent_instance;
    TlPaneKind kind;
    TlRowSource *source;
    TlRows *rows; /* or NULL */
    GtkAdjustment *scroll;
    TlDescriber *under_pointer, *selected;
    gboolean reveal_is_pending; /* the selected thread has no row yet */
    gboolean clicking;
    GtkEventControllerMotion *motion;
    int pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE(TlRowCanvas, tl_row_canvas, TL_TYPE_AXIS_CANVAS)

enum { PROP_KIND = 1, PROP_ROWS, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];

static TlSession *session_of(TlRowCanvas *self)
{
    return tl_canvas_get_session(TL_CANVAS(self));
}

static TlFocus focus_of(TlRowCanvas *self)
{
    return tl_selection_get_focus(session_of(self)->selection);
}

static int scroll_of(const TlRowCanvas *self)
{
    return (int)gtk_adjustment_get_value(self->scroll);
}

static int row_at(const TlRowCanvas *self, double y)
{
    if (!self->rows || y < 0)
        return -1;
    guint row = tl_rows_index_at(self->rows, (int)y + scroll_of(self));
    return row < tl_rows_count(self->rows) ? (int)row : -1;
}

/* A thread that is selected on a CPU's row has a selected row in both panes. */
static int selected_row(TlRowCanvas *self)
{
    TlFocus focus = focus_of(self);
    if (self->kind != TL_PANE_LANES)
        focus.lane = -1;
    return self->rows ? tl_rows_find_focus(self->rows, focus) : -1;
}

static gboolean prepare(TlCanvas *canvas, TlScene *scene)
{
    TlRowCanvas *self = TL_ROW_CANVAS(canvas);
    if (self->rows)
        tl_scene_set_rows(scene, self->rows);
    scene->scroll = scroll_of(self);
    return self->rows != NULL;
}

static void draw_selection(TlCanvas *canvas, cairo_t *cr, const TlScene *scene)
{
    TlRowCanvas *self = TL_ROW_CANVAS(canvas);
    tl_draw_selection(cr, scene, scene->height);
    int row = tl_rows_find_focus(self->rows, focus_of(self));
    TlRange item = tl_describer_get_item(self->selected);
    if (row >= 0 && tl_range_contains(item, scene->cursor))
        tl_draw_selected_item(cr, scene, (guint)row, item);
}

/* Takes @rows as they are for the present font, and scrolls to @scroll. */
static void set_rows(TlRowCanvas *self, TlRows *rows, int scroll)
{
    g_autoptr(TlRows) earlier = self->rows;
    self->rows = rows;
    double page = gtk_widget_get_height(GTK_WIDGET(self));
    double total = rows ? tl_rows_total_height(rows) : 0;
    gtk_adjustment_configure(self->scroll, scroll, 0, MAX(total, page), TL_THREAD_ROW_HEIGHT, page,
                             page);
}

static TlRows *in_own_font(TlRowCanvas *self, TlRows *rows)
{
    return rows ? tl_rows_for_font(rows, tl_canvas_get_font(TL_CANVAS(self))) : NULL;
}

/* GTK also calls this when the font changes. */
static void resize(GtkDrawingArea *area, int width, int height)
{
    TlRowCanvas *self = TL_ROW_CANVAS(area);
    set_rows(self, in_own_font(self, self->rows), scroll_of(self));
    GTK_DRAWING_AREA_CLASS(tl_row_canvas_parent_class)->resize(area, width, height);
}

static void reveal_selected(TlRowCanvas *self)
{
    int row = selected_row(self), page = gtk_widget_get_height(GTK_WIDGET(self));
    self->reveal_is_pending = row < 0;
    if (row < 0)
        return;
    guint group_end = tl_rows_group_end(self->rows, (guint)row);
    /* Rows must not move under the pointer, between the two presses of a double click. */
    if (self->clicking && (int)group_end > row + 1)
        return;
    /* A thread is pinned to be compared with others, which must then stay in view. */
    if (self->kind == TL_PANE_THREADS && !gtk_widget_is_focus(GTK_WIDGET(self)) &&
        tl_rows_is_pinned(session_of(self), focus_of(self).thread))
        return;
    int height = tl_rows_height(self->rows, (guint)row), top = tl_rows_top(self->rows, (guint)row);
    int rows_above = page / height / 2;
    if (top + 2 * height < scroll_of(self) || top > scroll_of(self) + page + height)
        gtk_adjustment_set_value(self->scroll, top - rows_above * height);
    gtk_adjustment_clamp_page(self->scroll, top, tl_rows_top(self->rows, group_end));
}

/* Where to scroll in @rows, so that the selected row, or else one in view, stays where it is. */
static int scroll_to_keep_place(TlRowCanvas *self, const TlRows *rows)
{
    if (!self->rows || !rows)
        return 0;
    int scroll = scroll_of(self), first = (int)tl_rows_index_at(self->rows, scroll);
    int bottom = scroll + gtk_widget_get_height(GTK_WIDGET(self));
    int end = (int)MIN(tl_rows_index_at(self->rows, bottom) + 1, tl_rows_count(self->rows));
    int selected = selected_row(self);
    if (selected >= first && selected < end)
        first = selected;
    else if (scroll == 0)
        return 0;
    for (int row = first; row < end; row++) {
        int place = tl_rows_find(rows, tl_rows_get(self->rows, (guint)row));
        if (place >= 0)
            return scroll + tl_rows_top(rows, (guint)place) - tl_rows_top(self->rows, (guint)row);
    }
    return scroll;
}

static void describe_selected_row(TlRowCanvas *self)
{
    int row = selected_row(self);
    if (row >= 0 && tl_canvas_get_trace(TL_CANVAS(self)))
        tl_describer_ask(self->selected, self->rows, (guint)row, focus_of(self).time, 0,
                         (TlTickProbe){0});
    else
        tl_describer_clear(self->selected);
}

/* A screen reader speaks the description of the focused widget whenever it changes. */
static void update_accessible_description(TlRowCanvas *self)
{
    const TlTrace *trace = tl_canvas_get_trace(TL_CANVAS(self));
    TlRange range = tl_selection_get_range(session_of(self)->selection);
    g_autoptr(GString) text = g_string_new(tl_describer_get_text(self->selected));
    if (trace && tl_range_length(range) > 0) {
        if (text->len)
            g_string_append_c(text, '\n');
        g_string_append_printf(
            text, _("Selected: %s from %s"), tl_duration_text(tl_range_length(range)).text,
            tl_instant_text(trace, tl_look_get_clock(session_of(self)->look), range.begin).text);
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text->str, -1);
}

static void on_rows(TlRowCanvas *self, TlRows *standard, guint32 busiest)
{
    TlRows *rows = in_own_font(self, standard);
    /* What is new among the pinned rows is at their top. */
    int scroll = self->kind == TL_PANE_PINNED ? 0 : scroll_to_keep_place(self, rows);
    /* A tree begins with daemons that sleep; what was traced is mostly further down. */
    if (rows && busiest && scroll == 0 && !focus_of(self).thread)
        scroll = tl_rows_top(
            rows, (guint)MAX(tl_rows_find_thread(rows, busiest) - ROWS_ABOVE_BUSIEST, 0));
    if (rows && self->kind != TL_PANE_THREADS) {
        int asked = tl_rows_top(standard, MIN(tl_rows_count(rows), MAX_ASKED_ROWS));
        gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self), MAX(asked, TL_LANE_ROW_HEIGHT));
    }
    set_rows(self, rows, scroll);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ROWS]);
    if (self->reveal_is_pending)
        reveal_selected(self);
    if (!rows)
        tl_describer_clear(self->under_pointer);
    describe_selected_row(self);
    tl_canvas_repaint(TL_CANVAS(self));
}

static void on_focus_changed(TlRowCanvas *self)
{
    if (tl_canvas_get_trace(TL_CANVAS(self)))
        reveal_selected(self);
    describe_selected_row(self);
}

static gint64 pointer_reach_ns(TlRowCanvas *self)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self)) - tl_canvas_get_gutter(TL_CANVAS(self));
    return tl_range_length(tl_viewport_get_range(session_of(self)->viewport)) / MAX(width, 1) *
           POINTER_REACH;
}

static TlTickProbe probe_tick(TlRowCanvas *self, guint row, gint64 time, double y)
{
    TlRowPoint point = tl_rows_point(self->rows, row, tl_canvas_get_trace(TL_CANVAS(self)), time);
    point.reach_ns = pointer_reach_ns(self);
    TlAxis axis = tl_timeline_axis(tl_viewport_get_range(session_of(self)->viewport),
                                   self->rows->font, gtk_widget_get_width(GTK_WIDGET(self)));
    double depth = y + scroll_of(self) - tl_rows_top(self->rows, row);
    return tl_tick_probe_at(&point, axis, depth / tl_rows_height(self->rows, row));
}

static void describe_under_pointer(TlRowCanvas *self)
{
    int row = row_at(self, self->pointer_y);
    if (row < 0)
        return;
    gint64 time = self->pointer_x < tl_canvas_get_gutter(TL_CANVAS(self))
                      ? TL_UNKNOWN
                      : tl_axis_canvas_time_at(TL_AXIS_CANVAS(self), self->pointer_x);
    tl_describer_ask(self->under_pointer, self->rows, (guint)row, time, pointer_reach_ns(self),
                     probe_tick(self, (guint)row, time, self->pointer_y));
}

static void update_tooltip(TlRowCanvas *self)
{
    /* Once the pointer has left, a query would hide another widget's tooltip. */
    if (!gtk_event_controller_motion_contains_pointer(self->motion))
        return;
    /* GTK checks the position against the area of the query before. At a row's foot, the first
     * therefore hides the tooltip, and only widens the area: see query_tooltip(). */
    gtk_widget_trigger_tooltip_query(GTK_WIDGET(self));
    gtk_widget_trigger_tooltip_query(GTK_WIDGET(self));
}

/* Asking at each move has the answer ready when a tooltip is due. */
static void on_motion(TlRowCanvas *self, double x, double y)
{
    self->pointer_x = (int)x;
    self->pointer_y = (int)y;
    describe_under_pointer(self);
}

/* In a query that we trigger, GTK 4.8 gives @x and @y off by the width of the window's shadow. So
 * the position of the last move counts, and the area is widened to hold both. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    TlRowCanvas *self = TL_ROW_CANVAS(widget);
    int row = by_keyboard ? -1 : row_at(self, self->pointer_y);
    if (row < 0)
        return FALSE;
    describe_under_pointer(self);
    const char *text = tl_describer_get_text(self->under_pointer);
    gtk_tooltip_set_text(tooltip, text);
    GdkRectangle area = {.x = self->pointer_x - TOOLTIP_REACH,
                         .y = tl_rows_top(self->rows, (guint)row) - scroll_of(self),
                         .width = 2 * TOOLTIP_REACH,
                         .height = tl_rows_height(self->rows, (guint)row)};
    gdk_rectangle_union(&area, &(GdkRectangle){x, y, 1, 1}, &area);
    gtk_tooltip_set_tip_area(tooltip, &area);
    return *text != '\0';
}

static void click(TlAxisCanvas *canvas, double x, double y, int n_press)
{
    TlRowCanvas *self = TL_ROW_CANVAS(canvas);
    TlSession *session = session_of(self);
    int row = row_at(self, y);
    gboolean in_gutter = x < tl_canvas_get_gutter(TL_CANVAS(self));
    gint64 time = in_gutter ? focus_of(self).time : tl_axis_canvas_time_at(canvas, x);
    if (!tl_range_contains(tl_viewport_get_range(session->viewport), time))
        time = TL_UNKNOWN;
    if (row < 0) {
        tl_selection_set_focus(session->selection, tl_focus_on_thread(TL_NOBODY, time));
        return;
    }
    TlRowPoint point = tl_rows_point(self->rows, (guint)row, tl_session_get_trace(session), time);
    if (n_press > 0 && point.row->descendants &&
        (x < tl_pane_indent(self->rows->font, point.row) || (in_gutter && n_press == 2))) {
        tl_rows_toggle_fold(session, point.row->thread);
        return;
    }
    point.reach_ns = pointer_reach_ns(self);
    TlRowHit hit = tl_row_hit(&point);
    TlTickProbe tick = probe_tick(self, (guint)row, in_gutter ? TL_UNKNOWN : time, y);
    self->clicking = TRUE;
    tl_selection_set_focus(session->selection, hit.focus);
    self->clicking = FALSE;
    if (n_press == 2 && tl_range_length(hit.when) > 0)
        tl_selection_set_range(session->selection, hit.when);
    else if (n_press == 2)
        tl_navigate_select_state(session, 0);
    else if (tick.kinds)
        tl_seeker_go_to_tick(session->seeker, tick);
}

static gboolean on_key(TlRowCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
    if (!self->rows || tl_rows_count(self->rows) == 0)
        return FALSE;
    TlRowsInView view = {
        .rows = self->rows,
        .selected = selected_row(self),
        .first_in_view = row_at(self, 0),
        .rows_per_page = gtk_widget_get_height(GTK_WIDGET(self)) /
                         tl_font_scale(self->rows->font, TL_THREAD_ROW_HEIGHT),
    };
    return tl_rows_handle_key(session_of(self), &view, key, modifiers);
}

static void follow(TlRowCanvas *self, gpointer source, const char *signal, GCallback handler)
{
    g_signal_connect_object(source, signal, handler, self, G_CONNECT_SWAPPED);
}

static void follow_session(TlCanvas *canvas, TlSession *session)
{
    TlRowCanvas *self = TL_ROW_CANVAS(canvas);
    self->source = tl_row_source_new(session, self->kind);
    self->under_pointer = tl_describer_new(session);
    self->selected = tl_describer_new(session);
    tl_canvas_repaint_on(canvas, session->viewport, "notify::range");
    tl_canvas_repaint_on(canvas, session->selection, "notify::focus");
    tl_canvas_repaint_on(canvas, session->selection, "notify::moment");
    tl_canvas_repaint_on(canvas, session->search, "notify::hits");
    tl_canvas_repaint_on(canvas, session->marks, "notify::notes");
    tl_canvas_repaint_on(canvas, session->overlays, "notify::shown");
    tl_canvas_redraw_on(canvas, session->selection, "notify::range");
    tl_canvas_redraw_on(canvas, self->selected, "notify::text");
    follow(self, self->source, "changed", G_CALLBACK(on_rows));
    follow(self, session->selection, "notify::focus", G_CALLBACK(on_focus_changed));
    follow(self, session->selection, "notify::range", G_CALLBACK(update_accessible_description));
    follow(self, self->selected, "notify::text", G_CALLBACK(update_accessible_description));
    follow(self, self->under_pointer, "notify::text", G_CALLBACK(update_tooltip));
}

TlRows *tl_row_canvas_get_rows(TlRowCanvas *self)
{
    return self->rows;
}

GtkAdjustment *tl_row_canvas_get_scroll(TlRowCanvas *self)
{
    return self->scroll;
}

static GtkAdjustment *get_row_scroll(TlAxisCanvas *canvas)
{
    return TL_ROW_CANVAS(canvas)->scroll;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TL_ROW_CANVAS(object)->kind = g_value_get_uint(value);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const TlRowCanvas *self = TL_ROW_CANVAS(object);
    if (id == PROP_KIND)
        g_value_set_uint(value, self->kind);
    else
        g_value_set_pointer(value, self->rows);
}

static void dispose(GObject *object)
{
    TlRowCanvas *self = TL_ROW_CANVAS(object);
    g_clear_object(&self->source);
    g_clear_object(&self->under_pointer);
    g_clear_object(&self->selected);
    g_clear_object(&self->scroll);
    g_clear_pointer(&self->rows, tl_rows_unref);
    G_OBJECT_CLASS(tl_row_canvas_parent_class)->dispose(object);
}

static void tl_row_canvas_class_init(TlRowCanvasClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    properties[PROP_KIND] =
        g_param_spec_uint("kind", NULL, NULL, 0, TL_PANE_COUNT - 1, TL_PANE_LANES,
                          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    properties[PROP_ROWS] =
        g_param_spec_pointer("rows", NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
    GTK_DRAWING_AREA_CLASS(class)->resize = resize;
    TlCanvasClass *canvas_class = TL_CANVAS_CLASS(class);
    canvas_class->follow_session = follow_session;
    canvas_class->prepare = prepare;
    canvas_class->render = tl_pane_render;
    canvas_class->draw_over = draw_selection;
    TL_AXIS_CANVAS_CLASS(class)->click = click;
    TL_AXIS_CANVAS_CLASS(class)->get_row_scroll = get_row_scroll;
}

static void tl_row_canvas_init(TlRowCanvas *self)
{
    self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    tl_canvas_repaint_on(TL_CANVAS(self), self->scroll, "value-changed");
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "content-height", LEAST_HEIGHT,
                 NULL);
    tl_widget_listen(GTK_WIDGET(self), gtk_event_controller_key_new(), "key-pressed",
                     G_CALLBACK(on_key), self);
    self->motion = tl_widget_listen(GTK_WIDGET(self), gtk_event_controller_motion_new(), "motion",
                                    G_CALLBACK(on_motion), self);
}
