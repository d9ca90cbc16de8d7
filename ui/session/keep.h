/* Keeps a session's marks, saved filters and last view on disk. */
#pragma once

#include "session/session.h"

/* Shows @changes at once, and stores them on a worker. */
void tl_session_change_notes(TlSession *session, const TlNotes *changes);
void tl_session_change_mark(TlSession *session, const TlMark *mark);
/* Reads the stored notes, which another window may have changed. */
void tl_session_load_notes(TlSession *session, gboolean restore_view);
/* The notes, with the present view as the last. */
TlNotes *tl_session_copy_notes(const TlSession *session);
/* Adds the marks and filters of a file, and shows its view. */
void tl_session_import_notes(TlSession *session, const char *path);

/* For the session itself. */
void tl_session_start_keeping(TlSession *session);
void tl_session_stop_keeping(TlSession *session);
