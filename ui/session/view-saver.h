/* Stores the view, the selection and the search with a document's marks, and brings them back when
 * the trace is opened again. */
#pragma once

#include "session/marks.h"
#include "session/search.h"
#include "session/selection.h"

#define TL_TYPE_VIEW_SAVER (tl_view_saver_get_type())
G_DECLARE_FINAL_TYPE(TlViewSaver, tl_view_saver, TL, VIEW_SAVER, GObject)

TlViewSaver *tl_view_saver_new(TlDocument *document, TlViewport *viewport, TlSelection *selection,
                               TlSearch *search, TlMarks *marks);

/* From then on it neither stores the view nor brings it back. */
void tl_view_saver_stop(TlViewSaver *self);
/* The document's notes, with the present view as the last. */
TlNotes *tl_view_saver_copy_notes(TlViewSaver *self);
