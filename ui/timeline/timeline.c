#include "timeline/timeline.h"

#include "timeline/strips.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

static void on_row_filter(TlTimeline *timeline, GtkEditable *entry)
{
    TlSession *session = timeline->session;
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    g_object_set(session->rows, "text", *text ? text : NULL, NULL);
}

static void focus_threads(TlTimeline *timeline)
{
    gtk_widget_grab_focus(timeline->threads->canvas->widget);
}

static void stop_row_filter(TlTimeline *timeline)
{
    gtk_editable_set_text(GTK_EDITABLE(timeline->row_filter), "");
    focus_threads(timeline);
}

static GtkWidget *row_tools_new(TlTimeline *timeline)
{
    static const TlMenuItem items[] = {
        {N_("Only Threads Active in View"), "win.active-only"},
        {N_("Flat List"), "win.flat"},
        {0},
        {N_("Sort by Birth"), "win.order(0)"},
        {N_("Sort by Name"), "win.order(1)"},
        {N_("Sort by CPU Time in View"), "win.order(2)"},
        {0},
        {N_("Fold Threads into Processes"), "win.fold-rows"},
        {N_("Unfold All"), "win.unfold-rows"},
        {0},
        {N_("Colour by CPU"), "win.color-by-cpu", "c"},
        {N_("Wake-up Arrows"), "win.arrows"},
        {N_("Flame Charts"), "win.charts"},
    };
    GtkWidget *entry =
        g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Name or id"), "hexpand", TRUE,
                     "name", "row-filter", "width-chars", 8, "max-width-chars", 8, NULL);
    tl_widget_explain(entry, _("Filter the rows by name or id"));
    g_signal_connect_swapped(entry, "search-changed", G_CALLBACK(on_row_filter), timeline);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(focus_threads), timeline);
    g_signal_connect_swapped(entry, "stop-search", G_CALLBACK(stop_row_filter), timeline);
    timeline->row_filter = entry;
    return tl_box_new(GTK_ORIENTATION_HORIZONTAL, 4, "tools", entry,
                      tl_menu_button_new("view-list-symbolic", _("Rows"),
                                         tl_menu_new(items, G_N_ELEMENTS(items))),
                      NULL);
}

static GtkWidget *ruler_tools_new(TlTimeline *timeline)
{
    static const TlMenuItem items[] = {
        {N_("Time from the Start"), "win.clock(0)"},
        {N_("Tracer’s Clock"), "win.clock(1)"},
        {N_("Time of Day"), "win.clock(2)"},
        {0},
        {N_("Go to Time…"), "win.go-to", "<Control>g"},
        {N_("Time Offsets…"), "win.offsets"},
    };
    timeline->clock_button =
        tl_menu_button_new(NULL, _("Clock"), tl_menu_new(items, G_N_ELEMENTS(items)));
    timeline->scope_button = g_object_new(GTK_TYPE_BUTTON, "label", _("Show All"), "action-name",
                                          "win.all-processes", NULL);
    gtk_widget_add_css_class(timeline->scope_button, "suggested-action");
    gtk_widget_set_tooltip_text(timeline->scope_button, _("Some processes or CPUs are hidden"));
    g_object_set(timeline->clock_button, "hexpand", TRUE, "halign", GTK_ALIGN_START, NULL);
    return tl_box_new(GTK_ORIENTATION_HORIZONTAL, 4, "tools", timeline->clock_button,
                      timeline->scope_button, NULL);
}

static GtkWidget *with_gutter(GtkWidget *strip, GtkWidget *tools)
{
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", strip, NULL);
    g_object_set(tools, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_CENTER, "width-request",
                 TL_GUTTER, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), tools);
    return overlay;
}

static void on_changed(TlTimeline *timeline)
{
    static const char *const clocks[] = {N_("From start"), N_("Tracer clock"), N_("Time of day")};

    const TlSession *session = timeline->session;

    gtk_menu_button_set_label(GTK_MENU_BUTTON(timeline->clock_button),
                              _(clocks[tl_look_get_clock(session->look)]));
    gtk_widget_set_visible(timeline->scope_button,
                           tl_row_settings_get_root(session->rows) ||
                               tl_document_get_scope(session->document)->pids ||
                               tl_document_get_scope(session->document)->tids ||
                               tl_document_get_scope(session->document)->cpus);
    /* Without threads, the room goes to the CPUs or streams. */
    if (tl_session_get_trace(session)) {
        gboolean threads = tl_session_get_trace(session)->threads->len > TL_FIRST_TASK;
        g_object_set(gtk_widget_get_parent(timeline->cpus->widget), "resize-start-child", !threads,
                     "resize-end-child", threads, NULL);
    }
}

TlTimeline *tl_timeline_new(TlSession *session)
{
    TlTimeline *timeline = g_malloc0(sizeof *timeline);
    timeline->session = session;
    timeline->cpus = tl_row_pane_new(session, TL_PANE_LANES);
    timeline->pinned = tl_row_pane_new(session, TL_PANE_PINNED);
    timeline->threads = tl_row_pane_new(session, TL_PANE_THREADS);
    GtkWidget *threads = tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, timeline->pinned->widget,
                                    timeline->threads->widget, NULL);
    /* The keys must not go nowhere when the last thread is unpinned. */
    g_signal_connect_object(timeline->pinned->widget, "hide", G_CALLBACK(gtk_widget_grab_focus),
                            timeline->threads->canvas->widget, G_CONNECT_SWAPPED);
    GtkWidget *panes =
        g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                     timeline->cpus->widget, "end-child", threads, "resize-start-child", FALSE,
                     "shrink-end-child", FALSE, "wide-handle", TRUE, "vexpand", TRUE, NULL);
    timeline->widget = tl_box_new(
        GTK_ORIENTATION_VERTICAL, 0, "timeline",
        with_gutter(tl_overview_strip_new(session), row_tools_new(timeline)),
        with_gutter(tl_ruler_strip_new(session), ruler_tools_new(timeline)), panes,
        gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), tl_legend_strip_new(session), NULL);
    tl_widget_own(timeline->widget, session, timeline, NULL);
    tl_widget_follow(timeline->widget, session->document, "notify::trace", G_CALLBACK(on_changed),
                     timeline);
    tl_widget_follow(timeline->widget, session->document, "scope-changed", G_CALLBACK(on_changed),
                     timeline);
    tl_widget_follow(timeline->widget, session->rows, "notify::root", G_CALLBACK(on_changed),
                     timeline);
    tl_widget_follow(timeline->widget, session->look, "notify", G_CALLBACK(on_changed), timeline);
    on_changed(timeline);
    return timeline;
}

TlPicture tl_timeline_picture(TlTimeline *timeline)
{
    TlPicture picture = {0};
    TlRowPane *panes[] = {timeline->cpus, timeline->pinned, timeline->threads};
    for (guint i = 0; i < G_N_ELEMENTS(panes); i++) {
        TlScene *scene =
            gtk_widget_get_visible(panes[i]->widget) ? tl_canvas_scene(panes[i]->canvas) : NULL;
        if (!scene)
            continue;
        /* Whole rows only. */
        int end = tl_rows_top(scene->rows, tl_scene_end_row(scene));
        scene->scroll = tl_rows_top(scene->rows, tl_scene_first_row(scene));
        scene->height = MAX(end - scene->scroll, 0);
        picture.panes[picture.n_panes++] = scene;
    }
    return picture;
}
