#include "views/tabs.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

static const TlTabKind kinds[] = {
    {"statistics",
     N_("Statistics"),
     tl_report_tab_new,
     {{N_("By Process"), "statistics", "cpu_ns"},
      {N_("By Thread"), "threads", "cpu_ns"},
      {N_("By CPU"), "cpus"},
      {N_("By System Call"), "syscalls", "count"},
      {N_("By Event Type"), "event-types", "count"}},
     .follows_selection = TRUE},
    {"events", N_("Events"), tl_event_tab_new, {{NULL, "events"}}},
    {"calls",
     N_("Calls"),
     tl_call_tab_new,
     {{N_("Functions"), "functions", "self_pct"},
      {N_("Top-down Tree"), "calls", "inclusive_pct"},
      {N_("Bottom-up Tree"), "calls", "inclusive_pct"},
      {N_("Flame Graph"), "calls"}},
     .follows_selection = TRUE,
     .room = 0.46},
    {"locks",
     N_("Locks"),
     tl_lock_tab_new,
     {{N_("Contention"), "locks"},
      {N_("Holders"), "holders"},
      {N_("Wait Chain"), "wait-chain"},
      {N_("Wait Summary"), "wait-summary"},
      {N_("Latency"), "latency"},
      {N_("Histogram"), "histogram"},
      {N_("Priority Inversions"), "inversions"},
      {N_("Deadlocks"), "deadlocks"},
      {N_("Overlaps"), "overlaps"}},
     .follows_selection = TRUE,
     .room = 0.35},
    {"marks", N_("Marks"), tl_mark_tab_new},
    {"channels",
     N_("Channels"),
     tl_channel_tab_new,
     {{N_("Channels"), "channels"}, {N_("Event Rules"), "rules"}, {N_("Traces"), "info"}}},
    {"health", N_("Health"), tl_health_tab_new, {{NULL, "health"}}},
};

TlTab *tl_tabs_current(const TlTabs *tabs)
{
    return tabs->tabs[gtk_notebook_get_current_page(GTK_NOTEBOOK(tabs->widget))];
}

const char *tl_tabs_current_title(const TlTabs *tabs)
{
    return _(kinds[gtk_notebook_get_current_page(GTK_NOTEBOOK(tabs->widget))].title);
}

void tl_tabs_show(TlTabs *tabs, guint index)
{
    if (index >= G_N_ELEMENTS(kinds))
        return;
    gtk_widget_set_visible(tabs->widget, TRUE);
    gtk_notebook_set_current_page(GTK_NOTEBOOK(tabs->widget), (int)index);
    tl_tab_grab_focus(tabs->tabs[index]);
}

static guint find_report(const char *report, guint *choice)
{
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (*choice = 0; kinds[i].choices[*choice].report; ++*choice)
            if (g_str_equal(kinds[i].choices[*choice].report, report))
                return i;
    return G_MAXUINT;
}

guint tl_tabs_index_of(const char *report)
{
    return find_report(report, &(guint){0});
}

double tl_tabs_room(const TlTabs *tabs)
{
    return kinds[gtk_notebook_get_current_page(GTK_NOTEBOOK(tabs->widget))].room;
}

guint tl_tabs_choose_report(TlTabs *tabs, const char *report)
{
    guint choice = 0, index = find_report(report, &choice);
    if (tabs->tabs[index]->chooser)
        gtk_drop_down_set_selected(GTK_DROP_DOWN(tabs->tabs[index]->chooser), choice);
    return index;
}

void tl_tabs_show_report(TlTabs *tabs, const char *report)
{
    if (tl_tabs_index_of(report) != G_MAXUINT)
        tl_tabs_show(tabs, tl_tabs_choose_report(tabs, report));
}

static void on_switch(GtkStack *tools, GtkWidget *page, guint index)
{
    gtk_stack_set_visible_child_name(tools, kinds[index].id);
}

static void clear_tabs(gpointer data)
{
    g_free(((TlTabs *)data)->tabs);
}

TlTabs *tl_tabs_new(TlSession *session)
{
    TlTabs *tabs = g_malloc0(sizeof *tabs);
    *tabs = (TlTabs){
        g_object_new(GTK_TYPE_NOTEBOOK, "show-border", FALSE, "scrollable", TRUE, NULL),
        g_new(TlTab *, G_N_ELEMENTS(kinds)),
        g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "valign", GTK_ALIGN_CENTER, NULL),
    };
    GtkNotebook *notebook = GTK_NOTEBOOK(tabs->widget);
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        TlTab *tab = tabs->tabs[i] = kinds[i].create(session, &kinds[i]);
        gtk_stack_add_named(GTK_STACK(tabs->tools), tab->tools, kinds[i].id);
        gtk_notebook_append_page(notebook, tab->widget,
                                 tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL,
                                            gtk_label_new(_(kinds[i].title)), tab->badge, NULL));
    }
    gtk_notebook_set_action_widget(
        notebook,
        tl_box_new(GTK_ORIENTATION_HORIZONTAL, 4, "tools", tabs->tools,
                   tl_menu_button_new("view-more-symbolic", _("Table"), tl_tab_menu_new()), NULL),
        GTK_PACK_END);
    g_signal_connect_object(notebook, "switch-page", G_CALLBACK(on_switch), tabs->tools,
                            G_CONNECT_SWAPPED);
    tl_widget_own(tabs->widget, session, tabs, clear_tabs);
    return tabs;
}
