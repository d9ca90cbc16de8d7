/* SQL on the trace. */
#include "session/navigate.h"
#include "sql/drawing.h"
#include "sql/schema.h"
#include "sql/statement.h"
#include "views/dialogs.h"
#include "views/query-editor.h"
#include "views/query-library.h"
#include "views/table-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 200000, EDITOR_HEIGHT = 100 };

#define FIRST_QUERY "SELECT name, cpu_ns, blocked_ns FROM threads ORDER BY cpu_ns DESC"

G_DECLARE_FINAL_TYPE(TlQueryTab, tl_query_tab, TL, QUERY_TAB, TlTableTab)

struct _TlQueryTab {
    TlTableTab parent_instance;
    GtkWidget *run_button, *library_button;
    TlQueryEditor *editor; /* made when the tab is first shown, as most users never ask for it */
    TlQueryLibrary *library;
    GSimpleActionGroup *actions;
    GMenu *drawn_menu;
    char *shown_query; /* that gave the table */
    TlJob job, schema_job;
};

G_DEFINE_FINAL_TYPE(TlQueryTab, tl_query_tab, TL_TYPE_TABLE_TAB)

/* Without a @text, it lists the schema. */
typedef struct {
    TlTrace *trace;
    TlQuery query;
    char *text;
    TlTable *table;
    int place;
    GError *error;
} Run;

static void run_query(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    g_autoptr(TlStatement) statement =
        run->text ? tl_statement_new(run->trace, run->text, &run->place, &run->error) : NULL;
    if (!run->error)
        run->table = tl_report_run(statement ? tl_statement_report(statement) : &tl_report_schema,
                                   run->trace, &run->query, cancellable, &run->error);
    if (run->table && run->table->n_columns > TL_GRID_MAX_COLUMNS)
        tl_table_add_note(run->table, FALSE,
                          _("Only an export has the columns after the first %d."),
                          TL_GRID_MAX_COLUMNS);
}

static void clear_run(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->table, tl_table_free);
    g_clear_error(&run->error);
    g_free(run->text);
    tl_query_clear(&run->query);
    tl_trace_unref(run->trace);
}

/* Takes @text. */
static void start(TlQueryTab *self, TlJob *job, const TlJobClass *class, char *text)
{
    Run run = {.trace = tl_trace_ref(tl_view_get_trace(self)),
               .query = tl_document_query(tl_view_get_session(self)->document),
               .text = text,
               .place = -1};
    run.query.most_rows = MOST_ROWS;
    tl_job_start(job, class, self, g_memdup2(&run, sizeof run));
}

static const TlTable *table_of(TlQueryTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

/* Takes @table, which may be NULL. */
static void show(TlQueryTab *self, TlTable *table, const char *message, gboolean is_running)
{
    tl_grid_set_sort(tl_tab_get_grid(TL_TAB(self)), -1, FALSE);
    tl_table_view_show(tl_table_tab_get_view(self), table, NULL);
    if (message)
        tl_table_view_say(tl_table_tab_get_view(self), message);
    gtk_button_set_label(GTK_BUTTON(self->run_button), is_running ? _("Cancel") : _("Run"));
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), "draw")),
        table && tl_result_drawn_as(table));
}

static void show_result(gpointer owner, gpointer data)
{
    TlQueryTab *self = owner;
    Run *run = data;
    show(self, g_steal_pointer(&run->table), run->error ? run->error->message : NULL, FALSE);
    if (run->place >= 0)
        tl_query_editor_mark_mistake(self->editor, run->place);
    if (!run->error)
        tl_query_library_put(self->library, &tl_query_history, run->text, run->text);
    g_free(self->shown_query);
    self->shown_query = g_strdup(run->text);
    tl_document_check_store(tl_view_get_session(self)->document);
}

static gboolean can_run(TlQueryTab *self)
{
    return self->editor && tl_document_can_analyse(tl_view_get_session(self)->document);
}

static void run_text(TlQueryTab *self)
{
    static const TlJobClass class = {.work = run_query, .done = show_result, .clear = clear_run};
    if (!can_run(self))
        return;
    tl_query_editor_hide_completion(self->editor);
    start(self, &self->job, &class, tl_query_editor_get_text(self->editor));
    show(self, NULL, _("Working…"), TRUE);
}

