/* The reports on locks, waits and overlaps, and what each shows on the timeline. */
#include "paint/span-rows.h"
#include "report/latency.h"
#include "report/overlaps.h"
#include "session/navigate.h"
#include "sync/latency.h"
#include "views/histogram.h"
#include "views/report-tab.h"
#include "views/section-bar.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 10000, THREADS_BESIDE_SPAN = 3 };

G_DECLARE_FINAL_TYPE(TlLockTab, tl_lock_tab, TL, LOCK_TAB, TlReportTab)

struct _TlLockTab {
    TlReportTab parent_instance;
    TlHistogram *histogram;
    GtkWidget *section_bar, *kinds, *pin_button;
    guint32 subject;     /* of a wait: the thread last selected, except by its own rows */
    gboolean navigating; /* the selection is changing from here */
    TlJob find_thread;
};

G_DEFINE_FINAL_TYPE(TlLockTab, tl_lock_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("Contention"), .report = "locks"},
    {.title = N_("Holders"), .report = "holders"},
    {.title = N_("Wait Chain"), .report = "wait-chain"},
    {.title = N_("Wait Summary"), .report = "wait-summary"},
    {.title = N_("Latency"), .report = "latency"},
    {.title = N_("Histogram"), .report = "histogram"},
    {.title = N_("Priority Inversions"), .report = "inversions"},
    {.title = N_("Deadlocks"), .report = "deadlocks"},
    {.title = N_("Overlaps"), .report = "overlaps"},
};

static const TlReport *report_of(TlLockTab *self)
{
    return tl_tab_get_report(TL_TAB(self));
}

static const TlTable *table_of(TlLockTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

static gboolean leads_to(TlLockTab *self, guint leads)
{
    return (report_of(self)->leads.to & leads) != 0;
}

static gboolean shows_section(TlLockTab *self)
{
    return tl_report_takes(report_of(self), &tl_parameter_span_begin);
}

/* The table is about one thread's wait. */
static gboolean shows_wait(TlLockTab *self)
{
    return report_of(self)->needs_thread;
}

static gboolean shows_delays(TlLockTab *self)
{
    return tl_report_takes(report_of(self), &tl_parameter_delay_kind);
}

static TlDelayKind delay_kind(TlLockTab *self)
{
    const TlOptions *options = tl_document_get_options(tl_view_get_session(self)->document);
    return tl_arguments_choice(options->arguments, &tl_parameter_delay_kind);
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TlLockTab *self = TL_LOCK_TAB(tab);
    const TlTrace *trace = tl_view_get_trace(self);
    TlCriticalSection *section = tl_view_get_session(self)->section;
    if (shows_wait(self)) {
        query->thread = self->subject;
        if (!self->subject)
            return _("Select a thread, and the range in which it waited. Or click a wait on the "
                     "timeline and press Y.");
        query->range = tl_range_clip(query->range,
                                     tl_thread_life(trace, tl_trace_thread(trace, self->subject)));
        query->range.end = MAX(query->range.begin, query->range.end);
    }
    if (!shows_section(self) || tl_critical_section_add_to_query(section, query))
        return NULL;
    if (tl_critical_section_get_error(section))
        return tl_critical_section_get_error(section);
    return _("Name a critical section by the events that begin and end it, such as "
             "msg == \"update begin\" and msg == \"update end\", and press Enter.\n"
             "Two threads inside it at once, with no lock in common, are a race candidate.");
}

static void on_outdated(TlReportTab *tab, const TlQuery *query)
{
    TlLockTab *self = TL_LOCK_TAB(tab);
    TlOverlayBuilder *overlays = tl_view_get_session(self)->overlays;
    gtk_widget_set_visible(self->section_bar, shows_section(self));
    gtk_widget_set_visible(self->pin_button, query && shows_wait(self));
    gtk_widget_set_visible(self->kinds, shows_delays(self));
    gtk_widget_set_visible(GTK_WIDGET(self->histogram), shows_delays(self));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->kinds), delay_kind(self));
    if (query && shows_delays(self))
        tl_histogram_count(self->histogram, "histogram", tl_view_get_trace(self),
                           tl_selection_query(tl_view_get_session(self)->selection), NULL);
    else
        tl_histogram_clear(self->histogram);
    if (query && leads_to(self, TL_LEADS_TO_WAIT_CHAIN))
        tl_overlay_builder_show_chain(overlays, query->thread, query->range);
    else
        tl_overlay_builder_hide(overlays, &tl_chain_overlay_class);
}

