/* Marks the samples of a function or a line on the timeline, and steps through them. It is visible
 * only meanwhile.
 *
 * Signal: step (const TlFocus *focus) asks to select a sample. */
#pragma once

#include "calls/sample-search.h"
#include "views/view.h"

#define TL_TYPE_SAMPLE_BAR (tl_sample_bar_get_type())
G_DECLARE_FINAL_TYPE(TlSampleBar, tl_sample_bar, TL, SAMPLE_BAR, TlView)

TlSampleBar *tl_sample_bar_new(TlSession *session);
/* Says among which samples to look, and looks again if some are marked. A NULL @event closes it. */
void tl_sample_bar_set_scope(TlSampleBar *self, const TlQuery *query, const char *event);
/* Marks the samples, and goes to the first in view. If they are marked already, goes to the next.
 */
void tl_sample_bar_mark(TlSampleBar *self, TlCode code);
/* A direction is 1 or -1, and the ends wrap around. FALSE if nothing is marked. */
gboolean tl_sample_bar_step(TlSampleBar *self, int direction);
