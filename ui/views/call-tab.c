/* Keeps the profile of the selection, and shows it as a list, a tree or a flame graph. */
#include "views/table-view.h"

#include "calls/tree.h"
#include "report/calls.h"
#include "session/navigate.h"
#include "views/call-bar.h"
#include "views/call-tables.h"
#include "views/flame-graph.h"
#include "views/neighbours.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

/* In the order of the tab's choices. */
typedef enum { FUNCTIONS, TOP_DOWN, BOTTOM_UP, FLAME_GRAPH } Form;

typedef struct {
    TlSession *session;
    const TlTabChoice *choices;
    TlTableView *view;
    TlCallBar *bar;
    TlNeighbours *neighbours;
    TlFlameGraph *graph;
    Form form;
    TlProfile *profile; /* the one shown, or NULL */
    GArray *totals;     /* of the function list's rows, or NULL */
    TlRow wanted;       /* a function to select in the next list, if it has a key */
    gboolean profile_stale, stale, searched;
    TlJob job;
} CallTab;

typedef struct {
    TlTrace *trace;
    TlQuery query;
    Form form;
    char *search;
    TlProfile *profile; /* built, unless it is given */
    TlTable *table;
    GArray *totals;
    GError *error;
} Run;

static void work(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    if (!run->profile)
        run->profile = tl_profile_for_query(run->trace, &run->query, cancellable, &run->error);
    if (!run->profile || run->form == FLAME_GRAPH || g_cancellable_is_cancelled(cancellable))
        return;
    const TlProfile *profile = run->profile;
    g_autoptr(TlProfile) inverted = run->form == BOTTOM_UP ? tl_profile_invert(profile) : NULL;
    run->table =
        run->form == FUNCTIONS
            ? tl_function_table_new(run->trace, profile, run->search, &run->totals)
            : tl_call_tree_table_new(run->trace, inverted ? inverted : profile, run->search);
}

/* Where the selected function's longest call is; FALSE if there is none. */
static gboolean find_longest(const CallTab *tab, TlRange *when, guint32 *thread)
{
    int index = tl_table_view_cursor(tab->view);
    const TlCallTotals *totals = tl_flame_graph_get_zoomed_totals(tab->graph);
    if (totals) {
        *when = totals->longest;
        *thread = totals->longest_thread;
    } else if (index >= 0) {
        *when = tl_table_row(tab->view->table, (guint)index)->when;
        *thread = tl_table_row(tab->view->table, (guint)index)->thread;
    }
    return (totals || index >= 0) && when->begin != TL_UNKNOWN;
}

static void go_to_longest(CallTab *tab)
{
    TlRange when = {0};
    guint32 thread = TL_NOBODY;
    if (!find_longest(tab, &when, &thread))
        return;
    tab->bar->frozen = TRUE;
    tl_navigate_to_moment(tab->session, when, thread);
    tab->bar->frozen = FALSE;
}

static void follow_cursor(gpointer owner)
{
    CallTab *tab = owner;
    const TlProfile *profile = tab->profile;
    int index = tab->totals ? tl_table_view_cursor(tab->view) : -1;
    gtk_widget_set_visible(tab->neighbours->widget, tab->totals && tab->totals->len > 0);
    tl_neighbours_show(tab->neighbours, profile,
                       index < 0 ? NULL : TL_AT(tab->totals, TlCallTotals, index));
    g_object_set(tab->bar->jump, "label",
                 profile && profile->event ? _("Go to a Sample") : _("Longest Call"), "sensitive",
                 find_longest(tab, &(TlRange){0}, &(guint32){0}), NULL);
}

static void explain_graph(CallTab *tab, gboolean searched)
{
    const TlProfile *profile = tab->profile;
    gint64 whole = tl_profile_node(profile, 0)->totals.inclusive.weight;
    g_autoptr(GString) text = g_string_new(profile->note->str);
    if (whole && searched)
        g_string_append_printf(text, _("Functions that match are in %.1f %% of the whole."),
                               100.0 * (double)tl_flame_graph_get_matched(tab->graph) /
                                   (double)whole);
    else if (whole)
        g_string_append(text,
                        _("Width is inclusive cost; user code is orange, and the kernel’s blue. "
                          "Click a frame to zoom in, or one above it to zoom out."));
    tl_table_view_say(tab->view, text->len ? text->str : tab->view->when_empty);
}