static void set_focus(TlLockTab *self, TlFocus focus)
{
    self->navigating = TRUE;
    tl_selection_set_focus(tl_view_get_session(self)->selection, focus);
    self->navigating = FALSE;
}

/* Which thread runs on a CPU is in the store, so a worker looks it up. */
typedef struct {
    TlTrace *trace;
    TlFocus focus;
} CpuLookup;

static void look_up_cpu(gpointer data, GCancellable *cancellable)
{
    CpuLookup *lookup = data;
    lookup->focus =
        tl_focus_on_lane(lookup->trace, (guint32)lookup->focus.lane, lookup->focus.time);
}

static void finish_lookup(gpointer owner, gpointer data)
{
    set_focus(owner, ((CpuLookup *)data)->focus);
}

static void clear_lookup(gpointer data)
{
    tl_trace_unref(((CpuLookup *)data)->trace);
}

static void select_cpu(TlLockTab *self, gint32 lane, gint64 time)
{
    static const TlJobClass class = {
        .work = look_up_cpu, .done = finish_lookup, .clear = clear_lookup};
    CpuLookup *lookup = g_new(CpuLookup, 1);
    *lookup = (CpuLookup){.trace = tl_trace_ref(tl_view_get_trace(self)),
                          .focus = {.time = time, .lane = lane}};
    tl_job_start(&self->find_thread, &class, self, lookup);
}

static void go_to(TlLockTab *self, const TlRow *row, const guint32 *threads, guint n_threads)
{
    TlSession *session = tl_view_get_session(self);
    if (row->when.begin == TL_UNKNOWN)
        return;
    if (leads_to(self, TL_LEADS_TO_HELD_LOCK))
        tl_overlay_builder_show_held_lock(session->overlays, row->thread, row->other_thread,
                                          row->when);
    else if (!leads_to(self, TL_LEADS_TO_LOCK | TL_LEADS_TO_WAIT_CHAIN))
        tl_overlay_builder_hide(session->overlays, &tl_lock_overlay_class);
    self->navigating = TRUE;
    tl_navigate_to_finding(session, row->when, threads, n_threads);
    self->navigating = FALSE;
    if (row->thread < TL_FIRST_TASK && row->lane >= 0)
        select_cpu(self, row->lane, row->when.begin);
}

static void on_bar_activated(TlLockTab *self, const TlRow *row)
{
    go_to(self, row, (guint32[]){row->thread, row->other_thread}, 2);
}

static void show_lock_of(TlLockTab *self, const TlRow *row)
{
    if (leads_to(self, TL_LEADS_TO_LOCK))
        tl_overlay_builder_show_lock(tl_view_get_session(self)->overlays, (guint32)row->key);
}

static void on_activated(TlTableTab *tab, guint index)
{
    TlLockTab *self = TL_LOCK_TAB(tab);
    const TlTable *table = table_of(self);
    const TlRow *row = tl_table_row(table, index);
    guint32 threads[TL_MAX_INVOLVED] = {row->thread, row->other_thread};
    guint count = 2;
    const char *group_column = report_of(self)->leads.group_column;
    int group = group_column ? tl_table_find_column(table, group_column) : -1;
    for (guint i = 0; group >= 0 && i < table->rows->len && count < TL_MAX_INVOLVED; i++) {
        guint32 member = tl_table_row(table, i)->thread;
        if (tl_table_cells(table, i)[group].number == tl_table_cells(table, index)[group].number &&
            member != row->thread && member != row->other_thread)
            threads[count++] = member;
    }
    show_lock_of(self, row);
    go_to(self, row, threads, count);
}

/* Where a row is one moment, the arrow keys step from one to the next. Where it sums up many, or
 * is part of a chain that is already in view, the view stays. */
static void on_chosen(TlTableTab *tab, guint index)
{
    TlLockTab *self = TL_LOCK_TAB(tab);
    const TlRow *row = tl_table_row(table_of(self), index);
    if (!report_of(self)->leads.only_when_activated) {
        on_activated(tab, index);
        return;
    }
    show_lock_of(self, row);
    if (row->thread >= TL_FIRST_TASK)
        set_focus(self, tl_focus_on_thread(row->thread, TL_UNKNOWN));
}