static void run_or_cancel(TlQueryTab *self)
{
    if (!tl_job_is_running(&self->job)) {
        run_text(self);
        return;
    }
    tl_job_cancel(&self->job);
    show(self, NULL, _("The query was cancelled."), FALSE);
}

static gboolean on_key(TlQueryTab *self, guint key, guint code, GdkModifierType modifiers)
{
    if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && modifiers & GDK_CONTROL_MASK)
        run_text(self);
    else if (key == GDK_KEY_Escape && tl_job_is_running(&self->job))
        run_or_cancel(self);
    else
        return FALSE;
    return TRUE;
}

static void take_schema(gpointer owner, gpointer data)
{
    if (((Run *)data)->table)
        tl_query_editor_set_schema(TL_QUERY_TAB(owner)->editor, ((Run *)data)->table);
}

static void start_afresh(TlQueryTab *self)
{
    static const TlJobClass class = {.work = run_query, .done = take_schema, .clear = clear_run};
    tl_job_cancel(&self->job);
    tl_job_cancel(&self->schema_job);
    show(self, NULL, _("Ctrl+Enter runs the query. The Queries menu has the tables, and examples."),
         FALSE);
    if (can_run(self))
        start(self, &self->schema_job, &class, NULL);
}

static void on_shown(TlQueryTab *self)
{
    tl_query_library_put(self->library, NULL, NULL, NULL);
    if (self->editor)
        return;
    self->editor = g_object_new(TL_TYPE_QUERY_EDITOR, NULL);
    tl_query_editor_set_text(self->editor, FIRST_QUERY);
    GtkWidget *view = g_object_ref(GTK_WIDGET(tl_table_tab_get_view(self)));
    gtk_box_remove(GTK_BOX(self), view);
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                "start-child", self->editor, "end-child", view, "position",
                                EDITOR_HEIGHT, "resize-start-child", FALSE, "shrink-start-child",
                                FALSE, "vexpand", TRUE, NULL));
    g_object_unref(view);
    gtk_widget_grab_focus(GTK_WIDGET(self->editor));
    start_afresh(self);
}

static void use_query(GSimpleAction *action, GVariant *text, gpointer self)
{
    if (!can_run(self))
        return;
    tl_query_editor_set_text(TL_QUERY_TAB(self)->editor, g_variant_get_string(text, NULL));
    run_text(self);
}

static void save_as(gpointer owner, const char *name)
{
    TlQueryTab *self = owner;
    g_autofree char *text = tl_query_editor_get_text(self->editor);
    tl_query_library_put(self->library, &tl_saved_queries, name, text);
}

static void save_query(GSimpleAction *action, GVariant *unused, gpointer self)
{
    if (can_run(self))
        tl_ask_for_query_name(tl_view_get_session(self), self, _("Save Query"),
                              _("It is then in the Queries menu, for every trace."), save_as);
}

static void forget_query(GSimpleAction *action, GVariant *name, gpointer self)
{
    tl_query_library_put(TL_QUERY_TAB(self)->library, &tl_saved_queries,
                         g_variant_get_string(name, NULL), NULL);
}

static void draw_as(gpointer owner, const char *name)
{
    TlQueryTab *self = owner;
    TlDrawnAs kind = table_of(self) ? tl_result_drawn_as(table_of(self)) : TL_DRAWN_NOT;
    g_autofree char *rule = kind ? tl_query_rule_new(self->shown_query, kind) : NULL;
    if (!rule)
        return;
    tl_marks_put_rule(tl_view_get_session(self)->marks, name, rule);
    g_object_set(tl_view_get_session(self)->rows, kind == TL_DRAWN_AS_SPANS ? "spans" : "counters",
                 TRUE, NULL);
}

static void draw_result(GSimpleAction *action, GVariant *unused, gpointer self)
{
    tl_ask_for_query_name(tl_view_get_session(self), self, _("Add to the Timeline"),
                          tl_result_drawn_as(table_of(self)) == TL_DRAWN_AS_SPANS
                              ? _("Each row becomes a span. The query is stored with the trace.")
                              : _("The rows become a counter. The query is stored with the trace."),
                          draw_as);
}

static void remove_drawing(GSimpleAction *action, GVariant *name, gpointer self)
{
    tl_marks_put_rule(tl_view_get_session(self)->marks, g_variant_get_string(name, NULL), NULL);
}

