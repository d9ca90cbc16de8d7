/* The program's own work: span names by time, and the slowest spans of a name. */
#include "paint/span-rows.h"
#include "report/span-choice.h"
#include "report/span-list.h"
#include "session/navigate.h"
#include "spans/bindings.h"
#include "views/histogram.h"
#include "views/report-tab.h"
#include "views/span-chooser.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 10000 };
enum { BY_NAME, SLOWEST };

G_DECLARE_FINAL_TYPE(TlSpanTab, tl_span_tab, TL, SPAN_TAB, TlReportTab)

struct _TlSpanTab {
    TlReportTab parent_instance;
    TlHistogram *histogram;
    GtkBox *controls;
    GtkWidget *back_button;
    TlSpanChooser *chooser;
    char *name; /* whose slowest spans are listed; NULL for all */
};

G_DEFINE_FINAL_TYPE(TlSpanTab, tl_span_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    [BY_NAME] = {.title = N_("By Name"), .report = "spans", .sort = "total_ns"},
    [SLOWEST] = {.title = N_("Slowest"), .report = "span-list"},
};

static gboolean lists_names(TlSpanTab *self)
{
    return tl_tab_get_choice(TL_TAB(self)) == BY_NAME;
}

static const TlTable *table_of(TlSpanTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

static const char *name_in_row(TlSpanTab *self, guint index)
{
    return tl_table_cell(table_of(self), index, "name").text;
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    static const TlParameter *const parameters[] = {TL_SPAN_PARAMETERS};
    TlSpanTab *self = TL_SPAN_TAB(tab);
    const TlSavedText *rule = tl_span_chooser_get_rule(self->chooser);
    g_autoptr(TlArguments) own = rule ? tl_saved_span_rule(rule) : NULL;
    for (guint i = 0; i < G_N_ELEMENTS(parameters); i++)
        tl_arguments_set(&query->arguments, parameters[i], tl_arguments_text(own, parameters[i]));
    if (!lists_names(self))
        tl_arguments_set(&query->arguments, &tl_parameter_span, self->name);
    tl_arguments_set_flag(&query->arguments, &tl_parameter_slowest, TRUE);
    return NULL;
}

static void take_arguments(TlTab *tab, const TlArguments *arguments)
{
    TlSpanTab *self = TL_SPAN_TAB(tab);
    g_free(self->name);
    self->name = g_strdup(tl_arguments_text(arguments, &tl_parameter_span));
}

static void show_histogram(TlSpanTab *self, const char *name)
{
    TlQuery query = tl_selection_query(tl_view_get_session(self)->selection);
    complete_query(TL_TAB(self), &query);
    tl_arguments_set(&query.arguments, &tl_parameter_span, name);
    tl_histogram_count(self->histogram, "span-histogram", tl_view_get_trace(self), query, name);
}

static void on_shown(TlReportTab *tab)
{
    TlSpanTab *self = TL_SPAN_TAB(tab);
    gboolean has_rows = table_of(self) && table_of(self)->rows->len > 0;
    int cursor = tl_table_view_cursor(tl_table_tab_get_view(self));
    gtk_widget_set_visible(GTK_WIDGET(self->histogram), has_rows);
    if (has_rows)
        show_histogram(self,
                       lists_names(self) ? name_in_row(self, (guint)MAX(cursor, 0)) : self->name);
}

static void prepare(TlReportTab *tab)
{
    TlSpanTab *self = TL_SPAN_TAB(tab);
    if (lists_names(self) || !tl_view_get_trace(self))
        g_clear_pointer(&self->name, g_free);
    gtk_widget_set_visible(self->back_button, !lists_names(self));
    gtk_widget_set_visible(GTK_WIDGET(self->histogram), FALSE);
    tl_histogram_clear(self->histogram);
}

/* The index of the listed set on the timeline, or -1 if it is not shown there. */
static int index_on_timeline(TlSpanTab *self)
{
    const TlSavedText *rule = tl_span_chooser_get_rule(self->chooser);
    const GArray *sets =
        tl_overlays_get_spans(tl_overlay_builder_get_shown(tl_view_get_session(self)->overlays));
    for (guint i = 0; sets && i < sets->len; i++)
        if (g_strcmp0(TL_AT(sets, TlShownSpans, i)->title, rule ? rule->name : NULL) == 0)
            return (int)i;
    return -1;
}

static void go_to_span(TlSpanTab *self, const TlRow *row)
{
    TlSession *session = tl_view_get_session(self);
    int set = index_on_timeline(self);
    if (row->when.begin == TL_UNKNOWN)
        return;
    tl_navigate_to_moment(session, row->when, row->thread);
    if (set >= 0)
        tl_selection_set_focus(session->selection,
                               tl_focus_on_span(tl_view_get_trace(self), (guint)set,
                                                row->span_track, row->when.begin));
}

static void on_chosen(TlTableTab *tab, guint index)
{
    TlSpanTab *self = TL_SPAN_TAB(tab);
    if (lists_names(self))
        show_histogram(self, name_in_row(self, index));
    else
        go_to_span(self, tl_table_row(table_of(self), index));
}

/* A name leads to its slowest span, and to the list of the others. */
static void on_activated(TlTableTab *tab, guint index)
{
    TlSpanTab *self = TL_SPAN_TAB(tab);
    go_to_span(self, tl_table_row(table_of(self), index));
    if (lists_names(self)) {
        self->name = g_strdup(name_in_row(self, index));
        tl_tab_set_choice(TL_TAB(self), SLOWEST);
    }
}

static void show_names(TlSpanTab *self)
{
    if (lists_names(self))
        tl_report_tab_refresh(TL_REPORT_TAB(self));
    else
        tl_tab_set_choice(TL_TAB(self), BY_NAME);
}

static void on_rules_changed(TlSpanTab *self)
{
    gboolean has_rules;
    g_object_get(self->chooser, "has-rules", &has_rules, NULL);
    if (has_rules)
        tl_tab_reveal(TL_TAB(self));
}

static void constructed(GObject *object)
{
    TlSpanTab *self = TL_SPAN_TAB(object);
    TlSession *session = tl_view_get_session(self);
    /* Before the parent class, whose first refresh asks it for the rule. */
    self->chooser = tl_span_chooser_new(session);
    gtk_box_append(self->controls, GTK_WIDGET(self->chooser));
    G_OBJECT_CLASS(tl_span_tab_parent_class)->constructed(object);
    tl_view_follow(self, self->chooser, "notify::chosen", G_CALLBACK(show_names));
    tl_view_follow(self, self->chooser, "notify::has-rules", G_CALLBACK(on_rules_changed));
    tl_view_follow(self, session->document, "symbols-changed", G_CALLBACK(show_names));
}

static void finalize(GObject *object)
{
    g_free(TL_SPAN_TAB(object)->name);
    G_OBJECT_CLASS(tl_span_tab_parent_class)->finalize(object);
}

static void tl_span_tab_class_init(TlSpanTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->finalize = finalize;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "spans";
    tab_class->title = N_("Spans");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->has_content = tl_trace_may_have_spans;
    tab_class->complete_query = complete_query;
    tab_class->take_arguments = take_arguments;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_REPORT_TAB_CLASS(class)->most_rows = MOST_ROWS;
    TL_REPORT_TAB_CLASS(class)->prepare = prepare;
    TL_REPORT_TAB_CLASS(class)->shown = on_shown;

    g_type_ensure(TL_TYPE_HISTOGRAM);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("span-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlSpanTab, histogram);
    gtk_widget_class_bind_template_child(widget_class, TlSpanTab, controls);
    gtk_widget_class_bind_template_child(widget_class, TlSpanTab, back_button);
    gtk_widget_class_bind_template_callback(widget_class, go_to_span);
    gtk_widget_class_bind_template_callback(widget_class, show_names);
}

static void tl_span_tab_init(TlSpanTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
