/* The reports on locks, waits and overlaps, and what each shows on the timeline. */
#include "views/report-tab.h"

#include "report/latency.h"
#include "report/list.h"
#include "report/overlaps.h"
#include "session/navigate.h"
#include "sync/latency.h"
#include "views/histogram.h"
#include "views/section-bar.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 10000 };

typedef struct {
    TlSession *session;
    TlReportTab *reports;
    TlHistogram *histogram;
    TlJob count;
    GtkWidget *section_bar, *kinds, *pin_button;
    guint32 subject;     /* of a wait: the thread last selected, except by its own rows */
    gboolean navigating; /* the selection is changing from here */
} LockTab;

static const TlReport *report_of(const LockTab *tab)
{
    return tab->reports->view->tab.report;
}

static gboolean leads_to(const LockTab *tab, guint leads)
{
    return (report_of(tab)->leads.to & leads) != 0;
}

static gboolean shows_section(const LockTab *tab)
{
    return tl_report_takes(report_of(tab), &tl_parameter_section_begin);
}

static TlDelayKind delay_kind(const LockTab *tab)
{
    return tl_arguments_choice(tl_document_get_options(tab->session->document)->arguments,
                               &tl_parameter_delay_kind);
}

static gboolean shows_chain(const LockTab *tab)
{
    return leads_to(tab, TL_LEADS_TO_WAIT_CHAIN);
}

/* The table is about one thread's wait. */
static gboolean shows_wait(const LockTab *tab)
{
    return report_of(tab)->needs_thread;
}

static gboolean shows_delays(const LockTab *tab)
{
    return tl_report_takes(report_of(tab), &tl_parameter_delay_kind);
}

static const char *complete_query(TlTab *base, TlQuery *query)
{
    LockTab *tab = ((TlTableView *)base)->owner;
    if (shows_wait(tab)) {
        query->thread = tab->subject;
        if (!tab->subject)
            return _("Select a thread, and the range in which it waited. Or click a wait on the "
                     "timeline and press Y.");
        query->range = tl_range_clip(
            query->range,
            tl_thread_life(tl_session_get_trace(tab->session),
                           tl_trace_thread(tl_session_get_trace(tab->session), tab->subject)));
        query->range.end = MAX(query->range.begin, query->range.end);
    }
    if (!shows_section(tab) || tl_critical_section_add_to_query(tab->session->section, query))
        return NULL;
    const char *error = tl_critical_section_get_error(tab->session->section);
    return error
               ? error
               : _("Name a critical section by the events that begin and end it, such as "
                   "msg == \"update begin\" and msg == \"update end\", and press Enter.\n"
                   "Two threads inside it at once, with no lock in common, are a race candidate.");
}

static const char *when_empty(const TlReport *report)
{
    return report->when_empty ? _(report->when_empty) : _("Nothing to list.");
}

typedef struct {
    TlTrace *trace;
    TlQuery query;
    TlTable *table;
} Count;

static void count_delays(gpointer data, GCancellable *cancellable)
{
    Count *count = data;
    count->table =
        tl_report_run(tl_report_named("histogram"), count->trace, &count->query, cancellable, NULL);
}

static void show_count(gpointer owner, gpointer data)
{
    tl_histogram_set_table(owner, g_steal_pointer(&((Count *)data)->table));
}

static void clear_count(gpointer data)
{
    Count *count = data;
    g_clear_pointer(&count->table, tl_table_free);
    tl_query_clear(&count->query);
    tl_trace_unref(count->trace);
}

static void refresh_histogram(LockTab *tab, gboolean wanted)
{
    static const TlJobClass class = {count_delays, show_count, clear_count};
    tl_job_cancel(&tab->count);
    if (!wanted) {
        tl_histogram_set_table(tab->histogram, NULL);
        return;
    }
    Count *count = g_new(Count, 1);
    *count = (Count){tl_trace_ref(tl_session_get_trace(tab->session)),
                     tl_selection_query(tab->session->selection)};
    tl_job_start(&tab->count, &class, tab->histogram, count);
}

static void clear_tab(gpointer data)
{
    tl_job_cancel(&((LockTab *)data)->count);
}

