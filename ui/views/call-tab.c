/* Holds the profile of the selection, and shows it as a list, a tree, a flame graph or by line. */
#include "base/text.h"
#include "calls/tree.h"
#include "report/calls.h"
#include "views/call-bar.h"
#include "views/call-tables.h"
#include "views/flame-graph.h"
#include "views/neighbours.h"
#include "views/sample-bar.h"
#include "views/source-pane.h"
#include "views/table-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlCallTab, tl_call_tab, TL, CALL_TAB, TlTableTab)

struct _TlCallTab {
    TlTableTab parent_instance;
    TlCallBar *bar;
    TlSampleBar *samples;
    GtkWidget *side;
    TlNeighbours *neighbours;
    TlSourcePane *source;
    TlFlameGraph *graph;
    TlProfile *profile; /* the one shown, or NULL */
    GArray *totals;     /* of the rows of the function list or the line list, or NULL */
    GArray *lines;      /* TlLineTotals, also those that the search hides; or NULL */
    const char *only;   /* the function whose lines are listed, or NULL */
    TlRow wanted;       /* a function to select in the next list, if it has a key */
    gboolean profile_stale, profile_by_line, stale, searched;
    int text_width; /* the grid's own */
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlCallTab, tl_call_tab, TL_TYPE_TABLE_TAB)

typedef enum { FUNCTIONS, TOP_DOWN, BOTTOM_UP, FLAME_GRAPH, LINES } Form;

static const TlTabChoice choices[] = {
    [FUNCTIONS] = {.title = N_("Functions"), .report = "functions", .sort = "self_pct"},
    [TOP_DOWN] = {.title = N_("Top-down Tree"), .report = "calls", .sort = "inclusive_pct"},
    [BOTTOM_UP] = {.title = N_("Bottom-up Tree"), .report = "calls", .sort = "inclusive_pct"},
    [FLAME_GRAPH] = {.title = N_("Flame Graph"), .report = "calls"},
    [LINES] = {.title = N_("Source Lines"), .report = "lines", .sort = "self_pct"},
};

static Form form_of(TlCallTab *self)
{
    return tl_tab_get_choice(TL_TAB(self));
}

typedef struct {
    TlTrace *trace;
    TlQuery query;
    Form form;
    char *search;
    TlProfile *profile; /* built, unless it is given */
    TlTable *table;
    GArray *totals, *lines;
    GError *error;
} Run;

static void work(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    TlProfileDetail detail = run->form == LINES         ? TL_PROFILE_LINES
                             : run->form == FLAME_GRAPH ? TL_PROFILE_NAMES
                                                        : TL_PROFILE_SOURCES;
    if (!run->profile)
        run->profile =
            tl_profile_for_query(run->trace, &run->query, detail, cancellable, &run->error);
    if (!run->profile || run->form == FLAME_GRAPH || g_cancellable_is_cancelled(cancellable))
        return;
    const TlProfile *profile = run->profile;
    if (run->form == LINES) {
        const char *only = tl_arguments_text(run->query.arguments, &tl_parameter_lines_function);
        run->lines = tl_profile_lines(profile, only, cancellable);
        run->table = tl_line_table_new(run->trace, profile, run->lines, run->search, &run->totals);
        return;
    }
    g_autoptr(TlProfile) inverted = run->form == BOTTOM_UP ? tl_profile_invert(profile) : NULL;
    run->table =
        run->form == FUNCTIONS
            ? tl_function_table_new(run->trace, profile, run->search, &run->totals)
            : tl_call_tree_table_new(run->trace, inverted ? inverted : profile, run->search);
}

static const TlLineTotals *selected_line(TlCallTab *self)
{
    int index = self->lines ? tl_table_view_cursor(tl_table_tab_get_view(self)) : -1;
    return index < 0 ? NULL : TL_AT(self->totals, TlLineTotals, index);
}

