/* What stands out in the trace, found in the background once it has loaded.
 *
 * Properties: "count".
 *
 * Signals:
 *   evidence-wanted (const TlEvidence *)   the user has activated a finding */
#pragma once

#include "views/view.h"

#define TL_TYPE_FINDING_LIST (tl_finding_list_get_type())
G_DECLARE_FINAL_TYPE(TlFindingList, tl_finding_list, TL, FINDING_LIST, TlView)

TlFindingList *tl_finding_list_new(TlSession *session);
guint tl_finding_list_get_count(TlFindingList *self);