static void drop_profile(CallTab *tab)
{
    g_clear_pointer(&tab->profile, tl_profile_unref);
    g_clear_pointer(&tab->totals, g_array_unref);
}

static void show_nothing(CallTab *tab, const char *why)
{
    tl_job_cancel(&tab->job);
    drop_profile(tab);
    tl_table_view_show(tab->view, NULL, NULL);
    tl_flame_graph_show(tab->graph, NULL, NULL, NULL);
    tl_table_view_say(tab->view, why);
    follow_cursor(tab);
}

static void show_run(gpointer owner, gpointer data)
{
    CallTab *tab = owner;
    Run *run = data;
    TlTableView *view = tab->view;
    if (run->error) {
        show_nothing(tab, NULL);
        tl_table_view_say_error(view, run->error);
        return;
    }
    drop_profile(tab);
    tab->profile = g_steal_pointer(&run->profile);
    tab->profile_stale = FALSE;
    tab->totals = g_steal_pointer(&run->totals);
    gboolean searched = *run->search != '\0', fresh = !view->table || searched != tab->searched;
    tab->searched = searched;
    tl_table_view_show(view, g_steal_pointer(&run->table), NULL);
    if (fresh && run->form != FUNCTIONS)
        view->tab.fold_all(&view->tab, !searched);
    if (fresh && run->form == TOP_DOWN && !searched)
        tl_table_view_unfold_first(view);
    if (tab->totals && (tab->wanted.key || tl_table_view_cursor(view) < 0))
        tl_table_view_select(view, &tab->wanted);
    tab->wanted = (TlRow){0};
    tl_flame_graph_show(tab->graph, run->trace, run->form == FLAME_GRAPH ? tab->profile : NULL,
                        run->search);
    if (run->form == FLAME_GRAPH)
        explain_graph(tab, searched);
    tl_table_view_name_range(view);
    follow_cursor(tab);
    tl_document_check_store(tab->session->document);
}

static void clear_run(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->table, tl_table_free);
    g_clear_pointer(&run->totals, g_array_unref);
    g_clear_error(&run->error);
    g_free(run->search);
    g_clear_pointer(&run->profile, tl_profile_unref);
    tl_query_clear(&run->query);
    tl_trace_unref(run->trace);
}

static const char *complete_query(TlTab *base, TlQuery *query)
{
    CallTab *tab = ((TlTableView *)base)->owner;
    tl_arguments_set_flag(&query->arguments, &tl_parameter_inverted, tab->form == BOTTOM_UP);
    return tl_call_bar_complete_query(tab->bar, query);
}

static void refresh(CallTab *tab)
{
    static const TlJobClass class = {work, show_run, clear_run};
    TlSession *session = tab->session;
    if (!tl_document_is_complete(session->document)) {
        show_nothing(tab, _("This table appears when the trace has loaded."));
        return;
    }
    tl_job_cancel(&tab->job);
    tab->stale = !gtk_widget_get_mapped(tab->view->tab.widget);
    if (tab->stale)
        return;
    TlQuery query = tl_selection_query(session->selection);
    const char *obstacle = complete_query(&tab->view->tab, &query);
    if (obstacle) {
        tl_query_clear(&query);
        show_nothing(tab, obstacle);
        return;
    }
    Run *run = g_new(Run, 1);
    *run = (Run){tl_trace_ref(tl_session_get_trace(session)), query, tab->form,
                 g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(tab->bar->search)))),
                 tab->profile_stale || !tab->profile ? NULL : tl_profile_ref(tab->profile)};
    if (!tab->profile)
        tl_table_view_say(tab->view, _("Working…"));
    tl_job_start(&tab->job, &class, tab, run);
}

static void rebuild(gpointer owner)
{
    CallTab *tab = owner;
    tab->profile_stale = TRUE;
    refresh(tab);
}

static void on_trace_changed(CallTab *tab)
{
    if (tl_arguments_has(tl_document_get_options(tab->session->document)->arguments,
                         &tl_parameter_inverted))
        gtk_drop_down_set_selected(GTK_DROP_DOWN(tab->view->tab.chooser), BOTTOM_UP);
    rebuild(tab);
}

static void on_map(CallTab *tab)
{
    if (tab->stale)
        refresh(tab);
}