/* What is selected: in the flame graph, the frame that fills the width. */
typedef struct {
    TlCode code;     /* its function is NULL if there is nothing */
    TlRange longest; /* call, or one of its samples */
    guint32 thread;
} Selected;

static Selected find_selected(TlCallTab *self)
{
    TlTableView *view = tl_table_tab_get_view(self);
    int index = tl_table_view_cursor(view);
    const TlCallTotals *totals = tl_flame_graph_get_zoomed_totals(self->graph);
    if (totals) {
        const TlFunction *function = TL_AT(self->profile->functions, TlFunction, totals->function);
        return (Selected){.code = {.function = function->name,
                                   .object = function->object,
                                   .process = totals->process},
                          .longest = totals->longest,
                          .thread = totals->longest_thread};
    }
    if (index < 0)
        return (Selected){.longest = {TL_UNKNOWN, TL_UNKNOWN}};
    const TlTable *table = tl_table_view_get_table(view);
    const TlRow *row = tl_table_row(table, (guint)index);
    const TlLineTotals *line = selected_line(self);
    return (Selected){.code = {.function = tl_table_cell(table, (guint)index, "function").text,
                               .object = tl_table_cell(table, (guint)index, "object").text,
                               .file = line ? line->source.file : NULL,
                               .line = line ? line->source.line : 0,
                               .within = self->only,
                               .process = row->process,
                               .by_line = line != NULL},
                      .longest = row->when,
                      .thread = row->thread};
}

/* NULL unless the costs are samples. */
static const char *sampled_event(const TlProfile *profile)
{
    return profile && !profile->is_blocked_time ? profile->event : NULL;
}

static void go_to_evidence(TlCallTab *self)
{
    Selected selected = find_selected(self);
    if (selected.longest.begin == TL_UNKNOWN)
        return;
    if (sampled_event(self->profile))
        tl_sample_bar_mark(self->samples, selected.code);
    else
        tl_call_bar_go_to_call(self->bar, selected.longest, selected.thread);
}

static void follow_cursor(TlCallTab *self)
{
    gboolean as_lines = form_of(self) == LINES, has_rows = self->totals && self->totals->len > 0;
    int index = has_rows && !as_lines ? tl_table_view_cursor(tl_table_tab_get_view(self)) : -1;
    gtk_widget_set_visible(self->side, has_rows);
    tl_neighbours_show(self->neighbours, self->profile,
                       index < 0 ? NULL : TL_AT(self->totals, TlCallTotals, index));
    tl_source_pane_show(self->source, self->profile, self->lines, selected_line(self));
    Selected selected = find_selected(self);
    tl_call_bar_offer_jump(self->bar, selected.longest.begin != TL_UNKNOWN, self->profile);
    tl_call_bar_offer_lines(self->bar, !as_lines && selected.code.function, self->only);
}

static void explain_graph(TlCallTab *self)
{
    gint64 whole = tl_profile_node(self->profile, 0)->totals.inclusive.weight;
    g_autoptr(GString) text = g_string_new(self->profile->note->str);
    if (whole && self->searched)
        g_string_append_printf(text, _("Functions that match are in %.1f %% of the whole."),
                               100.0 * (double)tl_flame_graph_get_matched(self->graph) /
                                   (double)whole);
    else if (whole)
        g_string_append(text,
                        _("Width is inclusive cost; user code is orange, and the kernel’s blue. "
                          "Click a frame to zoom in, or one above it to zoom out."));
    tl_table_view_say(tl_table_tab_get_view(self), text->len ? text->str : _("No calls here."));
}

static void drop_rows(TlCallTab *self)
{
    g_clear_pointer(&self->totals, g_array_unref);
    g_clear_pointer(&self->lines, g_array_unref);
}

static void drop_profile(TlCallTab *self)
{
    g_clear_pointer(&self->profile, tl_profile_unref);
    drop_rows(self);
}

