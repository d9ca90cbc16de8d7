/* A document's marks, saved filters and last view, which are read and stored on a worker.
 *
 * Properties: "notes".
 *
 * Signals:
 *   view-found (view, imported)   a TlLastView to show, from storage or from an imported file */
#pragma once

#include "notes/exchange.h"
#include "session/document.h"

#define TL_TYPE_MARKS (tl_marks_get_type())
G_DECLARE_FINAL_TYPE(TlMarks, tl_marks, TL, MARKS, GObject)

TlMarks *tl_marks_new(TlDocument *document);

const TlNotes *tl_marks_get_notes(TlMarks *self);
/* Whether the stored notes of the present trace have been read. */
gboolean tl_marks_is_loaded(TlMarks *self);
/* Whether they are being read or stored. */
gboolean tl_marks_is_busy(TlMarks *self);
/* Reads them again, since another window may have changed them. */
void tl_marks_reload(TlMarks *self);

/* Shows @changes at once, and stores them on a worker. */
void tl_marks_change(TlMarks *self, const TlNotes *changes);
void tl_marks_put(TlMarks *self, const TlMark *mark);
/* With a NULL @text, removes the rule. */
void tl_marks_put_rule(TlMarks *self, const char *name, const char *text);
void tl_marks_store_view(TlMarks *self, const TlLastView *view);

/* Takes @import, and asks the user whether to add its foreign notes. */
typedef void (*TlForeignNotesHandler)(gpointer data, TlImport *import);
/* Adds the marks and filters of a file, and shows its view. */
void tl_marks_import(TlMarks *self, const char *path, TlForeignNotesHandler on_foreign,
                     gpointer data);
/* Adds one part of a TlImport, and says how many marks were loaded and how many left @outside. */
void tl_marks_add_imported(TlMarks *self, const TlNotes *notes, guint outside);
