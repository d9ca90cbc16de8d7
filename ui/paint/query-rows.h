/* The results of saved queries, as spans among the pinned rows. */
#pragma once

#include "paint/rows.h"
#include "paint/standing-class.h"
#include "report/table.h"

extern const TlStandingOverlay tl_standing_query_spans;

void tl_add_query_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);

/* The result of a saved rule's query. NULL if it does not suit the trace, or with an error. */
TlTable *tl_overlay_run_query(const TlOverlayRequest *request, const TlSavedText *rule,
                              GError **error);
