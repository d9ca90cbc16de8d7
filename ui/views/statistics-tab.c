/* Totals of the selected range by process, thread, CPU, system call or event type. */
#include "base/text.h"
#include "query/counted.h"
#include "session/navigate.h"
#include "sync/latency.h"
#include "views/report-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlStatisticsTab, tl_statistics_tab, TL, STATISTICS_TAB, TlReportTab)

struct _TlStatisticsTab {
    TlReportTab parent_instance;
    TlJob find_longest;
};

G_DEFINE_FINAL_TYPE(TlStatisticsTab, tl_statistics_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("By Process"), .report = "statistics", .sort = "cpu_ns"},
    {.title = N_("By Thread"), .report = "threads", .sort = "cpu_ns"},
    {.title = N_("By CPU"), .report = "cpus"},
    {.title = N_("By System Call"), .report = "syscalls", .sort = "count"},
    {.title = N_("By Event Type"), .report = "event-types", .sort = "count"},
};

/* Without the scheduler's events, as in a profile, the busiest are those with most events. */
static void prepare(TlReportTab *tab)
{
    const TlTrace *trace = tl_view_get_trace(tab);
    const char *sort = choices[tl_tab_get_choice(TL_TAB(tab))].sort;
    if (!trace || g_strcmp0(sort, "cpu_ns") != 0)
        return;
    g_object_set(tl_table_tab_get_view(tab), "hides-empty-columns", TRUE, NULL);
    if (!tl_trace_has_states(trace))
        tl_table_tab_sort_by(TL_TABLE_TAB(tab), "events");
}

/* What the selected row counts. Both names are interned, and NULL if it is about neither. */
typedef struct {
    const char *syscall, *event;
    guint32 process;
} Counted;

static Counted counted_in_row(TlStatisticsTab *self)
{
    TlTableView *view = tl_table_tab_get_view(self);
    const TlTable *table = tl_table_view_get_table(view);
    int row = tl_table_view_cursor(view);
    if (row < 0)
        return (Counted){0};
    const char *const kinds[] = {"syscall", "event"};
    const char *names[2] = {NULL};
    /* The tree has a row's kind in a cell, and a flat table has a column for that kind. */
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (table->is_tree ? g_str_equal(tl_table_cell(table, (guint)row, "kind").text, kinds[i])
                           : tl_table_find_column(table, kinds[i]) >= 0)
            names[i] = tl_table_cell(table, (guint)row, table->is_tree ? "name" : kinds[i]).text;
    return (Counted){.syscall = tl_intern_string(names[0]),
                     .event = tl_intern_string(names[1]),
                     .process = tl_table_row(table, (guint)row)->process};
}

static void search_for(TlStatisticsTab *self, Counted counted)
{
    const TlTrace *trace = tl_view_get_trace(self);
    g_autofree char *filter = counted.syscall
                                  ? tl_filter_for_syscall(trace, counted.syscall, counted.process)
                                  : tl_filter_for_event_type(trace, counted.event, counted.process);
    tl_search_set_text(tl_view_get_session(self)->search, filter);
}

static void show_events(GtkWidget *widget, const char *action, GVariant *unused)
{
    search_for(TL_STATISTICS_TAB(widget), counted_in_row(TL_STATISTICS_TAB(widget)));
    gtk_widget_activate_action(widget, "win.report", "s", "events");
}

typedef struct {
    TlTrace *trace;
    TlQuery query;
    const char *syscall; /* or NULL for any */
    TlDelay longest;     /* its thread is TL_NOBODY if no call has both its ends */
} CallSearch;

static void keep_if_longest(const TlDelay *call, gpointer data)
{
    CallSearch *search = data;
    if ((!search->syscall || call->cause == search->syscall) &&
        tl_range_length(call->when) >= tl_range_length(search->longest.when))
        search->longest = *call;
}

