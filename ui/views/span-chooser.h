/* The menu that chooses which spans the Spans tab lists: the automatic ones, or those of one of the
 * user's rules. It also adds and removes rules, and offers those of earlier traces.
 *
 * Properties: "chosen", a rule's name or the empty text; "has-rules", whether it has any to offer.
 */
#pragma once

#include "views/view.h"

#define TL_TYPE_SPAN_CHOOSER (tl_span_chooser_get_type())
G_DECLARE_FINAL_TYPE(TlSpanChooser, tl_span_chooser, TL, SPAN_CHOOSER, TlView)

TlSpanChooser *tl_span_chooser_new(TlSession *session);
/* NULL for the automatic spans. */
const TlSavedText *tl_span_chooser_get_rule(TlSpanChooser *self);
