#include "views/flame-graph.h"

#include "calls/tree.h"
#include "export/flame.h"
#include "paint/stretches.h"
#include "paint/text.h"
#include "views/call-tables.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum { FRAME_HEIGHT = 18, WHEEL_FRAMES = 3, ROOT_COLOR = 0xc8c8c8, MATCH_COLOR = 0xf06ad8 };

typedef struct {
    guint32 node;
    double left, right;
} Frame;

struct _TlFlameGraph {
    GtkWidget parent_instance;
    GtkWidget *area, *scrollbar;
    GtkAdjustment *scroll;
    TlTrace *trace;
    TlProfile *profile; /* or NULL */
    guint32 zoomed, depth;
    guint8 *matches; /* by function; NULL without a search */
    gint64 matched;
};

enum { PROP_ZOOMED = 1, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE(TlFlameGraph, tl_flame_graph, GTK_TYPE_WIDGET)

static int frame_height(const TlFlameGraph *self)
{
    return tl_font_scale(tl_widget_get_font(self->area), FRAME_HEIGHT);
}

static const TlCallNode *node_of(const TlFlameGraph *self, guint32 index)
{
    return tl_profile_node(self->profile, index);
}

static const TlFunction *function_of(const TlProfile *profile, guint32 node)
{
    return TL_AT(profile->functions, TlFunction, tl_profile_node(profile, node)->totals.function);
}

/* The frames down to @depth that are wide enough to see. */
static GArray *lay_out(const TlFlameGraph *self, guint32 depth)
{
    GArray *frames = TL_ARRAY_NEW(Frame);
    if (!self->profile || !node_of(self, 0)->first_child)
        return frames;
    double width = gtk_widget_get_width(self->area);
    for (guint32 node = self->zoomed; node;) {
        node = node_of(self, node)->parent;
        TL_APPEND(frames, Frame, .node = node, .left = 0, .right = width);
    }
    guint next = frames->len;
    TL_APPEND(frames, Frame, .node = self->zoomed, .left = 0, .right = width);
    double scale = width / (double)MAX(node_of(self, self->zoomed)->totals.inclusive.weight, 1);
    for (; next < frames->len; next++) {
        Frame parent = *TL_AT(frames, Frame, next);
        if (node_of(self, parent.node)->depth >= depth)
            break;
        for (guint32 child = node_of(self, parent.node)->first_child; child;
             child = node_of(self, child)->next_sibling) {
            double length = (double)node_of(self, child)->totals.inclusive.weight * scale;
            if (length < 0.5)
                break;
            TL_APPEND(frames, Frame, .node = child, .left = parent.left,
                      .right = parent.left + length);
            parent.left += length;
        }
    }
    return frames;
}

static int scroll_of(const TlFlameGraph *self)
{
    return (int)gtk_adjustment_get_value(self->scroll);
}

static char *name_of(const TlFlameGraph *self, guint32 index)
{
    if (!index)
        return g_strdup(_("All"));
    const TlCallNode *node = node_of(self, index);
    const char *name = function_of(self->profile, index)->name;
    if (node->parent || !node->totals.process)
        return g_strdup(name);
    const TlTrace *trace = self->trace;
    const TlProcess *process = tl_trace_process(trace, node->totals.process);
    return g_strdup_printf("%s %d: %s", tl_process_name(trace, process) ?: "", process->pid, name);
}

static void draw_frame(cairo_t *cr, const TlFlameGraph *self, const Frame *frame)
{
    const TlCallNode *node = node_of(self, frame->node);
    int top = (int)node->depth * frame_height(self) - scroll_of(self);
    if (top <= -frame_height(self))
        return;
    TlColor color = frame->node ? tl_flame_node_colour(self->profile, frame->node) : ROOT_COLOR;
    if (frame->node && self->matches && self->matches[node->totals.function])
        color = MATCH_COLOR;
    else if (self->matches || node->depth < node_of(self, self->zoomed)->depth)
        color = tl_color_mix(color, 0xe8e8e8, 0.6);
    TlBox box = {.count = 1,
                 .left = floor(frame->left),
                 .right = MAX(floor(frame->right), floor(frame->left) + 1)};
    double width = box.right - box.left;
    tl_fill(cr, color, 1, box.left, top, width - (width > 2), frame_height(self) - 1);
    g_autofree char *name = width > frame_height(self) ? name_of(self, frame->node) : NULL;
    if (name)
        tl_box_label(cr, tl_widget_get_font(self->area), &box, 0x000000, name,
                     top + frame_height(self) / 2.0 - 1);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TlFlameGraph *self = data;
    tl_fill(cr, tl_current_palette()->background, 1, 0, 0, width, height);
    g_autoptr(GArray) frames =
        lay_out(self, (guint32)((scroll_of(self) + height) / frame_height(self)));
    TL_FOREACH (Frame, frame, frames)
        draw_frame(cr, self, frame);
}

static gboolean find_frame(const TlFlameGraph *self, double x, double y, Frame *found)
{
    guint32 depth = (guint32)(scroll_of(self) + MAX(y, 0)) / frame_height(self);
    g_autoptr(GArray) frames = lay_out(self, depth);
    TL_FOREACH (Frame, frame, frames)
        if (node_of(self, frame->node)->depth == depth && x >= frame->left && x < frame->right) {
            *found = *frame;
            return TRUE;
        }
    return FALSE;
}

static void append_cost(GString *text, const TlProfile *profile, const char *title, TlCost cost)
{
    gint64 whole = MAX(tl_profile_node(profile, 0)->totals.inclusive.weight, 1);
    g_string_append_printf(text, "\n%s: %.2f %%, ", title,
                           100.0 * (double)cost.weight / (double)whole);
    if (profile->event && !profile->is_blocked_time)
        g_string_append_printf(text, ngettext("%ld sample", "%ld samples", (gulong)cost.samples),
                               (long)cost.samples);
    else
        g_string_append(text, tl_duration_text(cost.weight).text);
}

static char *describe(const TlFlameGraph *self, guint32 index)
{
    const TlProfile *profile = self->profile;
    const TlCallTotals *totals = &node_of(self, index)->totals;
    g_autofree char *name = name_of(self, index);
    GString *text = g_string_new(name);
    if (index) {
        const TlFunction *function = function_of(profile, index);
        g_string_append_printf(text, "\n%s: %s", function->is_kernel ? _("Kernel") : _("User"),
                               function->object ? function->object : _("unknown"));
    }
    append_cost(text, profile, _("Inclusive"), totals->inclusive);
    g_autofree char *change = tl_flame_node_change(profile, index);
    if (change)
        g_string_append_printf(text, "\n%s: %s", _("Change"), change);
    if (index)
        append_cost(text, profile, _("Self"), totals->self);
    if (profile->is_blocked_time)
        g_string_append_printf(text, "\n%s: %" G_GINT64_FORMAT, _("Waits"),
                               totals->inclusive.samples);
    if (index && !profile->event)
        g_string_append_printf(text, "\n%s: %" G_GINT64_FORMAT, _("Calls"), totals->calls);
    return g_string_free(text, FALSE);
}

static gboolean on_tooltip(TlFlameGraph *self, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
    Frame frame;
    if (by_keyboard || !find_frame(self, x, y, &frame))
        return FALSE;
    g_autofree char *text = describe(self, frame.node);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void configure_scroll(TlFlameGraph *self)
{
    double page = gtk_widget_get_height(self->area);
    gtk_adjustment_configure(self->scroll, scroll_of(self), 0,
                             MAX((self->depth + 1.0) * frame_height(self), page),
                             frame_height(self), page, page);
    gtk_widget_queue_draw(self->area);
}

static void zoom_to(TlFlameGraph *self, guint32 node)
{
    self->zoomed = node;
    double top = (double)node_of(self, node)->depth * frame_height(self);
    gtk_adjustment_clamp_page(self->scroll, top - frame_height(self), top + 4 * frame_height(self));
    g_autofree char *text = describe(self, node);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
    gtk_widget_queue_draw(self->area);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOMED]);
}

