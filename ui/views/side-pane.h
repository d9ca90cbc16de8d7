/* The pane beside the timeline, with a page for the findings and one for the inspector. It turns to
 * the one that has news.
 *
 * Signals:
 *   evidence-wanted (const TlEvidence *)   the user has activated a finding */
#pragma once

#include "views/view.h"

#define TL_TYPE_SIDE_PANE (tl_side_pane_get_type())
G_DECLARE_FINAL_TYPE(TlSidePane, tl_side_pane, TL, SIDE_PANE, TlView)

GtkWidget *tl_side_pane_new(TlSession *session);
/* Also shows the pane, and gives the list the keyboard. */
void tl_side_pane_show_findings(TlSidePane *self);