static void show_nothing(TlCallTab *self, const char *why)
{
    TlTableView *view = tl_table_tab_get_view(self);
    tl_job_cancel(&self->job);
    drop_profile(self);
    tl_table_view_show(view, NULL, NULL);
    tl_flame_graph_show(self->graph, NULL, NULL, NULL);
    tl_table_view_say(view, why);
    tl_sample_bar_set_scope(self->samples, NULL, NULL);
    follow_cursor(self);
}

/* Beside the source, long paths and names must leave room for the costs. */
static void fit_texts(TlCallTab *self)
{
    enum { LEAST = 100, PARTS = 10 };
    int share = CLAMP(gtk_widget_get_width(GTK_WIDGET(self)) / PARTS, LEAST, self->text_width);
    g_object_set(tl_tab_get_grid(TL_TAB(self)), "text-width",
                 form_of(self) == LINES ? share : self->text_width, NULL);
}

static void show_run(gpointer owner, gpointer data)
{
    TlCallTab *self = owner;
    Run *run = data;
    TlTableView *view = tl_table_tab_get_view(self);
    if (run->error) {
        show_nothing(self, NULL);
        tl_table_view_say_error(view, run->error);
        return;
    }
    if (self->profile_stale || !self->profile)
        tl_sample_bar_set_scope(self->samples, &run->query, sampled_event(run->profile));
    drop_profile(self);
    self->profile = g_steal_pointer(&run->profile);
    self->profile_stale = FALSE;
    self->profile_by_line = run->form == LINES;
    self->totals = g_steal_pointer(&run->totals);
    self->lines = g_steal_pointer(&run->lines);
    gboolean searched = *run->search != '\0';
    gboolean fresh = !tl_table_view_get_table(view) || searched != self->searched;
    self->searched = searched;
    fit_texts(self);
    tl_table_view_show(view, g_steal_pointer(&run->table), NULL);
    if (fresh && !self->totals)
        tl_table_view_fold_all(view, !searched);
    if (fresh && run->form == TOP_DOWN && !searched)
        tl_table_view_unfold_first(view);
    if (self->totals && (self->wanted.key || tl_table_view_cursor(view) < 0))
        tl_table_view_select(view, &self->wanted);
    self->wanted = (TlRow){0};
    tl_flame_graph_show(self->graph, run->trace, run->form == FLAME_GRAPH ? self->profile : NULL,
                        run->search);
    if (run->form == FLAME_GRAPH)
        explain_graph(self);
    tl_tab_show_range(TL_TAB(self));
    follow_cursor(self);
    tl_document_check_store(tl_view_get_session(self)->document);
}

static void clear_run(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->table, tl_table_free);
    g_clear_pointer(&run->totals, g_array_unref);
    g_clear_pointer(&run->lines, g_array_unref);
    g_clear_error(&run->error);
    g_free(run->search);
    g_clear_pointer(&run->profile, tl_profile_unref);
    tl_query_clear(&run->query);
    tl_trace_unref(run->trace);
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TlCallTab *self = TL_CALL_TAB(tab);
    tl_arguments_set_flag(&query->arguments, &tl_parameter_inverted, form_of(self) == BOTTOM_UP);
    tl_arguments_set(&query->arguments, &tl_parameter_lines_function, self->only);
    return tl_call_bar_complete_query(self->bar, query);
}

