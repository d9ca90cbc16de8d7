/* The controls that say whose calls to show, and of which event.
 *
 * Signals:
 *   changed ()          the controls ask for another profile
 *   search-changed ()   the text to find is another
 *   search-done ()      the search's entry is finished with the keyboard
 *   jump ()             the user asks for the selected function's longest call, or its samples
 *   lines ()            the user asks for the selected function's lines
 *   all-lines ()        the user no longer wants only one function's lines */
#pragma once

#include "calls/tree.h"
#include "views/view.h"

#define TL_TYPE_CALL_BAR (tl_call_bar_get_type())
G_DECLARE_FINAL_TYPE(TlCallBar, tl_call_bar, TL, CALL_BAR, TlView)

TlCallBar *tl_call_bar_new(TlSession *session);
/* Narrows a query of the session's as the controls say; or returns what the user must do first. */
const char *tl_call_bar_complete_query(TlCallBar *self, TlQuery *query);

const char *tl_call_bar_get_search(TlCallBar *self);
void tl_call_bar_begin_search(TlCallBar *self);
void tl_call_bar_clear_search(TlCallBar *self);

/* Enables the button that emits "jump", and labels it for a call or for a sample. */
void tl_call_bar_offer_jump(TlCallBar *self, gboolean enabled, const TlProfile *profile);
/* Enables the button that emits "lines", and names the @only function whose lines are listed, which
 * may be NULL. */
void tl_call_bar_offer_lines(TlCallBar *self, gboolean enabled, const char *only);
/* Shows a call on the timeline. That selects its thread, which this once leaves the scope alone. */
void tl_call_bar_go_to_call(TlCallBar *self, TlRange when, guint32 thread);
/* The same for a sample, without zooming. */
void tl_call_bar_go_to_sample(TlCallBar *self, const TlFocus *sample);
