#include "views/inspector.h"

#include "paint/blocked-stacks.h"
#include "paint/call-rows.h"
#include "paint/span-rows.h"
#include "views/event-menu.h"
#include "views/facts.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlInspector {
    TlView parent_instance;
    GtkWidget *scroller, *event_button;
    GArray *facts;  /* those shown */
    gboolean stale; /* the selection changed while the job ran */
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlInspector, tl_inspector, TL_TYPE_VIEW)

typedef struct {
    TlTrace *trace;
    TlFocus focus;
    TlRange selection;
    TlFacts facts;
    TlOverlays *overlays;
} Inquiry;

static void gather(gpointer data, GCancellable *cancellable)
{
    Inquiry *inquiry = data;
    TlFacts *facts = &inquiry->facts;
    TlTimelineRow row = tl_focus_row(inquiry->focus);
    if (row.class && row.class->describe)
        row.class->describe(&(TlRowPoint){.trace = inquiry->trace,
                                          .overlays = inquiry->overlays,
                                          .row = &row,
                                          .time = inquiry->focus.time},
                            facts);
    if (tl_range_length(inquiry->selection) > 0)
        tl_facts_add_range(facts, inquiry->selection, cancellable);
    if (inquiry->focus.event != TL_NO_EVENT)
        tl_facts_add_event(facts, inquiry->focus.event);
    if (!row.class)
        tl_facts_add_enclosing_spans(facts, inquiry->overlays, inquiry->focus);
    const TlCalls *calls = tl_overlays_get_chart(inquiry->overlays);
    if (calls)
        tl_facts_add_stack(facts, calls, inquiry->focus);
    tl_facts_add_state(facts, inquiry->focus);
    tl_facts_add_evidence(facts, inquiry->focus, cancellable);
    tl_facts_add_blocked_stack(facts, inquiry->overlays, inquiry->focus);
    if (inquiry->focus.thread >= TL_FIRST_TASK)
        tl_facts_add_thread(facts, inquiry->focus.thread);
    if (facts->list->len == 0)
        tl_facts_add_trace(facts, cancellable);
}

static gboolean follow_link(TlInspector *self, const char *uri)
{
    TlFocus link = TL_AT(self->facts, TlFact, g_ascii_strtoull(uri, NULL, 10))->link;
    if (link.event != TL_NO_EVENT) {
        gtk_widget_activate_action(self->scroller, "win.report", "s", "events");
        tl_seeker_go_to_event(tl_view_get_session(self)->seeker, link.event);
    } else {
        if (link.time == TL_UNKNOWN)
            link.time = tl_selection_get_focus(tl_view_get_session(self)->selection).time;
        tl_selection_set_focus(tl_view_get_session(self)->selection, link);
    }
    return TRUE;
}

static GtkWidget *value_label_new(TlInspector *self, guint index)
{
    const TlFact *fact = TL_AT(self->facts, TlFact, index);
    GtkWidget *label = tl_paragraph_new(fact->value, fact->name ? "numeric" : "heading");
    gtk_widget_set_hexpand(label, TRUE);
    if (tl_fact_is_link(fact)) {
        g_autofree char *markup =
            g_markup_printf_escaped("<a href=\"%u\">%s</a>", index, fact->value);
        gtk_label_set_markup(GTK_LABEL(label), markup);
        /* An event's name reads better shortened than broken. */
        if (!strchr(fact->value, ' '))
            g_object_set(label, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "tooltip-text",
                         fact->value, NULL);
        g_signal_connect_swapped(label, "activate-link", G_CALLBACK(follow_link), self);
    } else if (fact->name) {
        gtk_label_set_selectable(GTK_LABEL(label), TRUE);
        gtk_widget_set_focusable(label, FALSE);
    }
    return label;
}

static void refresh(TlInspector *self);

