/* Runs a report on a worker whenever its range changes, and shows the result. */
#include "views/table-view.h"

#include "session/load.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    TlTableView *view;
    const TlTabChoice *choices;
    GtkWidget *range_label;
    gboolean stale;
    TlJob job;
} ReportTab;

typedef struct {
    const TlReport *report;
    TlTrace *trace;
    TlQuery query;
    int sort_column;
    gboolean descending;
    TlTable *table;
    GArray *sorted;
    GError *error;
} Run;

static void run_report(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    if (!g_cancellable_is_cancelled(cancellable))
        run->table = tl_report_run(run->report, run->trace, &run->query, cancellable, &run->error);
    if (run->table)
        run->sorted = tl_table_view_sort(run->table, run->sort_column, run->descending);
}

static void show_report(gpointer owner, gpointer data)
{
    ReportTab *tab = owner;
    Run *run = data;
    const TlGrid *grid = tab->view->tab.grid;
    gboolean still_sorted =
        grid->sort_column == run->sort_column && grid->descending == run->descending;
    tl_table_view_show(tab->view, g_steal_pointer(&run->table),
                       still_sorted ? g_steal_pointer(&run->sorted) : NULL);
    if (run->error) {
        g_autofree char *message = g_utf8_make_valid(run->error->message, -1);
        tl_table_view_say(tab->view, message);
    }
    gint64 length = tl_range_length(run->query.range);
    g_autofree char *range = length < tl_range_length(tl_trace_everything(run->trace))
                                 ? g_strdup_printf(_("Selected %s"), tl_duration_text(length).text)
                                 : g_strdup(_("Whole trace"));
    gtk_label_set_text(GTK_LABEL(tab->range_label), tab->view->tab.follows_selection ? range : "");
    tl_session_check_store(tab->view->session);
}

static void clear_run(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->table, tl_table_free);
    g_clear_pointer(&run->sorted, g_array_unref);
    g_clear_error(&run->error);
    tl_query_clear(&run->query);
    tl_trace_unref(run->trace);
}

static void refresh(ReportTab *tab)
{
    static const TlJobClass class = {run_report, show_report, clear_run};
    const TlSession *session = tab->view->session;
    const TlTab *base = &tab->view->tab;
    if (!tl_session_is_complete(session)) {
        tl_job_cancel(&tab->job);
        tl_table_view_show(tab->view, NULL, NULL);
        tl_table_view_say(tab->view, _("This table appears when the trace has loaded."));
        return;
    }
    tab->stale = !gtk_widget_get_mapped(base->widget);
    if (tab->stale)
        return;
    Run *run = g_new(Run, 1);
    *run = (Run){base->report, tl_trace_ref(session->trace),
                 tl_session_query(session, !base->follows_selection), base->grid->sort_column,
                 base->grid->descending};
    tl_job_start(&tab->job, &class, tab, run);
}

static void on_map(ReportTab *tab)
{
    if (tab->stale)
        refresh(tab);
}

static void on_changed(gpointer data, TlChanges changes)
{
    refresh(data);
}

static void choose_report(ReportTab *tab, guint index)
{
    const TlTabChoice *choice = &tab->choices[index];
    TlGrid *grid = tab->view->tab.grid;
    tl_table_view_show(tab->view, NULL, NULL);
    tab->view->tab.report = choice->report;
    grid->sort_column = -1;
    grid->descending = TRUE;
    for (guint column = 0; column < choice->report->n_columns; column++)
        if (g_strcmp0(choice->report->columns[column].name, choice->sort) == 0)
            grid->sort_column = (int)column;
    refresh(tab);
}

static void on_choice(ReportTab *tab, GParamSpec *property, GtkDropDown *chooser)
{
    if (gtk_drop_down_get_selected(chooser) != GTK_INVALID_LIST_POSITION)
        choose_report(tab, gtk_drop_down_get_selected(chooser));
}

static void clear_tab(gpointer data)
{
    tl_job_cancel(&((ReportTab *)data)->job);
}

TlTab *tl_report_tab_new(TlSession *session, const TlTabKind *kind)
{
    ReportTab *tab = tl_session_new_part(session, sizeof *tab, clear_tab);
    *tab = (ReportTab){tl_table_view_new(session, kind->id, _(kind->title)), kind->choices,
                       tl_label_new(NULL, "dim-label")};
    TlTab *base = &tab->view->tab;
    base->follows_selection = kind->follows_selection;
    gtk_box_append(GTK_BOX(base->tools), tab->range_label);
    if (kind->choices[1].report) {
        GtkStringList *titles = gtk_string_list_new(NULL);
        for (const TlTabChoice *choice = kind->choices; choice->report; choice++)
            gtk_string_list_append(titles, _(choice->title));
        GtkWidget *chooser = base->chooser = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
        tl_widget_explain(chooser, _("Choose the table"));
        g_signal_connect_swapped(chooser, "notify::selected", G_CALLBACK(on_choice), tab);
        gtk_box_append(GTK_BOX(base->tools), chooser);
    }
    g_signal_connect_data(base->widget, "map", G_CALLBACK(on_map), tab, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_session_watch(session,
                     TL_CHANGED_TRACE | TL_CHANGED_SCOPE |
                         (kind->follows_selection ? TL_CHANGED_SELECTION : 0),
                     on_changed, tab);
    choose_report(tab, 0);
    return base;
}
