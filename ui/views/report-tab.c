#include "views/report-tab.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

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
    TlReportTab *tab = owner;
    Run *run = data;
    TlGrid *grid = tab->view->tab.grid;
    gboolean still_sorted = tl_grid_get_sort_column(grid) == run->sort_column &&
                            tl_grid_get_descending(grid) == run->descending;
    tl_table_view_show(tab->view, g_steal_pointer(&run->table),
                       still_sorted ? g_steal_pointer(&run->sorted) : NULL);
    if (run->error)
        tl_table_view_say_error(tab->view, run->error);
    tl_table_view_name_range(tab->view);
    tl_document_check_store(tab->view->session->document);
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

/* Returns the query of the run that it started, or NULL. */
static const TlQuery *start_run(TlReportTab *tab)
{
    static const TlJobClass class = {run_report, show_report, clear_run};
    const TlSession *session = tab->view->session;
    TlTab *base = &tab->view->tab;
    tl_job_cancel(&tab->job);
    gboolean complete = tl_document_is_complete(session->document);
    tab->stale = complete && !gtk_widget_get_mapped(base->widget);
    if (tab->stale)
        return NULL;
    TlQuery query = complete ? (!base->follows_selection ? tl_document_query(session->document)
                                                         : tl_selection_query(session->selection))
                             : (TlQuery){0};
    query.most_rows = tab->most_rows;
    const char *obstacle = !complete ? _("This table appears when the trace has loaded.")
                           : base->complete_query ? base->complete_query(base, &query)
                                                  : NULL;
    if (obstacle) {
        tl_query_clear(&query);
        tl_table_view_show(tab->view, NULL, NULL);
        tl_table_view_say(tab->view, obstacle);
        return NULL;
    }
    if (!tab->view->table)
        tl_table_view_say(tab->view, _("Working…"));
    Run *run = g_new(Run, 1);
    *run = (Run){base->report, tl_trace_ref(tl_session_get_trace(session)), query,
                 tl_grid_get_sort_column(base->grid), tl_grid_get_descending(base->grid)};
    tl_job_start(&tab->job, &class, tab, run);
    return &run->query;
}

void tl_report_tab_refresh(TlReportTab *tab)
{
    const TlQuery *query = start_run(tab);
    if (tab->outdated)
        tab->outdated(tab->view->owner, query);
}

static void on_map(TlReportTab *tab)
{
    if (tab->stale)
        tl_report_tab_refresh(tab);
}

static void on_choice(TlReportTab *tab)
{
    GtkWidget *chooser = tab->view->tab.chooser;
    const TlTrace *trace = tl_session_get_trace(tab->view->session);
    TlTabChoice choice =
        tab->choices[chooser ? gtk_drop_down_get_selected(GTK_DROP_DOWN(chooser)) : 0];
    /* Without the scheduler's events, as in a profile, the busiest are those with most events. */
    gboolean timeless =
        trace && !tl_trace_has_states(trace) && g_strcmp0(choice.sort, "cpu_ns") == 0;
    if (timeless)
        choice.sort = "events";
    tab->view->hides_empty_columns = timeless;
    tl_table_view_choose(tab->view, &choice);
    tl_report_tab_refresh(tab);
}

static void clear_tab(gpointer data)
{
    tl_job_cancel(&((TlReportTab *)data)->job);
}

TlReportTab *tl_report_tab_create(TlSession *session, const TlTabKind *kind)
{
    TlReportTab *tab = g_malloc0(sizeof *tab);
    *tab = (TlReportTab){tl_table_view_new(session, kind->id, _(kind->title)),
                         .choices = kind->choices};
    tl_table_view_add_choices(tab->view, kind, G_CALLBACK(on_choice), tab);
    g_signal_connect_data(tab->view->tab.widget, "map", G_CALLBACK(on_map), tab, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_widget_own(tab->view->tab.widget, session, tab, clear_tab);
    tl_widget_follow(tab->view->tab.widget, session->document, "notify::trace",
                     G_CALLBACK(on_choice), tab);
    tl_widget_follow(tab->view->tab.widget, session->document, "scope-changed",
                     G_CALLBACK(tl_report_tab_refresh), tab);
    tl_widget_follow(tab->view->tab.widget, session->analyses, "retry",
                     G_CALLBACK(tl_report_tab_refresh), tab);
    if (kind->follows_selection)
        tl_widget_follow(tab->view->tab.widget, session->selection, "notify::range",
                         G_CALLBACK(tl_report_tab_refresh), tab);
    on_choice(tab);
    return tab;
}

TlTab *tl_report_tab_new(TlSession *session, const TlTabKind *kind)
{
    return &tl_report_tab_create(session, kind)->view->tab;
}
