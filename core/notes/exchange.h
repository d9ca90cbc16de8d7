/* Files of notes that go from one user to another. */
#pragma once

#include "notes/notes.h"
#include "store/trace.h"

#include <gio/gio.h>

/* The text of a file that holds @notes. */
char *tl_notes_export(const TlNotes *notes, const TlTrace *trace);

/* A file's notes, placed on a trace. */
typedef struct {
    TlNotes *own;      /* of the trace's recordings */
    TlNotes *foreign;  /* of others, which the user must agree to; NULL if there are none */
    gboolean by_clock; /* those keep their clock's reading, and not their distance from the start */
    guint own_outside, foreign_outside; /* marks left out, since the trace does not reach them */
} TlImport;

/* Reads a file of any version. */
TlImport *tl_notes_import(const char *path, const TlTrace *trace, GCancellable *cancellable,
                          GError **error);
void tl_import_free(TlImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlImport, tl_import_free)
