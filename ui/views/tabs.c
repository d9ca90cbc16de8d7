#include "views/tabs.h"

#include "session/navigate.h"
#include "views/tab-list.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlTabs {
    TlView parent_instance;
    GtkNotebook *notebook;
    GtkBox *tools;
    GtkStack *toolbars;
};

enum { PROP_CURRENT = 1, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE(TlTabs, tl_tabs, TL_TYPE_VIEW)

/* NULL past the last. */
static TlTab *tab_at(TlTabs *self, int page)
{
    return TL_TAB(gtk_notebook_get_nth_page(self->notebook, page));
}

TlTab *tl_tabs_add(TlTabs *self, GType type)
{
    TlTab *tab = g_object_new(type, "session", tl_view_get_session(self), NULL);
    gtk_stack_add_child(self->toolbars, tl_tab_get_toolbar(tab));
    gtk_notebook_append_page(self->notebook, GTK_WIDGET(tab),
                             tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL,
                                        gtk_label_new(tl_tab_get_title(tab)), tl_tab_get_badge(tab),
                                        NULL));
    /* Afterwards: GTK never shows the title of a page that was hidden when it was added. */
    g_object_bind_property(tab, "has-content", tab, "visible", G_BINDING_SYNC_CREATE);
    return tab;
}

void tl_tabs_close(TlTabs *self, TlTab *tab)
{
    gtk_stack_remove(self->toolbars, tl_tab_get_toolbar(tab));
    gtk_notebook_remove_page(self->notebook,
                             gtk_notebook_page_num(self->notebook, GTK_WIDGET(tab)));
}

TlTab *tl_tabs_get_current(TlTabs *self)
{
    return tab_at(self, gtk_notebook_get_current_page(self->notebook));
}

void tl_tabs_set_current(TlTabs *self, TlTab *tab)
{
    gtk_notebook_set_current_page(self->notebook,
                                  gtk_notebook_page_num(self->notebook, GTK_WIDGET(tab)));
}

TlTab *tl_tabs_find(TlTabs *self, const char *report)
{
    for (int page = 0; tab_at(self, page); page++)
        if (tl_tab_find_choice(tab_at(self, page), report) >= 0)
            return tab_at(self, page);
    return NULL;
}

TlTab *tl_tabs_choose_report(TlTabs *self, const char *report)
{
    TlTab *tab = tl_tabs_find(self, report);
    if (!tab)
        return NULL;
    tl_tab_set_choice(tab, (guint)tl_tab_find_choice(tab, report));
    tl_tab_reveal(tab);
    return tab;
}

static void show_tab(TlTabs *self, TlTab *tab)
{
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    tl_tabs_set_current(self, tab);
    gtk_widget_grab_focus(GTK_WIDGET(tab));
}

void tl_tabs_show(TlTabs *self, guint index)
{
    guint seen = 0;
    for (int page = 0; tab_at(self, page); page++)
        if (gtk_widget_get_visible(GTK_WIDGET(tab_at(self, page))) && seen++ == index)
            show_tab(self, tab_at(self, page));
}

void tl_tabs_show_report(TlTabs *self, const char *report)
{
    TlTab *tab = tl_tabs_choose_report(self, report);
    if (tab)
        show_tab(self, tab);
}

void tl_tabs_show_evidence(TlTabs *self, const TlEvidence *evidence)
{
    TlSession *session = tl_view_get_session(self);
    const TlRow *row = &evidence->row;
    gboolean is_of_thread = evidence->report->needs_thread;
    tl_navigate_leave_finding(session);
    tl_selection_set_range(session->selection, is_of_thread ? row->when : (TlRange){0});
    TlTab *tab = tl_tabs_choose_report(self, evidence->report->name);
    const TlTabClass *class = TL_TAB_GET_CLASS(tab);
    tl_tab_set_filter(tab, "");
    if (class->take_arguments)
        class->take_arguments(tab, evidence->arguments);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    tl_tabs_set_current(self, tab);
    if (is_of_thread)
        tl_navigate_to_finding(session, row->when, (guint32[]){row->thread, row->other_thread}, 2);
    else if (class->go_to_row)
        class->go_to_row(tab, row);
}

void tl_tabs_show_named(TlTabs *self, const char *id)
{
    for (int page = 0; tab_at(self, page); page++)
        if (g_str_equal(TL_TAB_GET_CLASS(tab_at(self, page))->id, id)) {
            tl_tab_reveal(tab_at(self, page));
            show_tab(self, tab_at(self, page));
        }
}

void tl_tabs_put_first(TlTabs *self, TlTab *tab)
{
    gtk_notebook_reorder_child(self->notebook, GTK_WIDGET(tab), 0);
    tl_tabs_set_current(self, tab);
}

static void on_switched(TlTabs *self, TlTab *tab)
{
    gtk_stack_set_visible_child(self->toolbars, tl_tab_get_toolbar(tab));
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_CURRENT]);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_object(value, tl_tabs_get_current(TL_TABS(object)));
}

static void dispose(GObject *object)
{
    TlTabs *self = TL_TABS(object);
    /* A notebook switches pages while it removes them. */
    if (self->notebook)
        g_signal_handlers_disconnect_by_data(self->notebook, self);
    G_OBJECT_CLASS(tl_tabs_parent_class)->dispose(object);
}

static void tl_tabs_class_init(TlTabsClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->get_property = get_property;
    object_class->dispose = dispose;

    properties[PROP_CURRENT] =
        g_param_spec_object("current", NULL, NULL, TL_TYPE_TAB, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("tabs"));
    gtk_widget_class_bind_template_child(widget_class, TlTabs, notebook);
    gtk_widget_class_bind_template_child(widget_class, TlTabs, tools);
    gtk_widget_class_bind_template_child(widget_class, TlTabs, toolbars);
    gtk_widget_class_bind_template_callback(widget_class, on_switched);
}

static void tl_tabs_init(TlTabs *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_box_append(self->tools,
                   tl_menu_button_new("view-more-symbolic", _("Table"), tl_tab_menu_new()));
}

TlTabs *tl_tabs_new(TlSession *session)
{
    TlTabs *self = g_object_new(TL_TYPE_TABS, "session", session, NULL);
    for (guint i = 0; tl_tab_list_get(i); i++)
        tl_tabs_add(self, tl_tab_list_get(i));
    return self;
}