static void refresh(TlCallTab *self)
{
    static const TlJobClass class = {.work = work, .done = show_run, .clear = clear_run};
    const TlSession *session = tl_view_get_session(self);
    if (!tl_document_can_analyse(session->document)) {
        show_nothing(self, _("This table appears when the trace has loaded."));
        return;
    }
    tl_job_cancel(&self->job);
    self->stale = !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (self->stale)
        return;
    TlQuery query = tl_selection_query(session->selection);
    const char *obstacle = complete_query(TL_TAB(self), &query);
    if (obstacle) {
        tl_query_clear(&query);
        show_nothing(self, obstacle);
        return;
    }
    gboolean has_profile =
        self->profile && !self->profile_stale && self->profile_by_line == (form_of(self) == LINES);
    Run *run = g_new(Run, 1);
    *run = (Run){
        .trace = tl_trace_ref(tl_view_get_trace(self)),
        .query = query,
        .form = form_of(self),
        .search = g_strstrip(g_strdup(tl_call_bar_get_search(self->bar))),
        .profile = has_profile ? tl_profile_ref(self->profile) : NULL,
    };
    if (!self->profile || (!has_profile && !tl_table_view_get_table(tl_table_tab_get_view(self))))
        tl_table_view_say(tl_table_tab_get_view(self), _("Working…"));
    tl_job_start(&self->job, &class, self, run);
}

static void rebuild(TlCallTab *self)
{
    self->profile_stale = TRUE;
    refresh(self);
}

static void on_trace_changed(TlCallTab *self)
{
    const TlOptions *options = tl_document_get_options(tl_view_get_session(self)->document);
    if (tl_arguments_has(options->arguments, &tl_parameter_inverted))
        tl_tab_set_choice(TL_TAB(self), BOTTOM_UP);
    rebuild(self);
}

static void on_shown(TlCallTab *self)
{
    if (self->stale)
        refresh(self);
}

/* Callers take a narrow strip, but source code shares the width with its table. */
static void arrange_side(TlCallTab *self, gboolean as_lines)
{
    enum { LINE_TABLE_WIDTH = 320 };
    gtk_widget_set_visible(self->side, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->neighbours), !as_lines);
    gtk_widget_set_visible(GTK_WIDGET(self->source), as_lines);
    g_object_set(tl_tab_get_grid(TL_TAB(self)), "width-request", as_lines ? LINE_TABLE_WIDTH : -1,
                 NULL);
    g_object_set(gtk_widget_get_ancestor(self->side, GTK_TYPE_PANED), "resize-end-child", as_lines,
                 "position-set", FALSE, NULL);
}

static void on_form_changed(TlCallTab *self)
{
    gboolean as_graph = form_of(self) == FLAME_GRAPH;
    if (form_of(self) != LINES)
        self->only = NULL;
    drop_rows(self);
    tl_table_tab_reset(TL_TABLE_TAB(self));
    g_object_set(tl_table_tab_get_view(self), "grid-visible", !as_graph, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->graph), as_graph);
    arrange_side(self, form_of(self) == LINES);
    refresh(self);
}

static void show_lines_of_selected(TlCallTab *self)
{
    self->only = find_selected(self).code.function;
    tl_call_bar_clear_search(self->bar);
    tl_tab_set_choice(TL_TAB(self), LINES);
}

static void show_all_lines(TlCallTab *self)
{
    self->only = NULL;
    on_form_changed(self);
}

static void take_arguments(TlTab *tab, const TlArguments *arguments)
{
    TlCallTab *self = TL_CALL_TAB(tab);
    self->only = tl_intern_string(tl_arguments_text(arguments, &tl_parameter_lines_function));
    tl_call_bar_clear_search(self->bar);
    on_form_changed(self);
}

static void on_step(TlCallTab *self, const TlFocus *sample)
{
    tl_call_bar_go_to_sample(self->bar, sample);
}

static void on_chosen(TlTableTab *tab, guint index)
{
    follow_cursor(TL_CALL_TAB(tab));
}

static void on_activated(TlTableTab *tab, guint index)
{
    go_to_evidence(TL_CALL_TAB(tab));
}

static void on_neighbour(TlCallTab *self, const TlRow *row)
{
    if (self->searched) {
        self->wanted = *row;
        tl_call_bar_clear_search(self->bar);
    } else {
        tl_table_view_select(tl_table_tab_get_view(self), row);
        follow_cursor(self);
    }
}