static void on_outdated(gpointer owner, const TlQuery *query)
{
    LockTab *tab = owner;
    TlTableView *view = tab->reports->view;
    view->hides_empty_columns = report_of(tab)->hides_empty_columns;
    view->when_empty = when_empty(report_of(tab));
    gtk_widget_set_visible(tab->section_bar, shows_section(tab));
    gtk_widget_set_visible(tab->pin_button, query && shows_wait(tab));
    gtk_widget_set_visible(tab->kinds, shows_delays(tab));
    gtk_widget_set_visible(GTK_WIDGET(tab->histogram), shows_delays(tab));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(tab->kinds), delay_kind(tab));
    refresh_histogram(tab, query && shows_delays(tab));
    if (query && shows_chain(tab))
        tl_overlay_builder_show_chain(tab->session->overlays, query->thread, query->range);
    else
        tl_overlay_builder_hide(tab->session->overlays, &tl_chain_overlay_class);
}

static void go_to(LockTab *tab, const TlRow *row, const guint32 *threads, guint n_threads)
{
    if (row->when.begin == TL_UNKNOWN)
        return;
    if (leads_to(tab, TL_LEADS_TO_HELD_LOCK))
        tl_overlay_builder_show_held_lock(tab->session->overlays, row->thread, row->other_thread,
                                          row->when);
    else if (!leads_to(tab, TL_LEADS_TO_LOCK | TL_LEADS_TO_WAIT_CHAIN))
        tl_overlay_builder_hide(tab->session->overlays, &tl_lock_overlay_class);
    tab->navigating = TRUE;
    tl_navigate_to_finding(tab->session, row->when, threads, n_threads);
    if (row->thread < TL_FIRST_TASK && row->lane >= 0)
        tl_selection_set_focus(tab->session->selection,
                               tl_focus_on_lane(tl_session_get_trace(tab->session),
                                                (guint32)row->lane, row->when.begin));
    tab->navigating = FALSE;
}

static void go_to_row(gpointer owner, const TlRow *row)
{
    go_to(owner, row, (guint32[]){row->thread, row->other_thread}, 2);
}

static void show_lock_of(const LockTab *tab, const TlRow *row)
{
    if (leads_to(tab, TL_LEADS_TO_LOCK))
        tl_overlay_builder_show_lock(tab->session->overlays, (guint32)row->key);
}

static void on_activated(TlTableView *view, guint index)
{
    const TlTable *table = view->table;
    const TlRow *row = tl_table_row(table, index);
    guint32 threads[TL_MAX_INVOLVED] = {row->thread, row->other_thread};
    guint count = 2;
    const char *group_column = view->tab.report->leads.group_column;
    int group = group_column ? tl_table_find_column(table, group_column) : -1;
    for (guint i = 0; group >= 0 && i < table->rows->len && count < TL_MAX_INVOLVED; i++) {
        guint32 member = tl_table_row(table, i)->thread;
        if (tl_table_cells(table, i)[group].number == tl_table_cells(table, index)[group].number &&
            member != row->thread && member != row->other_thread)
            threads[count++] = member;
    }
    show_lock_of(view->owner, row);
    go_to(view->owner, row, threads, count);
}

/* Where a row is one moment, the arrow keys step from one to the next. Where it sums up many, or
 * is part of a chain that is already in view, the view stays. */
static void on_chosen(TlTableView *view, guint index)
{
    LockTab *tab = view->owner;
    const TlRow *row = tl_table_row(view->table, index);
    if (!report_of(tab)->leads.only_when_activated) {
        on_activated(view, index);
        return;
    }
    show_lock_of(tab, row);
    if (row->thread < TL_FIRST_TASK)
        return;
    tab->navigating = TRUE;
    tl_selection_set_focus(tab->session->selection,
                           (TlFocus){TL_UNKNOWN, row->thread, -1, TL_NO_EVENT});
    tab->navigating = FALSE;
}

