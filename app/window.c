#include "window.h"

#include "calls/profile.h"
#include "commands.h"
#include "header.h"
#include "layout.h"
#include "messages.h"
#include "opening.h"
#include "pages.h"
#include "settings.h"
#include "toasts.h"
#include "views/inspector.h"
#include "views/widgets.h"

static GtkWidget *trace_page_new(TlWindow *window)
{
    TlSession *session = window->session;
    window->timeline = tl_timeline_new(session);
    window->tabs = tl_tabs_new(session);
    window->inspector = tl_inspector_new(session);
    window->search =
        tl_search_bar_new(session, tl_timeline_get_rows(window->timeline, TL_PANE_THREADS));
    return tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, window->search->widget,
                      tl_layout_panes_new(window), NULL);
}

/* Goes to the table that has most to say of a trace that has just loaded. */
static void choose_first_table(TlWindow *window)
{
    const TlTrace *trace = tl_session_get_trace(window->session);
    GtkNotebook *notebook = GTK_NOTEBOOK(window->tabs->widget);
    if (trace->threads->len <= TL_FIRST_TASK)
        tl_tabs_choose_report(window->tabs, "event-types");
    if (tl_critical_section_is_named(window->session->section))
        gtk_notebook_set_current_page(notebook,
                                      (int)tl_tabs_choose_report(window->tabs, "overlaps"));
    else if (!tl_trace_has_states(trace) && tl_has_calls(trace))
        gtk_notebook_set_current_page(notebook, (int)tl_tabs_index_of("calls"));
}

static void show_page(TlWindow *window)
{
    const TlSession *session = window->session;
    const char *page = tl_session_get_trace(session)              ? "trace"
                       : tl_document_get_error(session->document) ? "error"
                       : tl_document_get_paths(session->document) ? "loading"
                                                                  : "start";
    if (tl_document_is_complete(session->document)) {
        tl_settings_add_recent(tl_document_get_paths(session->document));
        choose_first_table(window);
    }
    GtkStack *pages = GTK_STACK(window->pages);
    if (g_strcmp0(page, gtk_stack_get_visible_child_name(pages)) == 0)
        return;
    tl_layout_note_dividers(window);
    gtk_stack_set_visible_child_name(pages, page);
    if (tl_session_get_trace(session))
        gtk_widget_grab_focus(tl_timeline_get_rows(window->timeline, TL_PANE_THREADS));
}

static GtkWidget *pages_new(TlWindow *window)
{
    GtkStack *pages = g_object_new(GTK_TYPE_STACK, "name", "pages", "hhomogeneous", FALSE,
                                   "vhomogeneous", FALSE, "vexpand", TRUE, NULL);
    gtk_stack_add_named(pages, tl_loading_page_new(window->session), "loading");
    gtk_stack_add_named(pages, tl_start_page_new(window->session), "start");
    gtk_stack_add_named(pages, tl_error_page_new(window->session), "error");
    gtk_stack_add_named(pages, trace_page_new(window), "trace");
    return window->pages = GTK_WIDGET(pages);
}

static gboolean on_close(TlWindow *window)
{
    tl_layout_save(window);
    /* This also stores the last view. The widget may outlive the main loop, so it cannot wait. */
    tl_document_close(window->session->document);
    return FALSE;
}

static void on_active_changed(TlWindow *window)
{
    if (gtk_window_is_active(window->widget))
        tl_marks_reload(window->session->marks);
}

static void free_window(gpointer data)
{
    g_object_unref(((TlWindow *)data)->session);
    g_free(data);
}

TlWindow *tl_window_new(GtkApplication *application, const char *const *paths, TlOptions *options)
{
    TlWindow *window = g_new0(TlWindow, 1);
    g_autoptr(TlLook) look = tl_look_new();
    TlSession *session = window->session = tl_session_new(look);
    /* First, so that the trace loads while the widgets are built. */
    if (paths)
        tl_document_open(session->document, paths, options);
    GtkWidget *widget = adw_application_window_new(application);
    window->widget = GTK_WINDOW(widget);
    g_object_set_data_full(G_OBJECT(widget), "window", window, free_window);
    if (!gdk_display_is_composited(gtk_widget_get_display(widget)))
        gtk_widget_add_css_class(widget, "opaque");

    window->toasts = tl_toasts_new(pages_new(window));
    adw_application_window_set_content(
        ADW_APPLICATION_WINDOW(widget),
        tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, tl_header_new(session),
                   tl_messages_new(session, window->toasts), window->toasts, NULL));
    tl_layout_restore(window);
    tl_commands_add(window);
    tl_accept_drops(window);
    g_signal_connect_swapped(widget, "close-request", G_CALLBACK(on_close), window);
    g_signal_connect_swapped(widget, "notify::is-active", G_CALLBACK(on_active_changed), window);
    g_object_bind_property(adw_style_manager_get_default(), "dark", look, "dark",
                           G_BINDING_SYNC_CREATE);
    tl_widget_follow(widget, session->document, "notify::trace", G_CALLBACK(show_page), window);
    g_object_notify(G_OBJECT(session->document), "trace");
    gtk_window_present(window->widget);
    return window;
}
