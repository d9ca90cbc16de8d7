#include "views/tab.h"

#include "report/list.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *toolbar, *range_label, *tools, *badge, *filter_entry;
    GtkDropDown *chooser;
    TlGrid *grid;
    gboolean is_revealed;
    const char *first_path; /* of the document, interned */
} TlTabPrivate;

enum { PROP_CHOICE = 1, PROP_HAS_CONTENT, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlTab, tl_tab, TL_TYPE_VIEW)

static TlTabPrivate *private_of(TlTab *self)
{
    return tl_tab_get_instance_private(self);
}

const char *tl_tab_get_title(TlTab *self)
{
    return _(TL_TAB_GET_CLASS(self)->title);
}

gboolean tl_tab_follows_selection(TlTab *self)
{
    return TL_TAB_GET_CLASS(self)->follows_selection;
}

TlGrid *tl_tab_get_grid(TlTab *self)
{
    return private_of(self)->grid;
}

GtkWidget *tl_tab_get_toolbar(TlTab *self)
{
    return private_of(self)->toolbar;
}

GtkWidget *tl_tab_get_badge(TlTab *self)
{
    return private_of(self)->badge;
}

guint tl_tab_get_choice(TlTab *self)
{
    return TL_TAB_GET_CLASS(self)->n_choices > 1
               ? gtk_drop_down_get_selected(private_of(self)->chooser)
               : 0;
}

void tl_tab_set_choice(TlTab *self, guint choice)
{
    if (TL_TAB_GET_CLASS(self)->n_choices > 1)
        gtk_drop_down_set_selected(private_of(self)->chooser, choice);
}

int tl_tab_find_choice(TlTab *self, const char *report)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    for (guint i = 0; i < class->n_choices; i++)
        if (g_str_equal(class->choices[i].report, report))
            return (int)i;
    return -1;
}

const TlReport *tl_tab_get_report(TlTab *self)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    return class->n_choices ? tl_report_named(class->choices[tl_tab_get_choice(self)].report)
                            : NULL;
}

static const char *filter_text(TlTab *self)
{
    return gtk_editable_get_text(GTK_EDITABLE(private_of(self)->filter_entry));
}

static void apply_filter(TlTab *self)
{
    TL_TAB_GET_CLASS(self)->filter(self, filter_text(self));
}

void tl_tab_set_filter(TlTab *self, const char *text)
{
    if (g_str_equal(text, filter_text(self)))
        return;
    /* The entry is emptied first, and would apply that at once. */
    GtkWidget *entry = private_of(self)->filter_entry;
    g_signal_handlers_block_by_func(entry, apply_filter, self);
    gtk_editable_set_text(GTK_EDITABLE(entry), text);
    g_signal_handlers_unblock_by_func(entry, apply_filter, self);
    apply_filter(self);
}

void tl_tab_focus_filter(TlTab *self)
{
    gtk_widget_grab_focus(private_of(self)->filter_entry);
}

void tl_tab_filter_by_cell(TlTab *self)
{
    TlGrid *grid = tl_tab_get_grid(self);
    int index = tl_grid_page_index(tl_grid_get_page(grid), tl_grid_get_cursor(grid));
    int column = tl_grid_get_clicked_column(grid);
    if (index < 0 || column < 0)
        return;
    g_autofree char *text = TL_TAB_GET_CLASS(self)->filter_for_cell(self, filter_text(self),
                                                                    (guint)index, (guint)column);
    tl_tab_set_filter(self, text);
}

static void end_filter(TlTab *self)
{
    tl_tab_set_filter(self, "");
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

/* A tab may show something other than its grid, such as a flame graph. */
static void follow_grid(TlTab *self)
{
    GtkWidget *entry = private_of(self)->filter_entry;
    gboolean has_grid = gtk_widget_get_mapped(GTK_WIDGET(tl_tab_get_grid(self)));
    /* GTK does not tell an insensitive entry that it has lost the keyboard, and then warns. */
    if (!has_grid && gtk_widget_get_focus_child(entry) && gtk_widget_get_root(entry))
        gtk_root_set_focus(gtk_widget_get_root(entry), NULL);
    gtk_widget_set_sensitive(entry, has_grid);
}

void tl_tab_copy(TlTab *self, gboolean whole_table)
{
    if (whole_table)
        tl_grid_set_cursor(tl_tab_get_grid(self), TL_NO_ROW);
    TL_TAB_GET_CLASS(self)->copy_selection(self);
}

void tl_tab_fold_all(TlTab *self, gboolean fold)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    if (class->fold_all)
        class->fold_all(self, fold);
}