/* The thread that waited, and those that most of its time went to. */
static void find_chain_threads(TlLockTab *self, guint32 threads[TL_MAX_INVOLVED])
{
    const TlTable *table = table_of(self);
    guint n_threads = tl_view_get_trace(self)->threads->len;
    g_autofree gint64 *times = g_new0(gint64, n_threads);
    int duration = tl_table_find_column(table, "duration_ns");
    for (guint i = 0; i < table->rows->len; i++)
        times[tl_table_row(table, i)->thread] += tl_table_cells(table, i)[duration].number;
    threads[0] = self->subject;
    times[TL_NOBODY] = 0;
    for (guint place = 1; place < TL_MAX_INVOLVED; place++) {
        times[threads[place - 1]] = 0;
        threads[place] = TL_NOBODY;
        for (guint32 thread = TL_FIRST_TASK; thread < n_threads; thread++)
            if (times[thread] > times[threads[place]])
                threads[place] = thread;
    }
}

/* A span's wait is explained by the spans of other threads, so those must be in view. */
static void on_shown(TlReportTab *tab)
{
    TlLockTab *self = TL_LOCK_TAB(tab);
    TlSelection *selection = tl_view_get_session(self)->selection;
    if (!shows_wait(self) || !table_of(self) ||
        !tl_focus_is_on_span_row(tl_selection_get_focus(selection)))
        return;
    guint32 threads[TL_MAX_INVOLVED];
    find_chain_threads(self, threads);
    tl_selection_set_involved(selection, threads, THREADS_BESIDE_SPAN);
}

static void pin_chain(TlLockTab *self)
{
    TlSession *session = tl_view_get_session(self);
    if (!table_of(self))
        return;
    guint32 threads[TL_MAX_INVOLVED];
    find_chain_threads(self, threads);
    g_auto(TlQuery) query = tl_selection_query(session->selection);
    complete_query(TL_TAB(self), &query);
    tl_navigate_to_finding(session, query.range, threads, TL_MAX_INVOLVED);
    if (tl_range_length(tl_selection_get_range(session->selection)) > 0)
        tl_navigate_fit(session, 1);
}

static void on_kind(TlLockTab *self)
{
    TlDelayKind kind = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->kinds));
    if (kind == delay_kind(self))
        return;
    tl_document_set_argument(tl_view_get_session(self)->document, &tl_parameter_delay_kind,
                             tl_parameter_delay_kind.choices[kind]);
    tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void on_section_changed(TlLockTab *self)
{
    if (shows_section(self))
        tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void on_focus_changed(TlLockTab *self)
{
    guint32 thread = tl_selection_get_focus(tl_view_get_session(self)->selection).thread;
    tl_job_cancel(&self->find_thread);
    if ((self->navigating && shows_wait(self)) || thread == self->subject)
        return;
    self->subject = thread;
    if (shows_wait(self))
        tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void constructed(GObject *object)
{
    TlLockTab *self = TL_LOCK_TAB(object);
    TlSession *session = tl_view_get_session(self);
    /* Before the parent class, whose first refresh shows or hides it. */
    self->section_bar = tl_section_bar_new(session);
    gtk_box_prepend(GTK_BOX(self), self->section_bar);
    G_OBJECT_CLASS(tl_lock_tab_parent_class)->constructed(object);
    tl_view_follow(self, self->section_bar, "done", G_CALLBACK(gtk_widget_grab_focus));
    tl_view_follow(self, self->kinds, "notify::selected", G_CALLBACK(on_kind));
    tl_view_follow(self, session->section, "changed", G_CALLBACK(on_section_changed));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(on_focus_changed));
    on_focus_changed(self);
}

static void dispose(GObject *object)
{
    tl_job_cancel(&TL_LOCK_TAB(object)->find_thread);
    G_OBJECT_CLASS(tl_lock_tab_parent_class)->dispose(object);
}

static void tl_lock_tab_class_init(TlLockTabClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "locks";
    tab_class->title = N_("Locks");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->min_height = 0.35;
    tab_class->complete_query = complete_query;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_REPORT_TAB_CLASS(class)->most_rows = MOST_ROWS;
    TL_REPORT_TAB_CLASS(class)->outdated = on_outdated;
    TL_REPORT_TAB_CLASS(class)->shown = on_shown;

    g_type_ensure(TL_TYPE_HISTOGRAM);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("lock-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlLockTab, histogram);
    gtk_widget_class_bind_template_child(widget_class, TlLockTab, kinds);
    gtk_widget_class_bind_template_child(widget_class, TlLockTab, pin_button);
    gtk_widget_class_bind_template_callback(widget_class, on_bar_activated);
    gtk_widget_class_bind_template_callback(widget_class, pin_chain);
}

static void tl_lock_tab_init(TlLockTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