static void on_form(CallTab *tab)
{
    TlTab *base = &tab->view->tab;
    tab->form = gtk_drop_down_get_selected(GTK_DROP_DOWN(base->chooser));
    g_clear_pointer(&tab->totals, g_array_unref);
    tl_table_view_choose(tab->view, &tab->choices[tab->form]);
    base->focus = tab->form == FLAME_GRAPH ? GTK_WIDGET(tab->graph) : NULL;
    gtk_widget_set_visible(tab->view->body, tab->form != FLAME_GRAPH);
    gtk_widget_set_visible(GTK_WIDGET(tab->graph), tab->form == FLAME_GRAPH);
    gtk_widget_hide(tab->neighbours->widget);
    refresh(tab);
}

static void on_chosen(TlTableView *view, guint row)
{
    follow_cursor(view->owner);
}

static void on_activated(TlTableView *view, guint row)
{
    go_to_longest(view->owner);
}

static void on_neighbour(gpointer owner, const TlRow *row)
{
    CallTab *tab = owner;
    if (tab->searched) {
        tab->wanted = *row;
        gtk_editable_set_text(GTK_EDITABLE(tab->bar->search), "");
    } else {
        tl_table_view_select(tab->view, row);
        follow_cursor(tab);
    }
}

static void leave_search(CallTab *tab)
{
    tl_tab_grab_focus(&tab->view->tab);
}

static void stop_search(CallTab *tab)
{
    gtk_editable_set_text(GTK_EDITABLE(tab->bar->search), "");
    leave_search(tab);
}

static gboolean on_key(CallTab *tab, guint key, guint code, GdkModifierType modifiers)
{
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    if (key == GDK_KEY_l)
        go_to_longest(tab);
    else if (key == GDK_KEY_slash)
        gtk_widget_grab_focus(tab->bar->search);
    return key == GDK_KEY_l || key == GDK_KEY_slash;
}

static void clear_tab(gpointer data)
{
    tl_job_cancel(&((CallTab *)data)->job);
    drop_profile(data);
}

TlTab *tl_call_tab_new(TlSession *session, const TlTabKind *kind)
{
    CallTab *tab = g_malloc0(sizeof *tab);
    TlTableView *view = tl_table_view_new(session, kind->id, _(kind->title));
    *tab = (CallTab){session,
                     kind->choices,
                     view,
                     tl_call_bar_new(session, rebuild, tab),
                     tl_neighbours_new(session, on_neighbour, tab),
                     g_object_new(TL_TYPE_FLAME_GRAPH, NULL)};
    g_signal_connect_swapped(tab->graph, "notify::zoomed", G_CALLBACK(follow_cursor), tab);
    view->owner = tab;
    view->chosen = on_chosen;
    view->activated = on_activated;
    view->hides_empty_columns = TRUE;
    view->when_empty = _("No calls here.");
    view->tab.complete_query = complete_query;
    tl_table_view_add_choices(view, kind, G_CALLBACK(on_form), tab);

    GtkWidget *widget = view->tab.widget;
    gtk_box_prepend(GTK_BOX(widget), GTK_WIDGET(tab->graph));
    gtk_box_prepend(GTK_BOX(widget), tab->bar->widget);
    gtk_paned_set_end_child(GTK_PANED(view->paned), tab->neighbours->widget);
    g_signal_connect_swapped(tab->bar->search, "search-changed", G_CALLBACK(refresh), tab);
    g_signal_connect_swapped(tab->bar->search, "activate", G_CALLBACK(leave_search), tab);
    g_signal_connect_swapped(tab->bar->search, "stop-search", G_CALLBACK(stop_search), tab);
    g_signal_connect_swapped(tab->bar->jump, "clicked", G_CALLBACK(go_to_longest), tab);
    g_signal_connect_data(widget, "map", G_CALLBACK(on_map), tab, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_widget_listen(widget, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key),
                     tab);
    tl_widget_own(widget, session, tab, clear_tab);
    tl_widget_follow(widget, session->document, "notify::trace", G_CALLBACK(on_trace_changed), tab);
    tl_widget_follow(widget, session->document, "scope-changed", G_CALLBACK(rebuild), tab);
    tl_widget_follow(widget, session->selection, "notify::range", G_CALLBACK(rebuild), tab);
    tl_widget_follow(widget, session->analyses, "retry", G_CALLBACK(rebuild), tab);
    on_form(tab);
    return &view->tab;
}