static void show_facts(gpointer owner, gpointer data)
{
    TlInspector *self = owner;
    Inquiry *inquiry = data;
    g_clear_pointer(&self->facts, g_array_unref);
    self->facts = g_array_ref(inquiry->facts.list);
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 3, NULL);
    int row = 0;
    TL_FOREACH (TlFact, fact, self->facts) {
        gboolean has_name = fact->name && *fact->name;
        if (has_name) {
            GtkWidget *name = tl_label_new(fact->name, "dim-label");
            g_object_set(name, "yalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                         (int)MIN(g_utf8_strlen(fact->name, -1), 11), "max-width-chars", 11, NULL);
            gtk_grid_attach(grid, name, 0, row, 1, 1);
        }
        gtk_grid_attach(grid, value_label_new(self, (guint)row), has_name ? 1 : 0, row,
                        has_name ? 1 : 2, 1);
        row++;
    }
    if (!inquiry->focus.thread && inquiry->focus.lane < 0 && !tl_range_length(inquiry->selection))
        gtk_grid_attach(grid,
                        tl_paragraph_new(_("Click a bar to inspect it, or drag to select a range. "
                                           "W and S zoom, A and D pan; Ctrl+? lists all keys."),
                                         "hint"),
                        0, row, 2, 1);
    gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->scroller), GTK_WIDGET(grid));
    gtk_widget_set_visible(self->event_button, inquiry->focus.event != TL_NO_EVENT);
    if (self->stale)
        refresh(self);
}

static void clear_inquiry(gpointer data)
{
    Inquiry *inquiry = data;
    tl_facts_clear(&inquiry->facts);
    tl_overlays_unref(inquiry->overlays);
    tl_trace_unref(inquiry->trace);
}

static void refresh(TlInspector *self)
{
    static const TlJobClass class = {.work = gather, .done = show_facts, .clear = clear_inquiry};
    const TlSession *session = tl_view_get_session(self);
    self->stale = tl_job_is_running(&self->job);
    if (self->stale || !tl_session_get_trace(session) || !gtk_widget_get_mapped(self->scroller))
        return;
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){
        .trace = tl_trace_ref(tl_view_get_trace(self)),
        .focus = tl_selection_get_focus(session->selection),
        .selection = tl_selection_get_range(session->selection),
        .facts = tl_facts_new(tl_view_get_trace(self), tl_look_get_clock(session->look)),
        .overlays = tl_overlays_ref(tl_overlay_builder_get_shown(session->overlays)),
    };
    inquiry->facts.symbols = tl_document_get_scope(session->document)->symbols;
    tl_job_start(&self->job, &class, self, inquiry);
}

static void on_changed(TlInspector *self)
{
    if (!tl_view_get_trace(self)) {
        tl_job_cancel(&self->job);
        gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->scroller), NULL);
        gtk_widget_set_visible(self->event_button, FALSE);
    }
    refresh(self);
}

/* On first use, since menus are dear to build. */
static void make_event_menu(GtkMenuButton *button, gpointer menu)
{
    if (!gtk_menu_button_get_menu_model(button))
        gtk_menu_button_set_menu_model(button, menu);
}

static void constructed(GObject *object)
{
    TlInspector *self = TL_INSPECTOR(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_inspector_parent_class)->constructed(object);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->event_button), make_event_menu,
                                          tl_event_menu_new(session), g_object_unref);
    tl_view_when_shown(self, G_CALLBACK(refresh));
    tl_view_follow(self, session->document, "notify::trace", G_CALLBACK(on_changed));
    tl_view_follow(self, session->document, "symbols-changed", G_CALLBACK(on_changed));
    tl_view_follow(self, session->selection, "notify::range", G_CALLBACK(on_changed));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(on_changed));
    tl_view_follow(self, session->overlays, "notify::shown", G_CALLBACK(on_changed));
    tl_view_follow(self, session->look, "notify", G_CALLBACK(on_changed));
}

static void dispose(GObject *object)
{
    TlInspector *self = TL_INSPECTOR(object);
    tl_job_cancel(&self->job);
    g_clear_pointer(&self->facts, g_array_unref);
    G_OBJECT_CLASS(tl_inspector_parent_class)->dispose(object);
}

static void tl_inspector_class_init(TlInspectorClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("inspector"));
    gtk_widget_class_bind_template_child(widget_class, TlInspector, scroller);
    gtk_widget_class_bind_template_child(widget_class, TlInspector, event_button);
}

static void tl_inspector_init(TlInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tl_inspector_new(TlSession *session)
{
    return g_object_new(TL_TYPE_INSPECTOR, "session", session, NULL);
}
