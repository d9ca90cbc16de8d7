#include "views/report-tab.h"

#include <glib/gi18n.h>

typedef struct {
    gboolean stale;    /* the report is to run when the tab is next shown */
    gboolean has_goal; /* @goal is the row to go to in the next table */
    TlRow goal;
    TlJob job;
} TlReportTabPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlReportTab, tl_report_tab, TL_TYPE_TABLE_TAB)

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

static void reach_goal(TlReportTab *self)
{
    TlReportTabPrivate *priv = tl_report_tab_get_instance_private(self);
    TlTableView *view = tl_table_tab_get_view(self);
    gboolean has_goal = priv->has_goal;
    priv->has_goal = FALSE;
    if (!has_goal || !tl_table_view_get_table(view))
        return;
    tl_table_view_select(view, &priv->goal);
    if (tl_table_view_cursor(view) >= 0)
        TL_TABLE_TAB_GET_CLASS(self)->row_activated(TL_TABLE_TAB(self),
                                                    (guint)tl_table_view_cursor(view));
}

static void show_report(gpointer owner, gpointer data)
{
    Run *run = data;
    TlTableView *view = tl_table_tab_get_view(owner);
    TlGrid *grid = tl_table_view_get_grid(view);
    gboolean still_sorted = tl_grid_get_sort_column(grid) == run->sort_column &&
                            tl_grid_get_descending(grid) == run->descending;
    tl_table_view_show(view, g_steal_pointer(&run->table),
                       still_sorted ? g_steal_pointer(&run->sorted) : NULL);
    if (run->error)
        tl_table_view_say_error(view, run->error);
    tl_tab_show_range(owner);
    if (TL_REPORT_TAB_GET_CLASS(owner)->shown)
        TL_REPORT_TAB_GET_CLASS(owner)->shown(owner);
    reach_goal(owner);
    tl_document_check_store(tl_view_get_session(owner)->document);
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

static void explain_absence(TlReportTab *self, const char *reason)
{
    tl_table_view_show(tl_table_tab_get_view(self), NULL, NULL);
    tl_table_view_say(tl_table_tab_get_view(self), reason);
}

/* Returns the query of the run that it started, or NULL. */
static const TlQuery *start_run(TlReportTab *self)
{
    static const TlJobClass class = {.work = run_report, .done = show_report, .clear = clear_run};
    TlReportTabPrivate *priv = tl_report_tab_get_instance_private(self);
    const TlSession *session = tl_view_get_session(self);
    TlTab *tab = TL_TAB(self);
    tl_job_cancel(&priv->job);
    gboolean has_trace = tl_document_can_analyse(session->document);
    priv->stale = has_trace && !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (!has_trace)
        explain_absence(self, _("This table appears when the trace has loaded."));
    if (!has_trace || priv->stale)
        return NULL;

    TlQuery query = tl_tab_follows_selection(tab) ? tl_selection_query(session->selection)
                                                  : tl_document_query(session->document);
    query.most_rows = TL_REPORT_TAB_GET_CLASS(self)->most_rows;
    const char *obstacle = tl_tab_complete_query(tab, &query);
    if (obstacle) {
        tl_query_clear(&query);
        explain_absence(self, obstacle);
        return NULL;
    }
    if (!tl_table_view_get_table(tl_table_tab_get_view(self)))
        tl_table_view_say(tl_table_tab_get_view(self), _("Working…"));
    g_object_set(tl_table_tab_get_view(self), "covers-selection",
                 tl_tab_follows_selection(tab) &&
                     tl_range_length(tl_selection_get_range(session->selection)) > 0,
                 NULL);
    Run *run = g_new(Run, 1);
    *run = (Run){
        .report = tl_tab_get_report(tab),
        .trace = tl_trace_ref(tl_view_get_trace(self)),
        .query = query,
        .sort_column = tl_grid_get_sort_column(tl_tab_get_grid(tab)),
        .descending = tl_grid_get_descending(tl_tab_get_grid(tab)),
    };
    tl_job_start(&priv->job, &class, self, run);
    return &run->query;
}

void tl_report_tab_refresh(TlReportTab *self)
{
    const TlReportTabClass *class = TL_REPORT_TAB_GET_CLASS(self);
    const TlQuery *query = start_run(self);
    if (class->outdated)
        class->outdated(self, query);
}

static void go_to_row(TlTab *tab, const TlRow *row)
{
    TlReportTabPrivate *priv = tl_report_tab_get_instance_private(TL_REPORT_TAB(tab));
    priv->has_goal = TRUE;
    priv->goal = *row;
    tl_report_tab_refresh(TL_REPORT_TAB(tab));
}

static void on_shown(TlReportTab *self)
{
    const TlReportTabPrivate *priv = tl_report_tab_get_instance_private(self);
    if (priv->stale)
        tl_report_tab_refresh(self);
}

static void start_afresh(TlReportTab *self)
{
    const TlReportTabClass *class = TL_REPORT_TAB_GET_CLASS(self);
    const TlReport *report = tl_tab_get_report(TL_TAB(self));
    TlReportTabPrivate *priv = tl_report_tab_get_instance_private(self);
    priv->has_goal = FALSE;
    tl_table_tab_reset(TL_TABLE_TAB(self));
    g_object_set(tl_table_tab_get_view(self), "hides-empty-columns", report->hides_empty_columns,
                 "when-empty", report->when_empty ? _(report->when_empty) : NULL, NULL);
    if (class->prepare)
        class->prepare(self);
    tl_report_tab_refresh(self);
}

static void on_grown(TlReportTab *self)
{
    const TlReportTabClass *class = TL_REPORT_TAB_GET_CLASS(self);
    if (class->grown)
        class->grown(self);
    tl_report_tab_refresh(self);
}

static void constructed(GObject *object)
{
    TlReportTab *self = TL_REPORT_TAB(object);
    const TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_report_tab_parent_class)->constructed(object);
    tl_view_when_shown(self, G_CALLBACK(on_shown));
    g_signal_connect(self, "notify::choice", G_CALLBACK(start_afresh), NULL);
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(start_afresh));
    tl_view_follow(self, session->document, "scope-changed", G_CALLBACK(tl_report_tab_refresh));
    tl_view_follow(self, session->document, "grown", G_CALLBACK(on_grown));
    tl_view_follow(self, session->analyses, "retry", G_CALLBACK(tl_report_tab_refresh));
    if (tl_tab_follows_selection(TL_TAB(self)))
        tl_view_follow(self, session->selection, "notify::range",
                       G_CALLBACK(tl_report_tab_refresh));
    start_afresh(self);
}

static void dispose(GObject *object)
{
    TlReportTabPrivate *priv = tl_report_tab_get_instance_private(TL_REPORT_TAB(object));
    tl_job_cancel(&priv->job);
    G_OBJECT_CLASS(tl_report_tab_parent_class)->dispose(object);
}

static void tl_report_tab_class_init(TlReportTabClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->dispose = dispose;
    TL_TAB_CLASS(class)->go_to_row = go_to_row;
}

static void tl_report_tab_init(TlReportTab *self)
{
}
