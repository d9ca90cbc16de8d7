/* What is selected in a document: a range, an instant with its thread, and a finding.
 *
 * Properties: "range", "focus", "moment", "involved". They are also notified when the trace goes.
 */
#pragma once

#include "paint/focus.h"
#include "session/viewport.h"

#define TL_TYPE_FOCUS (tl_focus_get_type())
GType tl_focus_get_type(void);

#define TL_TYPE_SELECTION (tl_selection_get_type())
G_DECLARE_FINAL_TYPE(TlSelection, tl_selection, TL, SELECTION, GObject)

TlSelection *tl_selection_new(TlDocument *document, TlViewport *viewport);

/* Empty if no range is selected. */
TlRange tl_selection_get_range(TlSelection *self);
void tl_selection_set_range(TlSelection *self, TlRange range);
/* The document's scope over that range, or else over the whole trace. Clear it with
 * tl_query_clear(). */
TlQuery tl_selection_query(TlSelection *self);

TlFocus tl_selection_get_focus(TlSelection *self);
/* Also pans to the instant, if it is out of view. It notifies even if the focus is the same. */
void tl_selection_set_focus(TlSelection *self, TlFocus focus);
/* Where a step begins: at the selected instant, or else at the edge of the view. */
gint64 tl_selection_get_origin(TlSelection *self, int direction);

/* Where a range that is being selected by key begins, or TL_UNKNOWN. */
gint64 tl_selection_get_anchor(TlSelection *self);
void tl_selection_set_anchor(TlSelection *self, gint64 time);

/* The time of the finding that was gone to last; it begins at TL_UNKNOWN if there is none. */
TlRange tl_selection_get_moment(TlSelection *self);
void tl_selection_set_moment(TlSelection *self, TlRange moment);
/* That finding's threads, as guint32. The array never changes; a new one takes its place. */
GArray *tl_selection_get_involved(TlSelection *self);
void tl_selection_set_involved(TlSelection *self, const guint32 *threads, guint n_threads);
void tl_selection_clear_finding(TlSelection *self);
