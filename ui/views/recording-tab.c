/* The recording itself: its health, channels, event rules, files and hosts. A badge counts the
 * health report's warnings and errors. */
#include "views/report-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { HEALTH, CHANNELS, RULES, TRACES, HOSTS };

G_DECLARE_FINAL_TYPE(TlRecordingTab, tl_recording_tab, TL, RECORDING_TAB, TlReportTab)

struct _TlRecordingTab {
    TlReportTab parent_instance;
    GtkWidget *synchronize, *load_config;
};

G_DEFINE_FINAL_TYPE(TlRecordingTab, tl_recording_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    [HEALTH] = {.title = N_("Health"), .report = "health"},
    [CHANNELS] = {.title = N_("Channels"), .report = "channels"},
    [RULES] = {.title = N_("Event Rules"), .report = "rules"},
    [TRACES] = {.title = N_("Traces"), .report = "info"},
    [HOSTS] = {.title = N_("Hosts"), .report = "hosts"},
};

static void update_controls(TlReportTab *tab)
{
    const TlTrace *trace = tl_view_get_trace(tab);
    GtkWidget *badge = tl_tab_get_badge(TL_TAB(tab));
    gtk_widget_set_visible(TL_RECORDING_TAB(tab)->synchronize, trace && trace->clocks->len > 1);
    guint choice = tl_tab_get_choice(TL_TAB(tab));
    gtk_widget_set_visible(TL_RECORDING_TAB(tab)->load_config,
                           choice == CHANNELS || choice == RULES);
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

static void tl_recording_tab_class_init(TlRecordingTabClass *class)
{
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "recording";
    tab_class->title = N_("Recording");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    TL_REPORT_TAB_CLASS(class)->prepare = update_controls;
    TL_REPORT_TAB_CLASS(class)->grown = update_controls;
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),
                                                TL_VIEW_TEMPLATE("recording-tab"));
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(class), TlRecordingTab, synchronize);
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(class), TlRecordingTab, load_config);
}

static void tl_recording_tab_init(TlRecordingTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_name(tl_tab_get_badge(TL_TAB(self)), "health-badge");
}
