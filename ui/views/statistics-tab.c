/* Totals of the selected range by process, thread, CPU, system call or event type. */
#include "views/report-tab.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlStatisticsTab, tl_statistics_tab, TL, STATISTICS_TAB, TlReportTab)

struct _TlStatisticsTab {
    TlReportTab parent_instance;
};

G_DEFINE_FINAL_TYPE(TlStatisticsTab, tl_statistics_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("By Process"), .report = "statistics", .sort = "cpu_ns"},
    {.title = N_("By Thread"), .report = "threads", .sort = "cpu_ns"},
    {.title = N_("By CPU"), .report = "cpus"},
    {.title = N_("By System Call"), .report = "syscalls", .sort = "count"},
    {.title = N_("By Event Type"), .report = "event-types", .sort = "count"},
};

/* Without the scheduler's events, as in a profile, the busiest are those with most events. */
static void prepare(TlReportTab *tab)
{
    const TlTrace *trace = tl_view_get_trace(tab);
    const char *sort = choices[tl_tab_get_choice(TL_TAB(tab))].sort;
    if (!trace || tl_trace_has_states(trace) || g_strcmp0(sort, "cpu_ns") != 0)
        return;
    tl_table_tab_sort_by(TL_TABLE_TAB(tab), "events");
    g_object_set(tl_table_tab_get_view(tab), "hides-empty-columns", TRUE, NULL);
}

static void tl_statistics_tab_class_init(TlStatisticsTabClass *class)
{
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "statistics";
    tab_class->title = N_("Statistics");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    TL_REPORT_TAB_CLASS(class)->prepare = prepare;
}

static void tl_statistics_tab_init(TlStatisticsTab *self)
{
}