static void on_press(TlFlameGraph *self, int n_press, double x, double y)
{
    Frame frame;
    gtk_widget_grab_focus(self->area);
    if (find_frame(self, x, y, &frame))
        zoom_to(self, frame.node);
}

static guint32 previous_sibling(const TlFlameGraph *self, guint32 index)
{
    guint32 previous = node_of(self, node_of(self, index)->parent)->first_child;
    while (previous && node_of(self, previous)->next_sibling != index)
        previous = node_of(self, previous)->next_sibling;
    return index ? previous : 0;
}

static gboolean on_key(TlFlameGraph *self, guint key, guint code, GdkModifierType modifiers)
{
    if (!self->profile || modifiers & GDK_ALT_MASK)
        return FALSE;
    const TlCallNode *node = node_of(self, self->zoomed);
    guint32 next = 0;
    if (key == GDK_KEY_Down)
        next = node->first_child ?: self->zoomed;
    else if (key == GDK_KEY_Right)
        next = node->next_sibling ?: self->zoomed;
    else if (key == GDK_KEY_Left)
        next = previous_sibling(self, self->zoomed) ?: self->zoomed;
    else if (key == GDK_KEY_Up)
        next = node->parent;
    else if (key != GDK_KEY_Home && (key != GDK_KEY_Escape || !self->zoomed))
        return FALSE;
    zoom_to(self, next);
    return TRUE;
}

