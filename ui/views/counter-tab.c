/* Each counter's figures in the selected range, and its samples. */
#include "counters/recorded.h"
#include "paint/counter-rows.h"
#include "report/counters.h"
#include "views/report-tab.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 10000 };

G_DECLARE_FINAL_TYPE(TlCounterTab, tl_counter_tab, TL, COUNTER_TAB, TlReportTab)

struct _TlCounterTab {
    TlReportTab parent_instance;
};

G_DEFINE_FINAL_TYPE(TlCounterTab, tl_counter_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("By Counter"), .report = "counters"},
    {.title = N_("Samples"), .report = "counter-values"},
};

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TL_FOREACH (TlSavedText, rule, tl_marks_get_notes(tl_view_get_session(tab)->marks)->rules)
        tl_arguments_add_saved_plot(&query->arguments, rule->name, rule->text);
    return NULL;
}

static const TlRow *row_at(TlTableTab *tab, guint index)
{
    return tl_table_row(tl_table_view_get_table(tl_table_tab_get_view(tab)), index);
}

/* Selects the counter's row on the timeline, or switches such rows on if they are off. */
static gboolean select_counter(TlTableTab *tab, const TlRow *row)
{
    TlSession *session = tl_view_get_session(tab);
    guint32 id = (guint32)row->key;
    const TlCounterInfo *counter =
        tl_overlays_find_counter(tl_overlay_builder_get_shown(session->overlays), id);
    if (!counter) {
        const TlStandingOverlay *standing = tl_standing_for_counters(tl_counter_kind_of_id(id));
        g_object_set(session->rows, standing->setting, TRUE, NULL);
        return FALSE;
    }
    gint64 time = row->when.begin != TL_UNKNOWN ? row->when.begin
                                                : tl_selection_get_focus(session->selection).time;
    tl_selection_set_focus(session->selection,
                           tl_focus_on_counter(tl_view_get_trace(tab), counter, time));
    return TRUE;
}

static void on_chosen(TlTableTab *tab, guint index)
{
    select_counter(tab, row_at(tab, index));
}

static void on_activated(TlTableTab *tab, guint index)
{
    if (select_counter(tab, row_at(tab, index)) && row_at(tab, index)->when.begin == TL_UNKNOWN)
        gtk_widget_activate_action(GTK_WIDGET(tab), "win.pin", NULL);
}

/* The user may have added a plot, or removed one. */
static void on_overlays_changed(TlCounterTab *self)
{
    if (!tl_overlays_find(tl_overlay_builder_get_shown(tl_view_get_session(self)->overlays),
                          tl_standing_counters.class) &&
        !gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    tl_tab_reveal(TL_TAB(self));
    tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tl_counter_tab_parent_class)->constructed(object);
    tl_view_follow(object, tl_view_get_session(object)->overlays, "notify::shown",
                   G_CALLBACK(on_overlays_changed));
}

static void tl_counter_tab_class_init(TlCounterTabClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "counters";
    tab_class->title = N_("Counters");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->has_content = tl_has_recorded_counters;
    tab_class->complete_query = complete_query;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_REPORT_TAB_CLASS(class)->most_rows = MOST_ROWS;
}

static void tl_counter_tab_init(TlCounterTab *self)
{
}