/* The thread that waited, and those that most of its time went to. */
static void pin_chain(LockTab *tab)
{
    TlSession *session = tab->session;
    const TlTable *table = tab->reports->view->table;
    if (!table)
        return;
    g_autofree gint64 *times = g_new0(gint64, tl_session_get_trace(session)->threads->len);
    int duration = tl_table_find_column(table, "duration_ns");
    for (guint i = 0; i < table->rows->len; i++)
        times[tl_table_row(table, i)->thread] += tl_table_cells(table, i)[duration].number;
    guint32 threads[TL_MAX_INVOLVED] = {tab->subject};
    times[TL_NOBODY] = 0;
    for (guint place = 1; place < TL_MAX_INVOLVED; place++) {
        times[threads[place - 1]] = 0;
        for (guint32 thread = TL_FIRST_TASK; thread < tl_session_get_trace(session)->threads->len;
             thread++)
            if (times[thread] > times[threads[place]])
                threads[place] = thread;
    }
    g_auto(TlQuery) query = tl_selection_query(session->selection);
    complete_query(&tab->reports->view->tab, &query);
    tl_navigate_to_finding(session, query.range, threads, TL_MAX_INVOLVED);
    tl_navigate_fit(session, 1);
}

static void on_kind(LockTab *tab)
{
    TlDelayKind kind = gtk_drop_down_get_selected(GTK_DROP_DOWN(tab->kinds));
    if (kind == delay_kind(tab))
        return;
    tl_document_set_argument(tab->session->document, &tl_parameter_delay_kind,
                             tl_parameter_delay_kind.choices[kind]);
    tl_report_tab_refresh(tab->reports);
}

static void on_section_changed(LockTab *tab)
{
    if (shows_section(tab))
        tl_report_tab_refresh(tab->reports);
}

static void on_focus_changed(LockTab *tab)
{
    guint32 thread = tl_selection_get_focus(tab->session->selection).thread;
    if ((tab->navigating && shows_wait(tab)) || thread == tab->subject)
        return;
    tab->subject = thread;
    if (shows_wait(tab))
        tl_report_tab_refresh(tab->reports);
}

TlTab *tl_lock_tab_new(TlSession *session, const TlTabKind *kind)
{
    LockTab *tab = g_malloc0(sizeof *tab);
    tab->session = session;
    tab->reports = tl_report_tab_create(session, kind);
    tab->reports->most_rows = MOST_ROWS;
    tab->reports->outdated = on_outdated;
    TlTableView *view = tab->reports->view;
    view->owner = tab;
    view->chosen = on_chosen;
    view->activated = on_activated;
    view->tab.complete_query = complete_query;

    tab->section_bar = tl_section_bar_new(session, GTK_WIDGET(view->tab.grid));
    gtk_box_prepend(GTK_BOX(view->tab.widget), tab->section_bar);
    tab->histogram = g_object_new(TL_TYPE_HISTOGRAM, NULL);
    g_signal_connect_swapped(tab->histogram, "bar-activated", G_CALLBACK(go_to_row), tab);
    gtk_paned_set_end_child(GTK_PANED(view->paned), GTK_WIDGET(tab->histogram));
    tab->kinds = tl_drop_down_new(
        _("Choose the kind of delay"),
        (const char *[]){_("Waits for a CPU"), _("System Calls"), _("Interrupts"), NULL},
        G_CALLBACK(on_kind), tab);
    gtk_box_insert_child_after(GTK_BOX(view->tab.tools), tab->kinds, view->range_label);
    tab->pin_button = g_object_new(GTK_TYPE_BUTTON, "label", _("Pin Threads"), "has-frame", FALSE,
                                   "focus-on-click", FALSE, "tooltip-text",
                                   _("Pin the threads that most of the time went to"), NULL);
    g_signal_connect_swapped(tab->pin_button, "clicked", G_CALLBACK(pin_chain), tab);
    gtk_box_insert_child_after(GTK_BOX(view->tab.tools), tab->pin_button, view->range_label);
    on_outdated(tab, NULL);
    tl_widget_own(view->tab.widget, session, tab, clear_tab);
    tl_widget_follow(view->tab.widget, session->section, "changed", G_CALLBACK(on_section_changed),
                     tab);
    tl_widget_follow(view->tab.widget, session->selection, "notify::focus",
                     G_CALLBACK(on_focus_changed), tab);
    return &view->tab;
}