TlTable *tl_tab_copy_table(TlTab *self)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    return class->copy_table ? class->copy_table(self) : NULL;
}

const char *tl_tab_complete_query(TlTab *self, TlQuery *query)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    return class->complete_query ? class->complete_query(self, query) : NULL;
}

TlOrder tl_tab_get_order(TlTab *self)
{
    const TlReport *report = tl_tab_get_report(self);
    TlGrid *grid = tl_tab_get_grid(self);
    int column = tl_grid_get_sort_column(grid);
    /* A tab may show columns that its report lacks. */
    const TlTable *table = tl_grid_get_page(grid)->table;
    const char *name = NULL;
    for (guint i = 0; report && column >= 0 && i < report->n_columns; i++)
        if (table ? table->columns[column].name == report->columns[i].name : (int)i == column)
            name = report->columns[i].name;
    return (TlOrder){
        .column = name,
        .descending = tl_grid_get_descending(grid),
        .limit = G_MAXUINT64,
    };
}

GMenu *tl_tab_menu_new(void)
{
    static const TlMenuItem items[] = {
        {.label = N_("Copy Rows"), .action = "win.copy", .keys = "<Control>c"},
        {.label = N_("Copy Table"), .action = "win.copy-table", .keys = "<Control><Shift>c"},
        {.label = N_("Export Table…"), .action = "win.export::csv", .keys = "<Control>e"},
        {0},
        {.label = N_("Unfold All"), .action = "win.unfold-table", .keys = "asterisk"},
        {.label = N_("Fold All"), .action = "win.fold-table"},
        {.label = N_("All Columns"), .action = "win.all-columns"},
    };
    return tl_menu_new(items, G_N_ELEMENTS(items));
}

void tl_tab_set_grid(TlTab *self, TlGrid *grid, GMenu *own_items)
{
    private_of(self)->grid = grid;
    g_object_set(grid, "name", TL_TAB_GET_CLASS(self)->id, "title", tl_tab_get_title(self), NULL);
    g_object_bind_property(tl_view_get_session(self)->look, "all-columns", grid, "all-columns",
                           G_BINDING_SYNC_CREATE);
    GtkWidget *entry = private_of(self)->filter_entry;
    tl_view_follow(self, entry, "search-changed", G_CALLBACK(apply_filter));
    tl_view_follow(self, entry, "activate", G_CALLBACK(gtk_widget_grab_focus));
    tl_view_follow(self, entry, "stop-search", G_CALLBACK(end_filter));
    tl_view_follow(self, grid, "map", G_CALLBACK(follow_grid));
    tl_view_follow(self, grid, "unmap", G_CALLBACK(follow_grid));
    GMenu *menu = tl_tab_menu_new();
    g_autoptr(GMenu) of_cell = g_menu_new();
    g_menu_append(of_cell, _("Filter by This Cell"), "win.filter-by-cell");
    g_menu_prepend_section(menu, NULL, G_MENU_MODEL(of_cell));
    if (own_items)
        g_menu_prepend_section(menu, NULL, G_MENU_MODEL(own_items));
    tl_widget_add_context_menu(GTK_WIDGET(grid), menu);
}

void tl_tab_show_range(TlTab *self)
{
    gint64 length = tl_range_length(tl_selection_get_range(tl_view_get_session(self)->selection));
    g_autofree char *range = length > 0
                                 ? g_strdup_printf(_("Selected %s"), tl_duration_text(length).text)
                                 : g_strdup(_("Whole trace"));
    g_object_set(private_of(self)->range_label, "label", range, "visible",
                 tl_tab_follows_selection(self), NULL);
}

