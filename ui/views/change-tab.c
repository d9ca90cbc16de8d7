#include "views/change-tab.h"

#include "compare/changes.h"
#include "compare/profiles.h"
#include "views/flame-graph.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 20000, SUBJECT_WIDTH = 340 };

struct _TlChangeTab {
    TlTableTab parent_instance;
    GtkDropDown *alignments, *subjects;
    TlFlameGraph *flames;
    TlRunPair *pair;
    TlComparison *comparison; /* of the table, or NULL */
    TlProfile *profile;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlChangeTab, tl_change_tab, TL_TYPE_TABLE_TAB)

typedef struct {
    TlTrace *traces[TL_SIDES];
    TlQuery queries[TL_SIDES];
    const TlSubjectKind *kind; /* the one without a report stands for the flame graph */
    TlComparison *comparison;
    TlTable *table;
    TlProfile *profile;
    GError *error;
} Work;

static void compare(gpointer data, GCancellable *cancellable)
{
    Work *work = data;
    TlRun runs[TL_SIDES];
    for (guint side = 0; side < TL_SIDES; side++)
        runs[side] = (TlRun){.trace = work->traces[side], .query = &work->queries[side]};
    if (!work->kind->report) {
        work->profile = tl_compare_profiles(runs, cancellable, &work->error);
        return;
    }
    work->comparison = tl_comparison_new(runs, work->kind, cancellable, &work->error);
    TlChanges changes = tl_changes_of(work->comparison);
    changes.hides_equal = TRUE;
    if (work->comparison)
        work->table = tl_report_run(&changes.report, work->traces[TL_AFTER],
                                    &(TlQuery){.most_rows = MOST_ROWS}, cancellable, &work->error);
}

static void clear_work(gpointer data)
{
    Work *work = data;
    for (guint side = 0; side < TL_SIDES; side++) {
        tl_query_clear(&work->queries[side]);
        tl_trace_unref(work->traces[side]);
    }
    g_clear_pointer(&work->comparison, tl_comparison_free);
    g_clear_pointer(&work->table, tl_table_free);
    g_clear_pointer(&work->profile, tl_profile_unref);
    g_clear_error(&work->error);
}

static void drop_results(TlChangeTab *self)
{
    g_clear_pointer(&self->comparison, tl_comparison_free);
    g_clear_pointer(&self->profile, tl_profile_unref);
}

static void show_work(gpointer owner, gpointer data)
{
    TlChangeTab *self = owner;
    Work *work = data;
    TlTableView *view = tl_table_tab_get_view(self);
    drop_results(self);
    self->comparison = g_steal_pointer(&work->comparison);
    self->profile = g_steal_pointer(&work->profile);
    tl_table_view_show(view, g_steal_pointer(&work->table), NULL);
    tl_flame_graph_show(self->flames, work->traces[TL_AFTER], self->profile, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->flames), self->profile != NULL);
    g_object_set(view, "grid-visible", self->profile == NULL, NULL);
    if (work->error)
        tl_table_view_say_error(view, work->error);
    else if (self->profile)
        tl_table_view_say(view,
                          _("Width is the later run’s cost. Red has grown, and blue has shrunk."));
}

static void refresh(TlChangeTab *self)
{
    static const TlJobClass class = {.work = compare, .done = show_work, .clear = clear_work};
    tl_job_cancel(&self->job);
    if (!tl_run_pair_is_loaded(self->pair)) {
        show_work(self, &(Work){0});
        tl_table_view_say(tl_table_tab_get_view(self),
                          _("This table appears when both traces have loaded."));
        return;
    }
    Work work = {.kind = &tl_subject_kinds[gtk_drop_down_get_selected(self->subjects)]};
    for (guint side = 0; side < TL_SIDES; side++) {
        const TlSession *session = tl_run_pair_get_session(self->pair, side);
        work.traces[side] = tl_trace_ref(tl_session_get_trace(session));
        work.queries[side] = tl_selection_query(session->selection);
    }
    if (!self->comparison && !self->profile)
        tl_table_view_say(tl_table_tab_get_view(self), _("Working…"));
    tl_job_start(&self->job, &class, self, g_memdup2(&work, sizeof work));
}

static void go_to_subject(TlTableTab *tab, guint index)
{
    TlChangeTab *self = TL_CHANGE_TAB(tab);
    const TlSubject *subject = tl_subject_of_change(
        self->comparison,
        tl_table_row(tl_table_view_get_table(tl_table_tab_get_view(self)), index));
    guint32 threads[TL_SIDES];
    TlRange when[TL_SIDES];
    for (guint side = 0; side < TL_SIDES; side++) {
        const TlPresence *presence = &subject->sides[side];
        threads[side] = presence->thread >= TL_FIRST_TASK ? presence->thread : TL_NOBODY;
        when[side] = presence->size ? presence->when : (TlRange){TL_UNKNOWN, TL_UNKNOWN};
    }
    tl_run_pair_go_to(self->pair, threads, when);
}

void tl_change_tab_set_pair(TlChangeTab *self, TlRunPair *pair)
{
    self->pair = g_object_ref(pair);
    g_object_bind_property(pair, "alignment", self->alignments, "selected",
                           G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
    tl_view_follow(self, pair, "changed", G_CALLBACK(refresh));
    tl_view_follow(self, self->subjects, "notify::selected", G_CALLBACK(refresh));
    refresh(self);
}

TlProfile *tl_change_tab_get_profile(TlChangeTab *self)
{
    return self->profile;
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    return TL_CHANGE_TAB(tab)->comparison ? NULL : _("There is no table of changes.");
}

static void dispose(GObject *object)
{
    TlChangeTab *self = TL_CHANGE_TAB(object);
    tl_job_cancel(&self->job);
    drop_results(self);
    g_clear_object(&self->pair);
    G_OBJECT_CLASS(tl_change_tab_parent_class)->dispose(object);
}

static void tl_change_tab_class_init(TlChangeTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    TL_TAB_CLASS(class)->id = "changes";
    TL_TAB_CLASS(class)->title = N_("Changes");
    TL_TAB_CLASS(class)->complete_query = complete_query;
    TL_TABLE_TAB_CLASS(class)->row_chosen = go_to_subject;
    TL_TABLE_TAB_CLASS(class)->row_activated = go_to_subject;
    g_type_ensure(TL_TYPE_FLAME_GRAPH);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("change-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlChangeTab, alignments);
    gtk_widget_class_bind_template_child(widget_class, TlChangeTab, subjects);
    gtk_widget_class_bind_template_child(widget_class, TlChangeTab, flames);
}

static void tl_change_tab_init(TlChangeTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_object_set(tl_table_view_get_grid(tl_table_tab_get_view(self)), "text-width", SUBJECT_WIDTH,
                 NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (const TlSubjectKind *kind = tl_subject_kinds; kind->report; kind++)
        gtk_string_list_append(titles, _(kind->title));
    gtk_string_list_append(titles, _("Flame Graph"));
    gtk_drop_down_set_model(self->subjects, G_LIST_MODEL(titles));
}
