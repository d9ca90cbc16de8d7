/* The health report, with a badge that counts its warnings and errors. */
#include "views/report-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlHealthTab, tl_health_tab, TL, HEALTH_TAB, TlReportTab)

struct _TlHealthTab {
    TlReportTab parent_instance;
    GtkWidget *synchronize;
};

G_DEFINE_FINAL_TYPE(TlHealthTab, tl_health_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {{.report = "health"}};

static void update_badge(TlReportTab *tab)
{
    const TlTrace *trace = tl_view_get_trace(tab);
    GtkWidget *badge = tl_tab_get_badge(TL_TAB(tab));
    gtk_widget_set_visible(TL_HEALTH_TAB(tab)->synchronize, trace && trace->clocks->len > 1);
    guint problems = 0, errors = 0;
    if (trace)
        TL_FOREACH (TlFinding, finding, trace->findings) {
            problems += tl_finding_info(finding->kind)->severity >= TL_SEVERITY_WARNING;
            errors += tl_finding_info(finding->kind)->severity == TL_SEVERITY_ERROR;
        }
    g_autofree char *count = g_strdup_printf("%u", problems);
    g_autofree char *name =
        g_strdup_printf(ngettext("%u problem", "%u problems", problems), problems);
    gtk_label_set_text(GTK_LABEL(badge), count);
    tl_widget_explain(badge, name);
    gtk_widget_set_css_classes(badge, (const char *[]){"badge", errors ? "severe" : NULL, NULL});
    gtk_widget_set_visible(badge, problems > 0);
}

static void tl_health_tab_class_init(TlHealthTabClass *class)
{
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "health";
    tab_class->title = N_("Health");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    TL_REPORT_TAB_CLASS(class)->prepare = update_badge;
    TL_REPORT_TAB_CLASS(class)->grown = update_badge;
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),
                                                TL_VIEW_TEMPLATE("health-tab"));
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(class), TlHealthTab, synchronize);
}

static void tl_health_tab_init(TlHealthTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_name(tl_tab_get_badge(TL_TAB(self)), "health-badge");
}
