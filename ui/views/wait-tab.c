/* How long threads waited, and why one of them did. */
#include "paint/span-rows.h"
#include "report/latency.h"
#include "session/navigate.h"
#include "sync/latency.h"
#include "views/histogram.h"
#include "views/moment-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { THREADS_BESIDE_SPAN = 3 };

G_DECLARE_FINAL_TYPE(TlWaitTab, tl_wait_tab, TL, WAIT_TAB, TlMomentTab)

struct _TlWaitTab {
    TlMomentTab parent_instance;
    TlHistogram *histogram;
    GtkWidget *kinds, *idle_button, *pin_button;
    guint32 subject; /* of a wait: the thread last selected, except by its own rows */
};

G_DEFINE_FINAL_TYPE(TlWaitTab, tl_wait_tab, TL_TYPE_MOMENT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("Latency"), .report = "latency"},
    {.title = N_("Histogram"), .report = "histogram"},
    {.title = N_("Wait Chain"), .report = "wait-chain"},
    {.title = N_("Wait Summary"), .report = "wait-summary"},
    {.title = N_("Lock Holders"), .report = "holders"},
};

static gboolean has_content(const TlTrace *trace)
{
    return (trace->roles &
            (TL_SWITCH_ROLES | TL_SYSCALL_ROLES | TL_INTERRUPT_ROLES | TL_MUTEX_ROLES)) != 0;
}

static const TlReport *report_of(TlWaitTab *self)
{
    return tl_tab_get_report(TL_TAB(self));
}

static const TlTable *table_of(TlWaitTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

/* The table is about one thread's wait. */
static gboolean shows_wait(TlWaitTab *self)
{
    return report_of(self)->needs_thread;
}

static gboolean shows_delays(TlWaitTab *self)
{
    return tl_report_takes(report_of(self), &tl_parameter_delay_kind);
}

static TlDelayKind delay_kind(TlWaitTab *self)
{
    const TlOptions *options = tl_document_get_options(tl_view_get_session(self)->document);
    return tl_arguments_choice(options->arguments, &tl_parameter_delay_kind);
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TlWaitTab *self = TL_WAIT_TAB(tab);
    const TlTrace *trace = tl_view_get_trace(self);
    tl_arguments_set_flag(&query->arguments, &tl_parameter_skip_idle,
                          !gtk_check_button_get_active(GTK_CHECK_BUTTON(self->idle_button)));
    if (!shows_wait(self))
        return NULL;
    query->thread = self->subject;
    if (!self->subject)
        return _("Select a thread, and the range in which it waited. Or click a wait on the "
                 "timeline and press Y.");
    query->range =
        tl_range_clip(query->range, tl_thread_life(trace, tl_trace_thread(trace, self->subject)));
    query->range.end = MAX(query->range.begin, query->range.end);
    return NULL;
}

static void take_arguments(TlTab *tab, const TlArguments *arguments)
{
    tl_document_set_argument(tl_view_get_session(tab)->document, &tl_parameter_delay_kind,
                             tl_arguments_text(arguments, &tl_parameter_delay_kind));
}

static void on_outdated(TlReportTab *tab, const TlQuery *query)
{
    TlWaitTab *self = TL_WAIT_TAB(tab);
    TlOverlayBuilder *overlays = tl_view_get_session(self)->overlays;
    gtk_widget_set_visible(self->pin_button, query && shows_wait(self));
    gtk_widget_set_visible(self->kinds, shows_delays(self));
    gtk_widget_set_visible(self->idle_button,
                           shows_delays(self) && delay_kind(self) == TL_DELAY_SYSCALL);
    gtk_widget_set_visible(GTK_WIDGET(self->histogram), shows_delays(self));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->kinds), delay_kind(self));
    if (query && shows_delays(self))
        tl_histogram_count(self->histogram, "histogram", tl_view_get_trace(self),
                           tl_query_copy(query), NULL);
    else
        tl_histogram_clear(self->histogram);
    if (query && report_of(self)->leads.to & TL_LEADS_TO_WAIT_CHAIN)
        tl_overlay_builder_show_chain(overlays, query->thread, query->range);
    else
        tl_overlay_builder_hide(overlays, &tl_chain_overlay_class);
}

/* The thread that waited, and those that most of its time went to. */
static void find_chain_threads(TlWaitTab *self, guint32 threads[TL_MAX_INVOLVED])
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
    TlWaitTab *self = TL_WAIT_TAB(tab);
    TlSelection *selection = tl_view_get_session(self)->selection;
    if (!shows_wait(self) || !table_of(self) ||
        !tl_focus_is_on_span_row(tl_selection_get_focus(selection)))
        return;
    guint32 threads[TL_MAX_INVOLVED];
    find_chain_threads(self, threads);
    tl_selection_set_involved(selection, threads, THREADS_BESIDE_SPAN);
}

static void pin_chain(TlWaitTab *self)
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

static void on_kind(TlWaitTab *self)
{
    TlDelayKind kind = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->kinds));
    if (kind == delay_kind(self))
        return;
    tl_document_set_argument(tl_view_get_session(self)->document, &tl_parameter_delay_kind,
                             tl_parameter_delay_kind.choices[kind]);
    tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void on_focus_changed(TlWaitTab *self)
{
    guint32 thread = tl_selection_get_focus(tl_view_get_session(self)->selection).thread;
    if ((tl_moment_tab_is_navigating(TL_MOMENT_TAB(self)) && shows_wait(self)) ||
        thread == self->subject)
        return;
    self->subject = thread;
    if (shows_wait(self))
        tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void constructed(GObject *object)
{
    TlWaitTab *self = TL_WAIT_TAB(object);
    G_OBJECT_CLASS(tl_wait_tab_parent_class)->constructed(object);
    tl_view_follow(self, self->kinds, "notify::selected", G_CALLBACK(on_kind));
    tl_view_follow(self, self->idle_button, "toggled", G_CALLBACK(tl_report_tab_refresh));
    tl_view_follow(self, tl_view_get_session(self)->selection, "notify::focus",
                   G_CALLBACK(on_focus_changed));
    on_focus_changed(self);
}

static void tl_wait_tab_class_init(TlWaitTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "waits";
    tab_class->title = N_("Waits");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->has_content = has_content;
    tab_class->complete_query = complete_query;
    tab_class->take_arguments = take_arguments;
    TL_REPORT_TAB_CLASS(class)->outdated = on_outdated;
    TL_REPORT_TAB_CLASS(class)->shown = on_shown;

    g_type_ensure(TL_TYPE_HISTOGRAM);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("wait-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlWaitTab, histogram);
    gtk_widget_class_bind_template_child(widget_class, TlWaitTab, kinds);
    gtk_widget_class_bind_template_child(widget_class, TlWaitTab, idle_button);
    gtk_widget_class_bind_template_child(widget_class, TlWaitTab, pin_button);
    gtk_widget_class_bind_template_callback(widget_class, tl_moment_tab_go_to);
    gtk_widget_class_bind_template_callback(widget_class, pin_chain);
}

static void tl_wait_tab_init(TlWaitTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