static gboolean on_wheel(TlFlameGraph *self, double dx, double dy, GtkEventControllerScroll *wheel)
{
    gboolean in_pixels = gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_SURFACE;
    gtk_adjustment_set_value(self->scroll,
                             gtk_adjustment_get_value(self->scroll) +
                                 dy * (in_pixels ? 1 : WHEEL_FRAMES * frame_height(self)));
    return TRUE;
}

/* The deepest node of @profile on the stack that is zoomed to. Functions are numbered anew in each
 * profile, so they are matched by name. */
static guint32 find_zoomed(const TlFlameGraph *self, const TlProfile *profile)
{
    g_autoptr(GArray) path = TL_ARRAY_NEW(guint32);
    for (guint32 node = self->zoomed; node; node = node_of(self, node)->parent)
        g_array_append_val(path, node);
    guint32 found = 0;
    for (guint i = path->len; i-- > 0;) {
        guint32 old = *TL_AT(path, guint32, i),
                child = tl_profile_node(profile, found)->first_child;
        while (
            child &&
            (function_of(profile, child)->name != function_of(self->profile, old)->name ||
             tl_profile_node(profile, child)->totals.process != node_of(self, old)->totals.process))
            child = tl_profile_node(profile, child)->next_sibling;
        if (!child)
            break;
        found = child;
    }
    return found;
}

static void measure(TlFlameGraph *self)
{
    const TlProfile *profile = self->profile;
    g_autofree guint8 *under_match = g_new0(guint8, profile->nodes->len);
    for (guint32 index = 1; index < profile->nodes->len; index++) {
        const TlCallNode *node = node_of(self, index);
        self->depth = MAX(self->depth, node->depth);
        under_match[index] =
            under_match[node->parent] || (self->matches && self->matches[node->totals.function]);
        self->matched += under_match[index] ? node->totals.self.weight : 0;
    }
}

static void drop_profile(TlFlameGraph *self)
{
    g_clear_pointer(&self->profile, tl_profile_unref);
    g_clear_pointer(&self->trace, tl_trace_unref);
    g_clear_pointer(&self->matches, g_free);
    self->zoomed = self->depth = 0;
    self->matched = 0;
}

void tl_flame_graph_show(TlFlameGraph *self, TlTrace *trace, TlProfile *profile, const char *search)
{
    guint32 zoomed = profile ? find_zoomed(self, profile) : 0;
    drop_profile(self);
    if (profile) {
        self->trace = tl_trace_ref(trace);
        self->profile = tl_profile_ref(profile);
        self->zoomed = zoomed;
        self->matches = tl_functions_matching(profile, search);
        measure(self);
    }
    configure_scroll(self);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOMED]);
}

const TlCallTotals *tl_flame_graph_get_zoomed_totals(TlFlameGraph *self)
{
    return self->zoomed ? &node_of(self, self->zoomed)->totals : NULL;
}

gint64 tl_flame_graph_get_matched(TlFlameGraph *self)
{
    return self->matched;
}

static gboolean tl_flame_graph_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(TL_FLAME_GRAPH(widget)->area);
}

static void tl_flame_graph_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == PROP_ZOOMED)
        g_value_set_uint(value, TL_FLAME_GRAPH(object)->zoomed);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void tl_flame_graph_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), TL_TYPE_FLAME_GRAPH);
    drop_profile(TL_FLAME_GRAPH(object));
    G_OBJECT_CLASS(tl_flame_graph_parent_class)->dispose(object);
}

static void tl_flame_graph_class_init(TlFlameGraphClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->get_property = tl_flame_graph_get_property;
    object_class->dispose = tl_flame_graph_dispose;
    widget_class->grab_focus = tl_flame_graph_grab_focus;

    properties[PROP_ZOOMED] =
        g_param_spec_uint("zoomed", NULL, NULL, 0, G_MAXUINT32, 0, G_PARAM_READABLE);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("flame-graph"));
    gtk_widget_class_bind_template_child(widget_class, TlFlameGraph, area);
    gtk_widget_class_bind_template_child(widget_class, TlFlameGraph, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, TlFlameGraph, scroll);
    gtk_widget_class_bind_template_callback(widget_class, configure_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, on_press);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_wheel);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_queue_draw);
}

static void tl_flame_graph_init(TlFlameGraph *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    tl_scrollbar_show_when_needed(self->scrollbar);
    tl_widget_redraw_with_style(self->area);
}
