#include "views/inspector.h"

#include "paint/call-rows.h"
#include "views/facts.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session;
    GtkWidget *scroller;
    GArray *facts; /* those shown */
    gboolean stale;
    TlJob job;
} Inspector;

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
    if (tl_range_length(inquiry->selection) > 0)
        tl_facts_add_range(facts, inquiry->selection, cancellable);
    if (inquiry->focus.event != TL_NO_EVENT)
        tl_facts_add_event(facts, inquiry->focus.event);
    const TlCalls *calls = tl_overlays_get_chart(inquiry->overlays);
    if (calls)
        tl_facts_add_stack(facts, calls, inquiry->focus);
    tl_facts_add_state(facts, inquiry->focus);
    tl_facts_add_evidence(facts, inquiry->focus);
    if (inquiry->focus.thread >= TL_FIRST_TASK)
        tl_facts_add_thread(facts, inquiry->focus.thread);
    if (facts->list->len == 0)
        tl_facts_add_trace(facts);
}

static gboolean follow_link(Inspector *inspector, const char *uri)
{
    TlFocus link = TL_AT(inspector->facts, TlFact, g_ascii_strtoull(uri, NULL, 10))->link;
    if (link.event != TL_NO_EVENT) {
        gtk_widget_activate_action(inspector->scroller, "win.report", "s", "events");
        tl_seeker_go_to_event(inspector->session->seeker, link.event);
    } else {
        if (link.time == TL_UNKNOWN)
            link.time = tl_selection_get_focus(inspector->session->selection).time;
        tl_selection_set_focus(inspector->session->selection, link);
    }
    return TRUE;
}

static GtkWidget *value_label_new(Inspector *inspector, guint index)
{
    const TlFact *fact = TL_AT(inspector->facts, TlFact, index);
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
        g_signal_connect_swapped(label, "activate-link", G_CALLBACK(follow_link), inspector);
    } else if (fact->name) {
        gtk_label_set_selectable(GTK_LABEL(label), TRUE);
        gtk_widget_set_focusable(label, FALSE);
    }
    return label;
}

static void refresh(Inspector *inspector);

static void show_facts(gpointer owner, gpointer data)
{
    Inspector *inspector = owner;
    Inquiry *inquiry = data;
    g_clear_pointer(&inspector->facts, g_array_unref);
    inspector->facts = g_array_ref(inquiry->facts.list);
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 3, NULL);
    int row = 0;
    TL_FOREACH (TlFact, fact, inspector->facts) {
        if (fact->name) {
            GtkWidget *name = tl_label_new(fact->name, "dim-label");
            g_object_set(name, "yalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                         (int)MIN(g_utf8_strlen(fact->name, -1), 11), "max-width-chars", 11, NULL);
            gtk_grid_attach(grid, name, 0, row, 1, 1);
        }
        gtk_grid_attach(grid, value_label_new(inspector, (guint)row), fact->name ? 1 : 0, row,
                        fact->name ? 1 : 2, 1);
        row++;
    }
    if (!inquiry->focus.thread && inquiry->focus.lane < 0 && !tl_range_length(inquiry->selection))
        gtk_grid_attach(
            grid,
            tl_paragraph_new(
                _("Click a bar to inspect it, or drag to select a range. "
                  "W and S zoom, A and D pan; Ctrl+? lists all keys.\n\n"
                  "The Analyse menu finds hot functions, contended locks, races and deadlocks."),
                "hint"),
            0, row, 2, 1);
    gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(inspector->scroller), GTK_WIDGET(grid));
    if (inspector->stale)
        refresh(inspector);
}

static void clear_inquiry(gpointer data)
{
    Inquiry *inquiry = data;
    tl_facts_clear(&inquiry->facts);
    tl_overlays_unref(inquiry->overlays);
    tl_trace_unref(inquiry->trace);
}

static void refresh(Inspector *inspector)
{
    static const TlJobClass class = {gather, show_facts, clear_inquiry};
    const TlSession *session = inspector->session;
    inspector->stale = tl_job_is_running(&inspector->job);
    if (inspector->stale || !tl_session_get_trace(session) ||
        !gtk_widget_get_mapped(inspector->scroller))
        return;
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){
        tl_trace_ref(tl_session_get_trace(session)), tl_selection_get_focus(session->selection),
        tl_selection_get_range(session->selection),
        tl_facts_new(tl_session_get_trace(session), tl_look_get_clock(session->look)),
        tl_overlays_ref(tl_overlay_builder_get_shown(session->overlays))};
    tl_job_start(&inspector->job, &class, inspector, inquiry);
}

static void on_changed(Inspector *inspector)
{
    if (!tl_session_get_trace(inspector->session)) {
        tl_job_cancel(&inspector->job);
        gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(inspector->scroller), NULL);
    }
    refresh(inspector);
}

static void clear_inspector(gpointer data)
{
    Inspector *inspector = data;
    tl_job_cancel(&inspector->job);
    g_clear_pointer(&inspector->facts, g_array_unref);
}

GtkWidget *tl_inspector_new(TlSession *session)
{
    Inspector *inspector = g_malloc0(sizeof *inspector);
    inspector->session = session;
    inspector->scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                     "width-request", 240, "name", "inspector", NULL);
    tl_widget_set_name(inspector->scroller, _("Inspector"));
    g_signal_connect_data(inspector->scroller, "map", G_CALLBACK(refresh), inspector, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_widget_own(inspector->scroller, session, inspector, clear_inspector);
    tl_widget_follow(inspector->scroller, session->document, "notify::trace",
                     G_CALLBACK(on_changed), inspector);
    tl_widget_follow(inspector->scroller, session->selection, "notify::range",
                     G_CALLBACK(on_changed), inspector);
    tl_widget_follow(inspector->scroller, session->selection, "notify::focus",
                     G_CALLBACK(on_changed), inspector);
    tl_widget_follow(inspector->scroller, session->look, "notify", G_CALLBACK(on_changed),
                     inspector);
    return inspector->scroller;
}