void tl_tab_put_on_clipboard(TlTab *self, const TlTable *table)
{
    g_autofree char *text = tl_export_table_text(TL_EXPORT_TSV, table, "");
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
    tl_document_tell(tl_view_get_session(self)->document,
                     ngettext("Copied %u row", "Copied %u rows", table->rows->len),
                     table->rows->len);
}

static gboolean has_content(TlTab *self)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    const TlTrace *trace = tl_view_get_trace(self);
    return !class->has_content || private_of(self)->is_revealed ||
           (trace && class->has_content(trace));
}

void tl_tab_reveal(TlTab *self)
{
    private_of(self)->is_revealed = TRUE;
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_HAS_CONTENT]);
}

gboolean tl_tab_waits_to_be_revealed(const TlTrace *trace)
{
    return FALSE;
}

static void on_trace_changed(TlTab *self)
{
    TlTabPrivate *priv = private_of(self);
    const char *const *paths = tl_document_get_paths(tl_view_get_session(self)->document);
    const char *first_path = paths ? g_intern_string(paths[0]) : NULL;
    /* The tab in front stays while the same trace loads again, as it does to synchronize hosts. */
    if (!tl_view_get_trace(self))
        priv->is_revealed = first_path && first_path == priv->first_path &&
                            gtk_widget_get_visible(GTK_WIDGET(self)) &&
                            gtk_widget_get_child_visible(GTK_WIDGET(self));
    priv->first_path = first_path;
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_HAS_CONTENT]);
}

static void on_chooser_changed(TlTab *self)
{
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_CHOICE]);
}

static void fill_chooser(TlTab *self)
{
    const TlTabClass *class = TL_TAB_GET_CLASS(self);
    GtkDropDown *chooser = private_of(self)->chooser;
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (guint i = 0; i < class->n_choices; i++)
        gtk_string_list_append(titles, _(class->choices[i].title));
    g_object_set(chooser, "model", titles, "visible", TRUE, NULL);
    tl_view_follow(self, chooser, "notify::selected", G_CALLBACK(on_chooser_changed));
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(tl_tab_get_grid(TL_TAB(widget))));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == PROP_CHOICE)
        g_value_set_uint(value, tl_tab_get_choice(TL_TAB(object)));
    else
        g_value_set_boolean(value, has_content(TL_TAB(object)));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    tl_tab_set_choice(TL_TAB(object), g_value_get_uint(value));
}

static void constructed(GObject *object)
{
    TlTab *self = TL_TAB(object);
    GtkWidget *tools = private_of(self)->tools;
    G_OBJECT_CLASS(tl_tab_parent_class)->constructed(object);
    gtk_widget_set_visible(tools, gtk_widget_get_first_child(tools) != NULL);
    if (TL_TAB_GET_CLASS(self)->n_choices > 1)
        fill_chooser(self);
    tl_view_follow(self, tl_view_get_session(self)->document, "notify::trace",
                   G_CALLBACK(on_trace_changed));
}

static void tl_tab_class_init(TlTabClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->constructed = constructed;
    widget_class->grab_focus = grab_focus;

    properties[PROP_CHOICE] =
        g_param_spec_uint("choice", NULL, NULL, 0, G_MAXUINT, 0, TL_PARAM_READ_WRITE);
    properties[PROP_HAS_CONTENT] =
        g_param_spec_boolean("has-content", NULL, NULL, TRUE, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("tab"));
    gtk_widget_class_bind_template_child_private(widget_class, TlTab, toolbar);
    gtk_widget_class_bind_template_child_private(widget_class, TlTab, range_label);
    gtk_widget_class_bind_template_child_private(widget_class, TlTab, chooser);
    gtk_widget_class_bind_template_child_private(widget_class, TlTab, filter_entry);
    gtk_widget_class_bind_template_child_internal_private(widget_class, TlTab, tools);
    gtk_widget_class_bind_template_child_internal_private(widget_class, TlTab, badge);
}

static void tl_tab_init(TlTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
