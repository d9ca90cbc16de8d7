/* Loads a session's trace on a worker, and shows its snapshots as they come. */
#pragma once

#include "session/session.h"

/* Takes what @options holds; it may be NULL. */
void tl_session_open(TlSession *session, const char *const *paths, TlOptions *options);
/* Loads the same paths again, with @offsets ("HOST=TIME") in place of the present ones. */
void tl_session_set_offsets(TlSession *session, const char *const *offsets);
/* Loads the same paths again, and @paths with them. */
void tl_session_add_paths(TlSession *session, const char *const *paths);
/* Gives the reports a .lttng file. */
void tl_session_set_config(TlSession *session, const char *path);
/* Says where to find the traced binaries and the kernel's names. */
void tl_session_set_symbols(TlSession *session, TlSymbolPaths paths);
/* Stops loading, and leaves the session empty. */
void tl_session_cancel_load(TlSession *session);
/* Call after a query: if it met a damaged store, loads again from the trace's files. */
void tl_session_check_store(TlSession *session);