static void list_drawings(TlQueryTab *self)
{
    g_menu_remove_all(self->drawn_menu);
    g_menu_append(self->drawn_menu, _("Add the Result to the Timeline…"), "query.draw");
    TL_FOREACH (TlSavedText, rule, tl_marks_get_notes(tl_view_get_session(self)->marks)->rules) {
        g_autofree char *label = g_strdup_printf(_("Remove “%s” from the Timeline"), rule->name);
        if (tl_query_rule_kind(rule->text))
            tl_menu_append_plain(self->drawn_menu, label, "query.remove",
                                 g_variant_new_string(rule->name));
    }
}

static void on_library_failed(TlQueryTab *self, const char *message)
{
    tl_document_warn(tl_view_get_session(self)->document, "%s", message);
}

static void go_to_row(TlTableTab *tab, guint index)
{
    const TlRow *row = tl_table_row(table_of(TL_QUERY_TAB(tab)), index);
    if (row->when.begin != TL_UNKNOWN)
        tl_navigate_to_moment(tl_view_get_session(tab), row->when, row->thread);
    else if (row->thread)
        tl_selection_set_focus(tl_view_get_session(tab)->selection,
                               tl_focus_on_thread(row->thread, TL_UNKNOWN));
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    return table_of(TL_QUERY_TAB(tab)) ? NULL : _("Run a query first.");
}

static gboolean grab_focus(GtkWidget *widget)
{
    TlQueryTab *self = TL_QUERY_TAB(widget);
    return self->editor && gtk_widget_grab_focus(GTK_WIDGET(self->editor));
}

static void constructed(GObject *object)
{
    TlQueryTab *self = TL_QUERY_TAB(object);
    const TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_query_tab_parent_class)->constructed(object);
    tl_view_when_shown(self, G_CALLBACK(on_shown));
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(start_afresh));
    tl_view_follow(self, session->marks, "notify::notes", G_CALLBACK(list_drawings));
    tl_view_follow(self, self->library, "failed", G_CALLBACK(on_library_failed));
    list_drawings(self);
}

static void dispose(GObject *object)
{
    TlQueryTab *self = TL_QUERY_TAB(object);
    tl_job_cancel(&self->job);
    tl_job_cancel(&self->schema_job);
    g_clear_object(&self->library);
    g_clear_object(&self->actions);
    g_clear_object(&self->drawn_menu);
    g_clear_pointer(&self->shown_query, g_free);
    G_OBJECT_CLASS(tl_query_tab_parent_class)->dispose(object);
}

static void tl_query_tab_class_init(TlQueryTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->grab_focus = grab_focus;
    tab_class->id = "query";
    tab_class->title = N_("SQL");
    tab_class->has_content = tl_tab_waits_to_be_revealed;
    tab_class->complete_query = complete_query;
    TL_TABLE_TAB_CLASS(class)->row_chosen = go_to_row;
    TL_TABLE_TAB_CLASS(class)->row_activated = go_to_row;
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("query-tab"));
    gtk_widget_class_bind_template_child(widget_class, TlQueryTab, run_button);
    gtk_widget_class_bind_template_child(widget_class, TlQueryTab, library_button);
    gtk_widget_class_bind_template_callback(widget_class, run_or_cancel);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void tl_query_tab_init(TlQueryTab *self)
{
    static const GActionEntry entries[] = {
        {.name = "use", .activate = use_query, .parameter_type = "s"},
        {.name = "save", .activate = save_query},
        {.name = "forget", .activate = forget_query, .parameter_type = "s"},
        {.name = "draw", .activate = draw_result},
        {.name = "remove", .activate = remove_drawing, .parameter_type = "s"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    self->library = g_object_new(TL_TYPE_QUERY_LIBRARY, NULL);
    self->actions = g_simple_action_group_new();
    self->drawn_menu = g_menu_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(self->library_button, "query", G_ACTION_GROUP(self->actions));
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append_section(menu, NULL, tl_query_library_get_menu(self->library));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(self->drawn_menu));
    gtk_menu_button_set_popover(
        GTK_MENU_BUTTON(self->library_button),
        gtk_popover_menu_new_from_model_full(G_MENU_MODEL(menu), GTK_POPOVER_MENU_NESTED));
}
