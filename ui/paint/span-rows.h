/* The rows of spans: one for each depth under a thread or CPU, and asynchronous ones under their
 * process. */
#pragma once

#include "paint/rows.h"
#include "paint/span-overlay.h"

void tl_add_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
/* Only the outermost few. */
void tl_add_outer_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
void tl_add_async_span_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);

/* Selects the span at @time on @track, in the set of that index among tl_overlays_get_spans(). */
TlFocus tl_focus_on_span(const TlTrace *trace, guint set, TlSeriesTrack track, gint64 time);
gboolean tl_focus_is_on_span_row(TlFocus focus);
/* Moves @focus to the next (1) or previous (-1) span with the name of the selected one, on any
 * thread. FALSE if no span is selected, or there is no other. Reads the store. */
gboolean tl_focus_step_to_namesake(const TlTrace *trace, const TlOverlays *overlays, int direction,
                                   TlFocus *focus);
/* The spans that the focused thread is in, the innermost first. */
void tl_facts_add_enclosing_spans(TlFacts *facts, const TlOverlays *overlays, TlFocus focus);
