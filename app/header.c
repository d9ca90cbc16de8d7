#include "header.h"

#include "opening.h"
#include "report/table.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session;
    GtkWidget *title, *progress, *cancel, *history, *tools;
} Header;

static const TlMenuItem open_items[] = {
    {N_("Open Folder…"), "win.open", "<Control>o"},
    {N_("Open File or Archive…"), "win.open-file", "<Control><Shift>o"},
    {0},
    {N_("Add a Trace’s Folder…"), "win.add-trace"},
    {N_("Add a Trace’s File…"), "win.add-trace-file"},
    {0},
    {N_("Load a .lttng File…"), "win.load-config"},
    {N_("Load Marks…"), "win.load-marks"},
    {N_("Choose a Sysroot…"), "win.sysroot"},
    {N_("Choose a kallsyms File…"), "win.kallsyms"},
    {0},
    {N_("Close Trace"), "win.close-trace"},
};

static const TlMenuItem analyse_items[] = {
    {N_("Busiest Processes"), "win.report::statistics"},
    {N_("Hottest Functions"), "win.report::functions"},
    {0},
    {N_("Contended Locks"), "win.report::locks"},
    {N_("Race Candidates"), "win.report::overlaps"},
    {N_("Deadlocks"), "win.report::deadlocks"},
    {0},
    {N_("Why Was It Waiting?"), "win.wait-chain", "y"},
    {N_("Longest Delays"), "win.report::latency"},
    {N_("Priority Inversions"), "win.report::inversions"},
    {0},
    {N_("Health of the Recording"), "win.report::health"},
};

static const TlMenuItem export_items[] = {
    {N_("Table as CSV…"), "win.export::csv", "<Control>e"},
    {N_("Table as TSV…"), "win.export::tsv"},
    {N_("Table as JSON…"), "win.export::json"},
    {N_("Table as HTML…"), "win.export::html"},
    {0},
    {N_("Timeline as PNG…"), "win.export::png", "<Control><Shift>e"},
    {N_("Timeline as SVG…"), "win.export::svg"},
    {N_("Timeline as PDF…"), "win.export::pdf"},
    {0},
    {N_("Flame Graph as SVG…"), "win.export::flame"},
    {N_("Folded Stacks…"), "win.export::folded"},
    {0},
    {N_("HTML Report…"), "win.export::report", "<Control>r"},
    {N_("Trace Event JSON for Perfetto…"), "win.export::trace-events"},
    {N_("Marks, Filters and View…"), "win.export::marks", "<Control>s"},
};

static const TlMenuItem main_items[] = {
    {N_("New Window"), "app.new-window", "<Control>n"},
    {0},
    {N_("Inspector"), "win.inspector", "F9"},
    {N_("Tables"), "win.tables", "<Control>F9"},
    {0},
    {N_("System Style"), "app.style::system"},
    {N_("Light Style"), "app.style::light"},
    {N_("Dark Style"), "app.style::dark"},
    {0},
    {N_("Time Offsets…"), "win.offsets"},
    {N_("Clear the Cache"), "win.clear-cache"},
    {0},
    {N_("Keyboard Shortcuts"), "win.shortcuts", "<Control>question"},
    {N_("About Threadline"), "app.about"},
};

static char *summary_of(const TlTrace *trace)
{
    g_autoptr(GString) count = g_string_new(NULL);
    tl_append_cell(count, TL_COLUMN_COUNT, (TlCell){.number = (gint64)trace->n_events});
    if (!trace->complete)
        return g_strdup_printf(_("Loading: %d%%, %s events so far"), (int)(trace->progress * 100),
                               count->str);
    return g_strdup_printf(ngettext("%s event in %s", "%s events in %s", (gulong)trace->n_events),
                           count->str, tl_duration_text(trace->end - trace->start).text);
}

static void on_changed(Header *header)
{
    const TlSession *session = header->session;
    const TlTrace *trace = tl_session_get_trace(session);
    g_autofree char *name = tl_document_get_paths(session->document)
                                ? tl_trace_title(tl_document_get_paths(session->document))
                                : g_strdup("Threadline");
    g_autofree char *summary = trace ? summary_of(trace) : g_strdup("");
    g_object_set(header->title, "title", name, "subtitle", summary, NULL);
    gtk_window_set_title(GTK_WINDOW(gtk_widget_get_root(header->title)), name);
    gboolean loading = trace && !trace->complete;
    gtk_widget_set_visible(header->progress, loading);
    gtk_widget_set_visible(header->cancel, loading);
    gtk_widget_set_visible(header->history, trace != NULL);
    gtk_widget_set_visible(header->tools, trace != NULL);
    if (loading)
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(header->progress), trace->progress);
}

static GtkWidget *history_new(void)
{
    return tl_box_new(
        GTK_ORIENTATION_HORIZONTAL, 0, NULL,
        tl_icon_button_new("go-previous-symbolic", _("Earlier View"), "win.back"),
        tl_icon_button_new("go-next-symbolic", _("Later View"), "win.forward"),
        tl_icon_button_new("zoom-out-symbolic", _("Zoom Out"), "win.zoom-out"),
        tl_icon_button_new("zoom-in-symbolic", _("Zoom In"), "win.zoom-in"),
        tl_icon_button_new("zoom-fit-best-symbolic", _("Show the Whole Trace"), "win.fit-all"),
        NULL);
}

static GtkWidget *tools_new(void)
{
    return tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL,
                      tl_text_menu_button_new(
                          _("Analyse"), tl_menu_new(analyse_items, G_N_ELEMENTS(analyse_items))),
                      tl_icon_button_new("edit-find-symbolic", _("Search"), "win.search"),
                      tl_menu_button_new("document-save-symbolic", _("Export"),
                                         tl_menu_new(export_items, G_N_ELEMENTS(export_items))),
                      NULL);
}

GtkWidget *tl_header_new(TlSession *session)
{
    Header *header = g_malloc0(sizeof *header);
    *header = (Header){
        session,
        adw_window_title_new("", ""),
        g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_END, "can-target", FALSE, NULL),
        g_object_new(GTK_TYPE_BUTTON, "label", _("Cancel"), "action-name", "win.close-trace", NULL),
        history_new(),
        tools_new(),
    };
    gtk_widget_add_css_class(header->progress, "osd");
    tl_widget_set_name(header->progress, _("Loading"));
    GtkWidget *open =
        tl_text_menu_button_new(_("Open"), tl_menu_new(open_items, G_N_ELEMENTS(open_items)));
    GtkWidget *menu = tl_menu_button_new("open-menu-symbolic", _("Main Menu"),
                                         tl_menu_new(main_items, G_N_ELEMENTS(main_items)));
    gtk_menu_button_set_primary(GTK_MENU_BUTTON(menu), TRUE);

    AdwHeaderBar *bar = g_object_new(ADW_TYPE_HEADER_BAR, "title-widget", header->title, NULL);
    adw_header_bar_pack_start(bar, open);
    adw_header_bar_pack_start(bar, header->history);
    adw_header_bar_pack_end(bar, menu);
    adw_header_bar_pack_end(bar, header->tools);
    adw_header_bar_pack_end(bar, header->cancel);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", bar, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), header->progress);
    tl_widget_own(overlay, session, header, NULL);
    tl_widget_follow(overlay, session->document, "notify::trace", G_CALLBACK(on_changed), header);
    return overlay;
}
