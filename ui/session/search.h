/* A session's search: a filter, and its hits found in the background. */
#pragma once

#include "session/session.h"

/* Empty or NULL text ends the search. While the trace loads, the search waits for it. */
void tl_session_search(TlSession *session, const char *text);
void tl_session_restart_search(TlSession *session);
/* Drops the filter and its hits, and keeps the text. */
void tl_session_stop_search(TlSession *session);