static void find_longest(gpointer data, GCancellable *cancellable)
{
    CallSearch *search = data;
    tl_delays_visit(search->trace, &search->query, TL_DELAY_SYSCALL, keep_if_longest, search,
                    cancellable);
}

static void show_longest(gpointer owner, gpointer data)
{
    const TlDelay *call = &((CallSearch *)data)->longest;
    TlSession *session = tl_view_get_session(owner);
    if (call->thread)
        tl_navigate_to_moment(session, call->when, call->thread);
    else
        tl_document_tell(session->document, _("No such call both begins and ends in the trace."));
}

static void clear_search(gpointer data)
{
    CallSearch *search = data;
    tl_query_clear(&search->query);
    tl_trace_unref(search->trace);
}

static void go_to_longest(GtkWidget *widget, const char *action, GVariant *unused)
{
    static const TlJobClass class = {
        .work = find_longest, .done = show_longest, .clear = clear_search};
    TlStatisticsTab *self = TL_STATISTICS_TAB(widget);
    Counted counted = counted_in_row(self);
    CallSearch *search = g_new(CallSearch, 1);
    *search = (CallSearch){.trace = tl_trace_ref(tl_view_get_trace(self)),
                           .query = tl_selection_query(tl_view_get_session(self)->selection),
                           .syscall = counted.syscall};
    search->query.process = counted.process;
    tl_job_start(&self->find_longest, &class, self, search);
}

/* A system call shows its longest case among the others, which the search marks. */
static void on_activated(TlTableTab *tab, guint index)
{
    TlStatisticsTab *self = TL_STATISTICS_TAB(tab);
    Counted counted = counted_in_row(self);
    if (counted.syscall) {
        search_for(self, counted);
        go_to_longest(GTK_WIDGET(self), NULL, NULL);
    } else if (counted.event) {
        show_events(GTK_WIDGET(self), NULL, NULL);
    } else {
        TL_TABLE_TAB_CLASS(tl_statistics_tab_parent_class)->row_activated(tab, index);
    }
}

static void enable_actions(TlStatisticsTab *self)
{
    Counted counted = counted_in_row(self);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "statistics.events",
                                  counted.syscall || counted.event);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "statistics.longest",
                                  counted.process && !counted.event);
}

static void on_chosen(TlTableTab *tab, guint index)
{
    TL_TABLE_TAB_CLASS(tl_statistics_tab_parent_class)->row_chosen(tab, index);
    enable_actions(TL_STATISTICS_TAB(tab));
}

static void on_shown(TlReportTab *tab)
{
    enable_actions(TL_STATISTICS_TAB(tab));
}

static void on_outdated(TlReportTab *tab, const TlQuery *query)
{
    tl_job_cancel(&TL_STATISTICS_TAB(tab)->find_longest);
    enable_actions(TL_STATISTICS_TAB(tab));
}

static GMenu *menu_new(void)
{
    static const TlMenuItem items[] = {
        {.label = N_("List Its Events"), .action = "statistics.events"},
        {.label = N_("Go to Its Longest Call"), .action = "statistics.longest"},
    };
    return tl_menu_new(items, G_N_ELEMENTS(items));
}

static void dispose(GObject *object)
{
    tl_job_cancel(&TL_STATISTICS_TAB(object)->find_longest);
    G_OBJECT_CLASS(tl_statistics_tab_parent_class)->dispose(object);
}

static void tl_statistics_tab_class_init(TlStatisticsTabClass *class)
{
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "statistics";
    tab_class->title = N_("Statistics");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    TL_REPORT_TAB_CLASS(class)->prepare = prepare;
    TL_REPORT_TAB_CLASS(class)->outdated = on_outdated;
    TL_REPORT_TAB_CLASS(class)->shown = on_shown;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_TABLE_TAB_CLASS(class)->menu_new = menu_new;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "statistics.events", NULL,
                                    show_events);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "statistics.longest", NULL,
                                    go_to_longest);
}

static void tl_statistics_tab_init(TlStatisticsTab *self)
{
}