static gboolean on_key(TlCallTab *self, guint key, guint code, GdkModifierType modifiers)
{
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    if (key == GDK_KEY_l)
        go_to_evidence(self);
    else if (key == GDK_KEY_L)
        tl_sample_bar_step(self->samples, -1);
    else if (key == GDK_KEY_slash)
        tl_call_bar_begin_search(self->bar);
    return key == GDK_KEY_l || key == GDK_KEY_L || key == GDK_KEY_slash;
}

static gboolean grab_focus(GtkWidget *widget)
{
    TlCallTab *self = TL_CALL_TAB(widget);
    if (form_of(self) == FLAME_GRAPH)
        return gtk_widget_grab_focus(GTK_WIDGET(self->graph));
    return GTK_WIDGET_CLASS(tl_call_tab_parent_class)->grab_focus(widget);
}

static void constructed(GObject *object)
{
    TlCallTab *self = TL_CALL_TAB(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_call_tab_parent_class)->constructed(object);
    /* The bar follows the trace first, since the tab's query depends on it. */
    self->bar = tl_call_bar_new(session);
    self->samples = tl_sample_bar_new(session);
    self->source = tl_source_pane_new(session);
    gtk_box_reorder_child_after(GTK_BOX(self), GTK_WIDGET(self->graph), NULL);
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->samples));
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->bar));
    gtk_box_append(GTK_BOX(self->side), GTK_WIDGET(self->source));
    g_object_get(tl_tab_get_grid(TL_TAB(self)), "text-width", &self->text_width, NULL);
    tl_view_follow(self, self->samples, "step", G_CALLBACK(on_step));
    tl_view_follow(self, self->bar, "changed", G_CALLBACK(rebuild));
    tl_view_follow(self, self->bar, "search-changed", G_CALLBACK(refresh));
    tl_view_follow(self, self->bar, "search-done", G_CALLBACK(gtk_widget_grab_focus));
    tl_view_follow(self, self->bar, "jump", G_CALLBACK(go_to_evidence));
    tl_view_follow(self, self->bar, "lines", G_CALLBACK(show_lines_of_selected));
    tl_view_follow(self, self->bar, "all-lines", G_CALLBACK(show_all_lines));
    tl_view_when_shown(self, G_CALLBACK(on_shown));
    g_signal_connect(self, "notify::choice", G_CALLBACK(on_form_changed), NULL);
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(on_trace_changed));
    tl_view_follow(self, session->document, "grown", G_CALLBACK(rebuild));
    tl_view_follow(self, session->document, "scope-changed", G_CALLBACK(rebuild));
    tl_view_follow(self, session->selection, "notify::range", G_CALLBACK(rebuild));
    tl_view_follow(self, session->analyses, "retry", G_CALLBACK(rebuild));
    on_form_changed(self);
}

static void dispose(GObject *object)
{
    tl_job_cancel(&TL_CALL_TAB(object)->job);
    drop_profile(TL_CALL_TAB(object));
    G_OBJECT_CLASS(tl_call_tab_parent_class)->dispose(object);
}

static void tl_call_tab_class_init(TlCallTabClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    widget_class->grab_focus = grab_focus;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "calls";
    tab_class->title = N_("Calls");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->has_content = tl_has_calls;
    tab_class->complete_query = complete_query;
    tab_class->take_arguments = take_arguments;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;

    g_type_ensure(TL_TYPE_FLAME_GRAPH);
    g_type_ensure(TL_TYPE_NEIGHBOURS);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("call-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlCallTab, side);
    gtk_widget_class_bind_template_child(widget_class, TlCallTab, neighbours);
    gtk_widget_class_bind_template_child(widget_class, TlCallTab, graph);
    gtk_widget_class_bind_template_callback(widget_class, follow_cursor);
    gtk_widget_class_bind_template_callback(widget_class, on_neighbour);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void tl_call_tab_init(TlCallTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
