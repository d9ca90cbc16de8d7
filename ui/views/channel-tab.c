/* Channels and their event rules, with a way to give the configuration that has the rules. */
#include "views/tab.h"

#include <glib/gi18n.h>

TlTab *tl_channel_tab_new(TlSession *session, const TlTabKind *kind)
{
    TlTab *tab = tl_report_tab_new(session, kind);
    gtk_box_prepend(GTK_BOX(tab->tools),
                    g_object_new(GTK_TYPE_BUTTON, "label", _("Load a .lttng File…"), "action-name",
                                 "win.load-config", "has-frame", FALSE, NULL));
    return tab;
}
