/* Channels and their event rules, with a way to give the configuration that has the rules. */
#include "views/report-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlChannelTab, tl_channel_tab, TL, CHANNEL_TAB, TlReportTab)

struct _TlChannelTab {
    TlReportTab parent_instance;
};

G_DEFINE_FINAL_TYPE(TlChannelTab, tl_channel_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("Channels"), .report = "channels"},
    {.title = N_("Event Rules"), .report = "rules"},
    {.title = N_("Traces"), .report = "info"},
    {.title = N_("Hosts"), .report = "hosts"},
};

static void tl_channel_tab_class_init(TlChannelTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "channels";
    tab_class->title = N_("Channels");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("channel-tab"));
}

static void tl_channel_tab_init(TlChannelTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
