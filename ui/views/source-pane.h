/* The source file of a line, or else why it cannot be shown. */
#pragma once

#include "calls/lines.h"
#include "views/view.h"

#define TL_TYPE_SOURCE_PANE (tl_source_pane_get_type())
G_DECLARE_FINAL_TYPE(TlSourcePane, tl_source_pane, TL, SOURCE_PANE, TlView)

TlSourcePane *tl_source_pane_new(TlSession *session);
/* Shows @line, with the costs of those of @lines that are in its file. They are the TlLineTotals of
 * @profile. With no @line, it shows nothing. */
void tl_source_pane_show(TlSourcePane *self, const TlProfile *profile, const GArray *lines,
                         const TlLineTotals *line);
