/* The notes in the user's data folder: marks and filters in a file for each recording, and the last
 * view in a file for each set of traces that was opened together. The trace must be complete. */
#pragma once

#include "notes/notes.h"
#include "store/trace.h"

/* All that is stored for the trace, in either version. A damaged or newer file is left out, and
 * named in @error; the rest is returned all the same. */
TlNotes *tl_notes_load(const TlTrace *trace, GError **error);
/* The same after a long search for files of version 1, which may take a second the first time. */
TlNotes *tl_notes_search_and_load(const TlTrace *trace, GError **error);
/* Applies @changes to the stored notes under a lock. What only files of version 1 hold is copied
 * too. A file that cannot be loaded is left as it is, and a change to it is an error. */
gboolean tl_notes_store(const TlTrace *trace, const TlNotes *changes, GError **error);
