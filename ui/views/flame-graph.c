#include "views/flame-graph.h"

#include "calls/tree.h"
#include "export/flame.h"
#include "paint/stretches.h"
#include "report/table.h"
#include "views/call-tables.h"
#include "views/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

enum { FRAME_HEIGHT = 18, WHEEL_FRAMES = 3, ROOT_COLOR = 0xc8c8c8, MATCH_COLOR = 0xf06ad8 };

typedef struct {
    guint32 node;
    double left, right;
} Frame;

static const TlCallNode *node_of(const TlFlameGraph *graph, guint32 index)
{
    return tl_profile_node(graph->profile, index);
}

static const TlFunction *function_of(const TlProfile *profile, guint32 node)
{
    return TL_AT(profile->functions, TlFunction, tl_profile_node(profile, node)->totals.function);
}

/* The frames down to @depth that are wide enough to see. */
static GArray *lay_out(const TlFlameGraph *graph, guint32 depth)
{
    GArray *frames = TL_ARRAY_NEW(Frame);
    if (!graph->profile || !node_of(graph, 0)->first_child)
        return frames;
    double width = gtk_widget_get_width(graph->area);
    for (guint32 node = graph->zoomed; node;) {
        node = node_of(graph, node)->parent;
        TL_APPEND(frames, Frame, node, 0, width);
    }
    guint next = frames->len;
    TL_APPEND(frames, Frame, graph->zoomed, 0, width);
    double scale = width / (double)MAX(node_of(graph, graph->zoomed)->totals.inclusive.weight, 1);
    for (; next < frames->len; next++) {
        Frame parent = *TL_AT(frames, Frame, next);
        if (node_of(graph, parent.node)->depth >= depth)
            break;
        for (guint32 child = node_of(graph, parent.node)->first_child; child;
             child = node_of(graph, child)->next_sibling) {
            double length = (double)node_of(graph, child)->totals.inclusive.weight * scale;
            if (length < 0.5)
                break;
            TL_APPEND(frames, Frame, child, parent.left, parent.left + length);
            parent.left += length;
        }
    }
    return frames;
}

static int scroll_of(const TlFlameGraph *graph)
{
    return (int)gtk_adjustment_get_value(graph->scroll);
}

static char *name_of(const TlFlameGraph *graph, guint32 index)
{
    if (!index)
        return g_strdup(_("All"));
    const TlCallNode *node = node_of(graph, index);
    const char *name = function_of(graph->profile, index)->name;
    if (node->parent || !node->totals.process)
        return g_strdup(name);
    const TlTrace *trace = tl_session_get_trace(graph->session);
    const TlProcess *process = tl_trace_process(trace, node->totals.process);
    return g_strdup_printf("%s %d: %s", tl_process_name(trace, process) ?: "", process->pid, name);
}

static void draw_frame(cairo_t *cr, const TlFlameGraph *graph, const Frame *frame)
{
    const TlCallNode *node = node_of(graph, frame->node);
    int top = (int)node->depth * FRAME_HEIGHT - scroll_of(graph);
    if (top <= -FRAME_HEIGHT)
        return;
    TlColor color =
        frame->node ? tl_flame_colour(function_of(graph->profile, frame->node)) : ROOT_COLOR;
    if (frame->node && graph->matches && graph->matches[node->totals.function])
        color = MATCH_COLOR;
    else if (graph->matches || node->depth < node_of(graph, graph->zoomed)->depth)
        color = tl_color_mix(color, 0xe8e8e8, 0.6);
    TlBox box = {.count = 1,
                 .left = floor(frame->left),
                 .right = MAX(floor(frame->right), floor(frame->left) + 1)};
    double width = box.right - box.left;
    tl_fill(cr, color, 1, box.left, top, width - (width > 2), FRAME_HEIGHT - 1);
    g_autofree char *name = width > FRAME_HEIGHT ? name_of(graph, frame->node) : NULL;
    if (name)
        tl_box_label(cr, tl_font_standard(), &box, 0x000000, name, top + FRAME_HEIGHT / 2.0 - 1);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TlFlameGraph *graph = data;
    tl_fill(cr, tl_palette(tl_look_get_dark(graph->session->look))->background, 1, 0, 0, width,
            height);
    g_autoptr(GArray) frames = lay_out(graph, (guint32)(scroll_of(graph) + height) / FRAME_HEIGHT);
    TL_FOREACH (Frame, frame, frames)
        draw_frame(cr, graph, frame);
}

