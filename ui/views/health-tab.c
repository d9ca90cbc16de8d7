/* The health report, with a badge that counts its warnings and errors. */
#include "views/table-view.h"

#include "views/widgets.h"

#include <glib/gi18n.h>

static void update_badge(TlTableView *view)
{
    const TlTrace *trace = tl_session_get_trace(view->session);
    GtkWidget *badge = view->tab.badge;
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

TlTab *tl_health_tab_new(TlSession *session, const TlTabKind *kind)
{
    TlTab *tab = tl_report_tab_new(session, kind);
    tab->badge = g_object_new(GTK_TYPE_LABEL, "name", "health-badge", "valign", GTK_ALIGN_CENTER,
                              "visible", FALSE, NULL);
    ((TlTableView *)tab)->when_empty = _("Nothing is wrong with this trace.");
    tl_widget_follow(tab->widget, session->document, "notify::trace", G_CALLBACK(update_badge),
                     tab);
    return tab;
}
