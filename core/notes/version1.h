/* Finds the files of version 1 that belong to a trace, and places their notes on it. They are only
 * ever read. */
#pragma once

#include "notes/old-identity.h"

/* Steps for tl_old_identities_find(): a few hundredths of a second, and about a second. */
enum { TL_QUICK_SEARCH = 1 << 22, TL_LONG_SEARCH = 1 << 27 };

/* Adds the notes of a file to @notes. @firsts is that of its TlOldIdentity.
 *
 * The file does not say which offsets were in force between its hosts. Where that leaves a mark's
 * place in doubt, the mark is put as far from the start as the file says, and has no recording. */
void tl_version1_place(const TlNotesFile *file, const GArray *firsts, const TlTrace *trace,
                       TlNotes *notes);

/* The notes of all stored files that are known to be of this trace, or that a quick search finds.
 * A damaged one is left out, and named in @warning. */
TlNotes *tl_version1_load(const TlTrace *trace, GError **warning);
/* Searches at length among the stored files that have not been searched for this trace yet, and
 * records the result for tl_version1_load(). Returns whether any belongs to the trace. */
gboolean tl_version1_search(const TlTrace *trace, GCancellable *cancellable);