static gboolean find_frame(const TlFlameGraph *graph, double x, double y, Frame *found)
{
    guint32 depth = (guint32)(scroll_of(graph) + MAX(y, 0)) / FRAME_HEIGHT;
    g_autoptr(GArray) frames = lay_out(graph, depth);
    TL_FOREACH (Frame, frame, frames)
        if (node_of(graph, frame->node)->depth == depth && x >= frame->left && x < frame->right) {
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
    if (profile->event)
        g_string_append_printf(text, ngettext("%ld sample", "%ld samples", (gulong)cost.samples),
                               (long)cost.samples);
    else
        g_string_append(text, tl_duration_text(cost.weight).text);
}

static char *describe(const TlFlameGraph *graph, guint32 index)
{
    const TlProfile *profile = graph->profile;
    const TlCallTotals *totals = &node_of(graph, index)->totals;
    g_autofree char *name = name_of(graph, index);
    GString *text = g_string_new(name);
    if (index) {
        const TlFunction *function = function_of(profile, index);
        g_string_append_printf(text, "\n%s: %s", function->is_kernel ? _("Kernel") : _("User"),
                               function->object ? function->object : _("unknown"));
    }
    append_cost(text, profile, _("Inclusive"), totals->inclusive);
    if (index)
        append_cost(text, profile, _("Self"), totals->self);
    if (index && !profile->event)
        g_string_append_printf(text, "\n%s: %" G_GINT64_FORMAT, _("Calls"), totals->calls);
    return g_string_free(text, FALSE);
}

static gboolean on_tooltip(TlFlameGraph *graph, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
    Frame frame;
    if (by_keyboard || !find_frame(graph, x, y, &frame))
        return FALSE;
    g_autofree char *text = describe(graph, frame.node);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void configure_scroll(TlFlameGraph *graph)
{
    double page = gtk_widget_get_height(graph->area);
    gtk_adjustment_configure(graph->scroll, scroll_of(graph), 0,
                             MAX((graph->depth + 1.0) * FRAME_HEIGHT, page), FRAME_HEIGHT, page,
                             page);
    gtk_widget_queue_draw(graph->area);
}

static void zoom_to(TlFlameGraph *graph, guint32 node)
{
    graph->zoomed = node;
    double top = (double)node_of(graph, node)->depth * FRAME_HEIGHT;
    gtk_adjustment_clamp_page(graph->scroll, top - FRAME_HEIGHT, top + 4 * FRAME_HEIGHT);
    g_autofree char *text = describe(graph, node);
    gtk_accessible_update_property(GTK_ACCESSIBLE(graph->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
    gtk_widget_queue_draw(graph->area);
    graph->changed(graph->owner);
}

static void on_press(TlFlameGraph *graph, int n_press, double x, double y)
{
    Frame frame;
    gtk_widget_grab_focus(graph->area);
    if (find_frame(graph, x, y, &frame))
        zoom_to(graph, frame.node);
}

static guint32 previous_sibling(const TlFlameGraph *graph, guint32 index)
{
    guint32 previous = node_of(graph, node_of(graph, index)->parent)->first_child;
    while (previous && node_of(graph, previous)->next_sibling != index)
        previous = node_of(graph, previous)->next_sibling;
    return index ? previous : 0;
}

static gboolean on_key(TlFlameGraph *graph, guint key, guint code, GdkModifierType modifiers)
{
    if (!graph->profile || modifiers & GDK_ALT_MASK)
        return FALSE;
    const TlCallNode *node = node_of(graph, graph->zoomed);
    guint32 next = 0;
    if (key == GDK_KEY_Down)
        next = node->first_child ?: graph->zoomed;
    else if (key == GDK_KEY_Right)
        next = node->next_sibling ?: graph->zoomed;
    else if (key == GDK_KEY_Left)
        next = previous_sibling(graph, graph->zoomed) ?: graph->zoomed;
    else if (key == GDK_KEY_Up)
        next = node->parent;
    else if (key != GDK_KEY_Home && (key != GDK_KEY_Escape || !graph->zoomed))
        return FALSE;
    zoom_to(graph, next);
    return TRUE;
}

static gboolean on_wheel(TlFlameGraph *graph, double dx, double dy, GtkEventControllerScroll *wheel)
{
    gboolean in_pixels = gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_SURFACE;
    gtk_adjustment_set_value(graph->scroll, gtk_adjustment_get_value(graph->scroll) +
                                                dy * (in_pixels ? 1 : WHEEL_FRAMES * FRAME_HEIGHT));
    return TRUE;
}

/* The deepest node of @profile on the stack that is zoomed to. Functions are numbered anew in each
 * profile, so they are matched by name. */
static guint32 find_zoomed(const TlFlameGraph *graph, const TlProfile *profile)
{
    g_autoptr(GArray) path = TL_ARRAY_NEW(guint32);
    for (guint32 node = graph->zoomed; node; node = node_of(graph, node)->parent)
        g_array_append_val(path, node);
    guint32 found = 0;
    for (guint i = path->len; i-- > 0;) {
        guint32 old = *TL_AT(path, guint32, i),
                child = tl_profile_node(profile, found)->first_child;
        while (child &&
               (function_of(profile, child)->name != function_of(graph->profile, old)->name ||
                tl_profile_node(profile, child)->totals.process !=
                    node_of(graph, old)->totals.process))
            child = tl_profile_node(profile, child)->next_sibling;
        if (!child)
            break;
        found = child;
    }
    return found;
}

static void measure(TlFlameGraph *graph)
{
    const TlProfile *profile = graph->profile;
    g_autofree guint8 *under_match = g_new0(guint8, profile->nodes->len);
    for (guint32 index = 1; index < profile->nodes->len; index++) {
        const TlCallNode *node = node_of(graph, index);
        graph->depth = MAX(graph->depth, node->depth);
        under_match[index] =
            under_match[node->parent] || (graph->matches && graph->matches[node->totals.function]);
        graph->matched += under_match[index] ? node->totals.self.weight : 0;
    }
}

static void clear_graph(gpointer data)
{
    TlFlameGraph *graph = data;
    g_clear_pointer(&graph->profile, tl_profile_unref);
    g_clear_pointer(&graph->matches, g_free);
}

void tl_flame_graph_show(TlFlameGraph *graph, TlProfile *profile, const char *search)
{
    graph->zoomed = profile ? find_zoomed(graph, profile) : 0;
    if (profile)
        tl_profile_ref(profile);
    clear_graph(graph);
    graph->profile = profile;
    graph->matched = graph->depth = 0;
    if (profile) {
        graph->matches = tl_functions_matching(profile, search);
        measure(graph);
    }
    configure_scroll(graph);
}

TlFlameGraph *tl_flame_graph_new(TlSession *session, void (*changed)(gpointer owner),
                                 gpointer owner)
{
    TlFlameGraph *graph = g_malloc0(sizeof *graph);
    GtkWidget *area = tl_picture_area_new(session, "flame-graph", _("Flame graph"), draw, graph);
    GtkAdjustment *scroll = gtk_adjustment_new(0, 0, 0, 0, 0, 0);
    *graph = (TlFlameGraph){
        .widget =
            tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, "grid", area, tl_scrollbar_new(scroll), NULL),
        .area = area,
        .session = session,
        .scroll = scroll,
        .changed = changed,
        .owner = owner,
    };
    g_object_set(area, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);
    g_signal_connect_swapped(area, "resize", G_CALLBACK(configure_scroll), graph);
    g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_tooltip), graph);
    g_signal_connect_swapped(scroll, "value-changed", G_CALLBACK(gtk_widget_queue_draw), area);
    tl_widget_listen(area, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press), graph);
    tl_widget_listen(area, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key),
                     graph);
    tl_widget_listen(area, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                     "scroll", G_CALLBACK(on_wheel), graph);
    tl_widget_own(graph->widget, session, graph, clear_graph);
    return graph;
}
