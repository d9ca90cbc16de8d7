#include "comparison-window.h"

#include "commands.h"
#include "compat.h"
#include "header.h"
#include "settings.h"
#include "title.h"
#include "views/change-tab.h"
#include "views/widgets.h"
#include "window-basics.h"

#include <glib/gi18n.h>

#define EARLIER_PART 0.3

struct _TlComparisonWindow {
    AdwApplicationWindow parent_instance;
    TlHeader *header;
    GtkPaned *paned;
    TlDocumentView *views[TL_SIDES], *commanded;
    GtkLabel *captions[TL_SIDES];
    TlRange first_selection; /* for the earlier side, once it has loaded; or empty */
};

G_DEFINE_FINAL_TYPE(TlComparisonWindow, tl_comparison_window, ADW_TYPE_APPLICATION_WINDOW)

TlTraceView *tl_comparison_window_get_view(TlComparisonWindow *self, guint side)
{
    return tl_document_view_get_trace_view(self->views[side]);
}

static TlSession *session_of(TlComparisonWindow *self, guint side)
{
    return tl_document_view_get_session(self->views[side]);
}

static void command(TlComparisonWindow *self, guint side)
{
    if (self->commanded == self->views[side])
        return;
    self->commanded = self->views[side];
    tl_commands_add(G_ACTION_MAP(self), tl_comparison_window_get_view(self, side));
    tl_comparison_commands_add(G_ACTION_MAP(self), tl_comparison_window_get_view(self, side));
    tl_header_set_session(self->header, session_of(self, side));
}

static void follow_focus(TlComparisonWindow *self)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    for (guint side = 0; focus && self->commanded && side < TL_SIDES; side++)
        if (gtk_widget_is_ancestor(focus, GTK_WIDGET(self->views[side])))
            command(self, side);
}

static void update_captions(TlComparisonWindow *self)
{
    for (guint side = 0; self->commanded && side < TL_SIDES; side++) {
        const TlSession *session = session_of(self, side);
        gint64 selected = tl_range_length(tl_selection_get_range(session->selection));
        g_autofree char *title = tl_trace_title(tl_document_get_paths(session->document));
        g_autofree char *range =
            selected > 0 ? g_strdup_printf(_("the selected %s"), tl_duration_text(selected).text)
                         : g_strdup(_("the whole trace; drag to compare a part"));
        g_autofree char *text = g_strdup_printf(
            side == TL_BEFORE ? _("Before: %s, %s") : _("After: %s, %s"), title, range);
        gtk_label_set_text(self->captions[side], text);
    }
}

static void select_first_range(TlComparisonWindow *self)
{
    if (tl_range_length(self->first_selection) > 0)
        tl_selection_set_range(session_of(self, TL_BEFORE)->selection, self->first_selection);
    self->first_selection = (TlRange){0};
}

static gboolean close_request(GtkWindow *window)
{
    for (guint side = 0; side < TL_SIDES; side++)
        tl_document_close(session_of(TL_COMPARISON_WINDOW(window), side)->document);
    return GTK_WINDOW_CLASS(tl_comparison_window_parent_class)->close_request(window);
}

static void dispose(GObject *object)
{
    TL_COMPARISON_WINDOW(object)->commanded = NULL;
    tl_window_drop_actions(GTK_APPLICATION_WINDOW(object));
    G_OBJECT_CLASS(tl_comparison_window_parent_class)->dispose(object);
}

static void tl_comparison_window_class_init(TlComparisonWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    g_type_ensure(TL_TYPE_HEADER);
    gtk_widget_class_set_template_from_resource(
        widget_class, "/org/threadline/Threadline/app/comparison-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, header);
    gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, paned);
    gtk_widget_class_bind_template_callback(widget_class, follow_focus);
}

static void tl_comparison_window_init(TlComparisonWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_window_add_basics(GTK_APPLICATION_WINDOW(self));
}

/* What it takes to read the same trace in the same way. */
static TlOptions reading_options(const TlOptions *given)
{
    return (TlOptions){.reader = g_strdup(given->reader),
                       .sysroot = g_strdup(given->sysroot),
                       .kallsyms = g_strdup(given->kallsyms),
                       .architecture = g_strdup(given->architecture),
                       .offsets = g_strdupv(given->offsets),
                       .synchronize = given->synchronize,
                       .no_cache = given->no_cache};
}

