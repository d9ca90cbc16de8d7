/* Keeps a session's marks, saved filters and last view on disk. */
#pragma once

#include "notes/exchange.h"
#include "session/session.h"

/* Shows @changes at once, and stores them on a worker. */
void tl_session_change_notes(TlSession *session, const TlNotes *changes);
void tl_session_change_mark(TlSession *session, const TlMark *mark);
/* Reads the stored notes of a trace that has just loaded, and searches for those of version 1. */
void tl_session_load_notes(TlSession *session, gboolean restore_view);
/* Reads them again, since another window may have changed them. */
void tl_session_reload_notes(TlSession *session);
/* The notes, with the present view as the last. */
TlNotes *tl_session_copy_notes(const TlSession *session);

/* Takes @import, and asks the user whether to add its foreign notes. */
typedef void (*TlForeignNotesHandler)(TlSession *session, gpointer data, TlImport *import);
/* Adds the marks and filters of a file, and shows its view. */
void tl_session_import_notes(TlSession *session, const char *path, TlForeignNotesHandler on_foreign,
                             gpointer data);
/* Adds one part of a TlImport, and says how many marks were loaded and how many left @outside. */
void tl_session_add_imported(TlSession *session, const TlNotes *notes, guint outside);

/* For the session itself. */
void tl_session_start_keeping(TlSession *session);
void tl_session_stop_keeping(TlSession *session);
