/* What the timeline shows besides states. Each is built on a worker, and appears when it is ready.
 * The session's trace must be complete. */
#pragma once

#include "paint/bands.h"
#include "paint/call-rows.h"
#include "paint/lock-rows.h"
#include "session/session.h"

/* @lock is an index of the TlLocks that tl_locks_new() gives for @mutexes_only. */
void tl_session_show_lock(TlSession *session, guint32 lock, gboolean mutexes_only);
/* The mutex that either thread held longest during @when; no lock, if they held none. */
void tl_session_show_held_lock(TlSession *session, guint32 thread, guint32 other, TlRange when);
void tl_session_show_chain(TlSession *session, guint32 thread, TlRange range);
void tl_session_hide(TlSession *session, const TlOverlayClass *class);

/* Names the critical section by two filters or else a function; each may be NULL or empty. */
void tl_session_set_section(TlSession *session, const char *begin, const char *end,
                            const char *function);
/* Leaves @query one way of naming the critical section. FALSE if none is named, or wrongly. */
gboolean tl_session_query_section(const TlSession *session, TlQuery *query);

/* For the session itself: after a load, or when symbols are to be found elsewhere. */
void tl_session_rebuild_overlays(TlSession *session);
void tl_session_start_overlays(TlSession *session);
void tl_session_drop_overlays(TlSession *session);
