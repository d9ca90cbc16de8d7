#include "views/table-tab.h"

#include "report/row-filter.h"
#include "session/navigate.h"
#include "views/widgets.h"

typedef struct {
    TlTableView *view;
} TlTableTabPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlTableTab, tl_table_tab, TL_TYPE_TAB)

TlTableView *tl_table_tab_get_view(gpointer tab)
{
    const TlTableTabPrivate *priv = tl_table_tab_get_instance_private(TL_TABLE_TAB(tab));
    return priv->view;
}

void tl_table_tab_sort_by(TlTableTab *self, const char *column)
{
    const TlReport *report = tl_tab_get_report(TL_TAB(self));
    int found = -1;
    for (guint i = 0; i < report->n_columns; i++)
        if (g_strcmp0(report->columns[i].name, column) == 0)
            found = (int)i;
    tl_grid_set_sort(tl_tab_get_grid(TL_TAB(self)), found, TRUE);
}

void tl_table_tab_reset(TlTableTab *self)
{
    tl_table_view_show(tl_table_tab_get_view(self), NULL, NULL);
    tl_tab_set_filter(TL_TAB(self), "");
    tl_table_tab_sort_by(self,
                         TL_TAB_GET_CLASS(self)->choices[tl_tab_get_choice(TL_TAB(self))].sort);
}

/* A finding's text is too long for its cell, and says what to do. */
static void spell_out(TlTableView *view, guint index)
{
    static const char *const prose[] = {"message", "advice"};
    const TlTable *table = tl_table_view_get_table(view);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(prose); i++) {
        int column = tl_table_find_column(table, prose[i]);
        const char *part = column < 0 ? NULL : tl_table_cells(table, index)[column].text;
        if (part)
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", part);
    }
    if (text->len)
        tl_table_view_say(view, text->str);
}

static void select_subject(TlTableTab *self, guint index)
{
    TlSession *session = tl_view_get_session(self);
    TlTableView *view = tl_table_tab_get_view(self);
    TlRow row = *tl_table_row(tl_table_view_get_table(view), index);
    spell_out(view, index);
    guint32 thread = row.thread ?: tl_trace_process(tl_view_get_trace(self), row.process)->leader;
    TlFocus focus = {
        .time = tl_selection_get_focus(session->selection).time,
        .thread = thread >= TL_FIRST_TASK ? thread : TL_NOBODY,
        .lane = thread >= TL_FIRST_TASK ? -1 : row.lane,
        .event = TL_NO_EVENT,
    };
    if (!focus.thread && row.when.begin != TL_UNKNOWN) {
        tl_navigate_to(session, row.when, TL_NOBODY);
        focus.time = tl_selection_get_focus(session->selection).time;
    }
    if (!tl_range_contains(tl_viewport_get_range(session->viewport), focus.time))
        focus.time = TL_UNKNOWN;
    if (focus.thread || focus.lane >= 0)
        tl_selection_set_focus(session->selection, focus);
}

static void go_to_time(TlTableTab *self, guint index)
{
    TlSession *session = tl_view_get_session(self);
    TlRange when = tl_table_row(tl_table_view_get_table(tl_table_tab_get_view(self)), index)->when;
    spell_out(tl_table_tab_get_view(self), index);
    if (when.begin != TL_UNKNOWN)
        tl_navigate_to(session, when, tl_selection_get_focus(session->selection).thread);
}

static void on_chosen(TlTableTab *self, guint index)
{
    TL_TABLE_TAB_GET_CLASS(self)->row_chosen(self, index);
}

static void on_activated(TlTableTab *self, guint index)
{
    TL_TABLE_TAB_GET_CLASS(self)->row_activated(self, index);
}

static TlTable *copy_table(TlTab *tab)
{
    return tl_table_view_copy_rows(tl_table_tab_get_view(tab), 0,
                                   tl_grid_get_page(tl_tab_get_grid(tab))->total);
}

static void copy_selection(TlTab *tab)
{
    guint64 first = 0, count = 0;
    g_autoptr(TlTable) rows =
        tl_grid_get_selection(tl_tab_get_grid(tab), &first, &count)
            ? tl_table_view_copy_rows(tl_table_tab_get_view(tab), first, count)
            : copy_table(tab);
    if (rows)
        tl_tab_put_on_clipboard(tab, rows);
}

static void fold_all(TlTab *tab, gboolean fold)
{
    tl_table_view_fold_all(tl_table_tab_get_view(tab), fold);
}

static void filter(TlTab *tab, const char *text)
{
    tl_table_view_filter(tl_table_tab_get_view(tab), text);
}

static char *filter_for_cell(TlTab *tab, const char *text, guint index, guint column)
{
    g_autofree char *word = tl_table_filter_for_cell(
        tl_table_view_get_table(tl_table_tab_get_view(tab)), index, column);
    return g_strconcat(text, *text ? " " : "", word, NULL);
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tl_table_tab_parent_class)->constructed(object);
    const TlTableTabClass *class = TL_TABLE_TAB_GET_CLASS(object);
    g_autoptr(GMenu) menu = class->menu_new ? class->menu_new() : NULL;
    tl_tab_set_grid(TL_TAB(object), tl_table_view_get_grid(tl_table_tab_get_view(object)), menu);
}

static void tl_table_tab_class_init(TlTableTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    tab_class->copy_table = copy_table;
    tab_class->copy_selection = copy_selection;
    tab_class->fold_all = fold_all;
    tab_class->filter = filter;
    tab_class->filter_for_cell = filter_for_cell;
    class->row_chosen = select_subject;
    class->row_activated = go_to_time;

    g_type_ensure(TL_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("table-tab"));
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_child_internal_private(widget_class, TlTableTab, view);
}

static void tl_table_tab_init(TlTableTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