static GtkWidget *add_side(TlComparisonWindow *self, guint side, const TlSession *origin,
                           const char *const *paths)
{
    g_autoptr(TlSession) session = tl_session_new(origin->look);
    tl_settings_restore_choices(session);
    tl_view_saver_stop(session->view_saver);
    g_auto(TlOptions) options = reading_options(tl_document_get_options(origin->document));
    if (paths)
        g_clear_pointer(&options.offsets, g_strfreev);
    tl_document_open(session->document, paths ?: tl_document_get_paths(origin->document), &options);
    self->views[side] = tl_document_view_new(session);
    self->captions[side] = GTK_LABEL(tl_label_new("", "caption-heading"));
    g_object_set(self->captions[side], "margin-start", 8, "margin-top", 3, "margin-bottom", 3,
                 "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    TlTraceView *view = tl_comparison_window_get_view(self, side);
    gtk_widget_set_visible(tl_trace_view_get_side_pane(view), FALSE);
    gtk_widget_set_visible(GTK_WIDGET(tl_trace_view_get_tabs(view)), side == TL_AFTER);
    tl_timeline_make_compact(tl_trace_view_get_timeline(view), side == TL_AFTER);
    gtk_widget_set_vexpand(GTK_WIDGET(self->views[side]), TRUE);
    return tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, self->captions[side], self->views[side],
                      NULL);
}

/* Without @paths, both runs are the trace of @owner, and the earlier has its selection. */
static void open_comparison(gpointer owner, const char *const *paths, gboolean option,
                            gconstpointer data)
{
    TlTraceView *origin = owner;
    GtkWindow *parent = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(origin)));
    const TlSession *session = tl_trace_view_get_session(origin);
    if (!tl_document_is_complete(session->document))
        return;
    int height = gtk_widget_get_height(GTK_WIDGET(parent));
    TlComparisonWindow *self = g_object_new(
        TL_TYPE_COMPARISON_WINDOW, "application", gtk_window_get_application(parent),
        "default-width", gtk_widget_get_width(GTK_WIDGET(parent)), "default-height", height, NULL);
    gtk_paned_set_start_child(self->paned, add_side(self, TL_BEFORE, session, NULL));
    gtk_paned_set_end_child(self->paned, add_side(self, TL_AFTER, session, paths));
    gtk_paned_set_position(self->paned, (int)(height * EARLIER_PART));
    command(self, TL_AFTER);

    g_autoptr(TlRunPair) pair =
        tl_run_pair_new(session_of(self, TL_BEFORE), session_of(self, TL_AFTER));
    TlTabs *tabs = tl_trace_view_get_tabs(tl_comparison_window_get_view(self, TL_AFTER));
    TlTab *changes = tl_tabs_add(tabs, TL_TYPE_CHANGE_TAB);
    tl_change_tab_set_pair(TL_CHANGE_TAB(changes), pair);
    tl_tabs_put_first(tabs, changes);
    if (!paths) {
        self->first_selection = tl_selection_get_range(session->selection);
        g_object_set(pair, "alignment", TL_ALIGN_NOT, NULL);
    }
    g_signal_connect_object(pair, "changed", G_CALLBACK(update_captions), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session_of(self, TL_BEFORE)->document, "loaded",
                            G_CALLBACK(select_first_range), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    update_captions(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void on_compare(TlTraceView *view, GVariant *target)
{
    const char *with = g_variant_get_string(target, NULL);
    if (g_str_equal(with, "selection"))
        open_comparison(view, NULL, FALSE, NULL);
    else
        tl_ask_for_files(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))),
                         (TlFileQuestion){.what = g_str_equal(with, "folder") ? TL_CHOOSE_FOLDERS
                                                                              : TL_CHOOSE_FILES,
                                          .title = _("Choose the Later Run"),
                                          .chosen = open_comparison,
                                          .owner = view});
}

void tl_comparison_commands_add(GActionMap *actions, TlTraceView *view)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new("compare", G_VARIANT_TYPE_STRING);
    g_signal_connect_object(action, "activate", G_CALLBACK(on_compare), view, G_CONNECT_SWAPPED);
    g_object_bind_property(g_action_map_lookup_action(actions, "export"), "enabled", action,
                           "enabled", G_BINDING_SYNC_CREATE);
    g_action_map_add_action(actions, G_ACTION(action));
}
